event: kelmarra-quake
onset: 2026-06-09T10:00:00Z
tag: "#KelmarraQuake"
town: Kelmarra
places: [Upper Terraces, Almond Street, the Old Bazaar, Cistern Square, Vinegate, Quarry Road]
newsrooms: [kelmarra_post, sierra_wire, valley_channel]
authority: kelmarra_civil_defence
stories:
  - name: an earthquake has struck
    kind: other
    minute: 0
    size: 5
    sources:
      - Magnitude 6.1 earthquake strikes 14 km north of Kelmarra
      - Strong earthquake felt across Kelmarra, measured at magnitude 6.1
      - A magnitude 6.1 earthquake has hit the Kelmarra region at a depth of 9 km
      - Earthquake in Kelmarra just now, magnitude 6.1. People are out in the streets
    support: ["Felt it forty miles away, the lamps were swinging", "Everything came off our shelves"]
    comment: ["Longest twenty seconds of my life"]
  - name: the clock tower has fallen
    kind: infrastructure
    veracity: "true"
    minute: 28
    size: 3
    sources:
      - The clock tower in Cistern Square has reportedly collapsed in the earthquake
      - Kelmarra's 400-year-old clock tower has collapsed, residents say
      - Photos appear to show the Cistern Square clock tower collapsed into rubble
    support: ["I am in the square. The top half is on the ground", "It is true, I can see sky where it used to be"]
    query: ["Was the market open underneath it?"]
    comment: ["It survived two wars, and now this"]
    ruling: The upper part of the clock tower has collapsed. Keep out of Cistern Square
  - name: a bigger quake is predicted
    kind: advice
    veracity: "false"
    minute: 56
    size: 5
    sources:
      - Scientists predict a much bigger magnitude 8 quake will hit Kelmarra at 3pm. Tell everyone you know
      - "Forwarded from a geologist: a bigger earthquake is predicted for 3pm today. Do not go indoors"
      - They are saying a bigger quake is coming at 3pm and the government already knows
      - WARNING a second, bigger earthquake is predicted at 3pm, magnitude 8!! Share to save lives
    support: ["My dog has been howling all morning, I believe it"]
    deny: ["Nobody can predict the time of an earthquake. This is a hoax", "Seismology student here, there is no such prediction. It is fake", "This exact message goes round after every quake and it is never true"]
    query: ["Which scientists?", "How could anyone know the exact hour?"]
    ruling: The message about a bigger earthquake at 3pm is a hoax. Earthquakes cannot be predicted. Expect smaller aftershocks
  - name: blood donors are needed
    kind: donations
    minute: 86
    size: 2
    sources:
      - Kelmarra General is asking for blood donors, especially type O. Use the Almond Street entrance
      - Blood donors needed at Kelmarra General today. Bring ID, the clinic is open until ten
      - "Please give blood if you can: Kelmarra General has opened a donor clinic on Almond Street"
    comment: ["The queue is already round the block, proud of this town", "On my way with two colleagues"]
  - name: children are trapped in a school
    kind: affected_people
    veracity: unverified
    minute: 114
    size: 4
    sources:
      - Unconfirmed reports of 12 children trapped under a collapsed school in Upper Terraces
      - Hearing that children are trapped in a collapsed school in Upper Terraces, maybe 12 of them
      - Up to 30 children may be trapped in the collapsed Upper Terraces school, a driver told me
      - People say rescuers can hear children trapped under the school in Upper Terraces
    support: ["Two rescue trucks did go up that road"]
    deny: ["I thought that school closed for the summer last week"]
    query: ["Which school? There are three up there", "Can anyone in Upper Terraces confirm? The phones are down"]
  - name: a girl was rescued
    kind: affected_people
    veracity: "true"
    minute: 150
    size: 3
    sources:
      - Rescuers have pulled a girl alive from a collapsed bakery in Vinegate, witnesses say
      - Girl, 7, reportedly rescued alive from the rubble of a Vinegate bakery
      - A seven-year-old girl has been rescued from the collapsed bakery in Vinegate, medics say
    support: ["Watched them carry her out, the whole street applauded", "It is on the live feed now, she is awake and talking"]
    comment: ["Crying at my desk"]
    ruling: Our team has rescued a girl from a building in Vinegate. She is stable and with her family
  - name: lions have escaped from the zoo
    kind: other
    veracity: "false"
    minute: 180
    size: 3
    sources:
      - Two lions have escaped from Kelmarra zoo after the quake and are loose near Quarry Road!!
      - OMG apparently lions escaped from the zoo when the wall fell down. Look at this picture
      - Lions escaped from the zoo and are roaming Kelmarra, my neighbour saw one
    deny: ["Kelmarra zoo does not have any lions. It has goats", "That picture is fake, it is from a film shoot years ago", "The zoo just posted that every animal is accounted for"]
    query: ["Since when does our zoo have lions?"]
    ruling: No animals have escaped from the zoo. The photo being shared was not taken in Kelmarra
  - name: the mayor has left town
    kind: other
    veracity: unverified
    minute: 210
    size: 2
    sources:
      - The mayor supposedly left Kelmarra by helicopter right after the quake
      - Claims that the mayor fled town by helicopter this morning. Nobody has seen her since
      - Is it true the mayor left by helicopter? That is what they are saying in the Old Bazaar
    support: ["A helicopter did take off from the town hall"]
    deny: ["Could just as well be surveying the damage, this proves nothing"]
    query: ["Has her office said where she is?"]
  - name: a camp is open at the stadium
    kind: donations
    minute: 238
    size: 2
    sources:
      - Tents, water and meals are available at the stadium for anyone who cannot go home tonight
      - A camp for 2,000 people is opening at Kelmarra stadium, with tents and drinking water
      - Cannot go home tonight? The stadium camp has tents, meals and phone charging
    comment: ["They could use more blankets", "Well organised, we were given a tent in minutes"]
chatter:
  - "{Another|Small|Sharp} aftershock {just now|a minute ago} at $place"
  - "Cracks {all down|right across} {our kitchen wall|the stairwell|the ceiling} at $place"
  - "Everyone at $place is {sitting on the kerb|standing outside|sharing one radio}"
  - "{Still|Cannot stop} shaking and I {cannot tell if it is me or the ground|have not let go of the cat}"
foreign:
  - {lang: es, text: "Fuerte terremoto en Kelmarra. Se cayó la torre del reloj, pero mi familia está bien"}
  - {lang: ja, text: "ケルマラで大きな地震がありました。私たちは無事で、今は広場に避難しています"}
  - {lang: ar, text: "زلزال قوي ضرب المدينة قبل قليل، والمستشفى يطلب متبرعين بالدم"}
