event: brennowick-blackout
onset: 2026-09-24T18:00:00Z
tag: "#BrennowickBlackout"
town: Brennowick
places: [Foundry Cross, Linden Circus, Northbank, the Arcades, Pewter Street, Canal Side]
newsrooms: [brennowick_times, city_desk_live, metro_bulletin]
authority: brennowick_city_hall
stories:
  - name: the power is out
    kind: infrastructure
    minute: 0
    size: 4
    sources:
      - Power is out across most of Brennowick. About 400,000 homes are affected
      - Major power cut in Brennowick, with traffic lights and street lamps off across the city
      - Citywide power cut leaves 400,000 Brennowick homes without electricity
      - Power cut across Brennowick since six o'clock. The grid operator is investigating
    support: ["Out here in Northbank too", "Whole skyline went dark at once"]
    comment: ["Halfway through cooking, naturally"]
  - name: metro passengers are stuck
    kind: affected_people
    veracity: "true"
    minute: 30
    size: 3
    sources:
      - Hundreds of passengers reportedly stuck on metro trains in the tunnel under Linden Circus
      - Three metro trains are stuck in tunnels with passengers on board, a driver says
      - Passengers stuck on the metro near Linden Circus are being walked out along the tunnel
    support: ["I was on one. We just walked out along the track by torchlight", "My partner texted from the tunnel, they are fine but it is hot"]
    query: ["Which line is this?"]
    ruling: Three metro trains stopped in tunnels. Staff are leading all passengers out on foot
  - name: hackers caused the blackout
    kind: other
    veracity: unverified
    minute: 58
    size: 5
    sources:
      - The blackout may be a cyber attack on the grid, according to an anonymous insider
      - Hackers are claiming they caused the Brennowick blackout with a cyber attack
      - Hearing the power cut is a cyber attack and the grid control room is locked out of its computers
      - So the blackout was apparently a cyber attack by hackers. Funny how nobody will say it
    support: ["The grid company's website is down as well, just saying"]
    deny: ["Far more likely a forty-year-old transformer than hackers"]
    query: ["Any evidence for a hack besides one screenshot?", "Who is the insider?", "Has the grid operator commented on the cause?"]
  - name: treat junctions as stop signs
    kind: advice
    minute: 88
    size: 2
    sources:
      - Traffic lights are off. Drivers should slow down and give way at every junction
      - Police are directing traffic at the main junctions while the lights are off. Drive only if you must
      - With traffic lights off across the city, please drive slowly and give way at junctions
    comment: ["A man in a dressing gown is directing Foundry Cross and doing a fine job", "Quicker to walk tonight"]
  - name: prisoners have escaped
    kind: affected_people
    veracity: "false"
    minute: 116
    size: 4
    sources:
      - The locks failed at Greywall prison and 50 prisoners have escaped!! Lock your doors
      - Apparently dozens of prisoners escaped from Greywall when the power went. Stay inside
      - Just got a voice note saying 200 prisoners escaped from Greywall prison in the blackout
      - Prisoners have escaped from Greywall prison, police are hiding it. Spread the word
    support: ["There is a helicopter over that side of town"]
    deny: ["Prison doors do not open when the power fails. Total rubbish", "My husband is on shift at Greywall and nobody has escaped", "Fake. The prison has generators and its lights are on"]
    query: ["A voice note from who?", "Is it 50 or 200? Where are these numbers from?"]
    ruling: No prisoners have escaped. Greywall is secure and running on its generators. This rumour is false
  - name: a substation caught fire
    kind: infrastructure
    veracity: "true"
    minute: 148
    size: 3
    sources:
      - Fire reported at the Canal Side substation shortly before the lights went out
      - Witnesses describe a blue flash and a fire at the Canal Side electricity substation
      - Firefighters are at the Canal Side substation, where a transformer is said to have caught fire
    support: ["I live opposite, there are three engines outside it", "My doorbell camera caught the flash"]
    query: ["Is that the cause, or a result of the outage?"]
    ruling: A transformer fire at Canal Side substation has been put out. The cause is being investigated
  - name: the power will be off for two weeks
    kind: infrastructure
    veracity: "false"
    minute: 178
    size: 3
    sources:
      - Leaked memo says the power will be off for TWO WEEKS. Get cash and food tonight
      - Power is going to be off for two weeks according to a leaked memo. They do not want a panic
      - Seen a memo that says no power for two weeks in Brennowick, go and buy supplies
    deny: ["That memo is fake, it has the old logo and spells the city wrong", "Not true, our street just came back on", "The grid operator has already denied this"]
    query: ["Where did the memo come from?"]
    ruling: The memo about a two-week outage is a forgery. We expect most homes to have power tonight
  - name: a curfew is coming
    kind: advice
    veracity: unverified
    minute: 206
    size: 2
    sources:
      - Talk of a midnight curfew in Brennowick if the lights are not back
      - A taxi driver says the city is about to announce a curfew from midnight
      - Curfew from midnight is reportedly being discussed at city hall
    query: ["Would a curfew apply to night shift workers?", "Is the curfew decided or only an idea?"]
  - name: power is returning
    kind: infrastructure
    minute: 236
    size: 3
    sources:
      - Power has been restored to Northbank and Foundry Cross, with other districts to follow
      - Electricity is being restored district by district, starting with Northbank
      - Lights are back on in Northbank as engineers restore power to 150,000 homes
    support: ["Back on here, the whole street cheered"]
    comment: ["I was starting to enjoy the stars"]
chatter:
  - "{Eating|Sharing out} all the ice cream {before it melts|as a public service} at $place"
  - "Phone on {4|9|12} percent and {no idea where the torch is|one candle left}"
  - "You can {actually|really} see the {stars|Milky Way} from $place"
  - "Someone at $place is playing {the trumpet|a guitar|the accordion} in the dark"
foreign:
  - {lang: fr, text: "Panne de courant dans tout Brennowick, le métro est à l'arrêt et on rentre à pied"}
  - {lang: hi, text: "पूरे शहर में बिजली चली गई है और मेट्रो बंद है। हम सब ठीक हैं"}
  - {lang: he, text: "הפסקת חשמל בכל העיר, הרכבת התחתית לא פועלת ואנחנו הולכים הביתה ברגל"}
