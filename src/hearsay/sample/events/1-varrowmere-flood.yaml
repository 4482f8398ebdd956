event: varrowmere-flood
onset: 2026-03-02T06:00:00Z
tag: "#VarrowmereFlood"
town: Varrowmere
places: [Tanners Quay, Old Mill Lane, Heron Park, Saltgate, Coopers Row, Ullen Meadows]
newsrooms: [varrowmere_echo, ullen_radio, northmarch_news]
authority: varrowmere_police
stories:
  - name: the river has broken its banks
    kind: other
    minute: 0
    size: 4
    sources:
      - The river Ullen has broken its banks in Varrowmere. Tanners Quay and Saltgate are under water
      - "Flooding in central Varrowmere: the Ullen came over its banks at Tanners Quay just before six"
      - River Ullen has burst its banks at Tanners Quay, water now a metre deep in central Varrowmere
      - Severe flood warning in force as the river Ullen bursts its banks in Varrowmere
    support: ["Can see it from my window, the whole quay is gone", "Water is over the benches on Saltgate already"]
    comment: ["Third time in ten years and still no flood wall", "That river was a trickle in August"]
  - name: the dam has burst
    kind: infrastructure
    veracity: "false"
    minute: 32
    size: 5
    sources:
      - Hearing the Highfell dam has burst and a wall of water is heading for Varrowmere. GET OUT NOW
      - Highfell dam has apparently burst!! Everyone in the valley needs to leave right now, please share
      - My cousin says the Highfell dam burst ten minutes ago. They are not telling us anything
      - "Unconfirmed: Highfell dam has burst above Varrowmere, water expected within the hour"
      - People are saying Highfell dam has burst and that is why the water is rising so fast
    support: ["That would explain the sirens up the valley", "We are packing the car, not waiting to find out"]
    deny: ["I live under the dam and it is standing right there. This is false", "The dam has not burst, they opened the spillway like they do every winter", "That video is from another country and it is six years old"]
    query: ["Has the water company said anything about the dam?", "Wouldn't the dam sirens be going off if this were true?"]
    ruling: The Highfell dam has NOT burst. Engineers are on site and it is intact. Please do not drive out of town, the roads are flooded
  - name: the hospital is being evacuated
    kind: affected_people
    veracity: "true"
    minute: 64
    size: 3
    sources:
      - St Orrin's hospital is reportedly being evacuated after floodwater reached its generators
      - Patients being moved out of St Orrin's hospital by ambulance as the basement floods, staff say
      - "BREAKING: St Orrin's hospital evacuating about 140 patients because of the flood"
      - Evacuation under way at St Orrin's hospital, according to a nurse on the night shift
    support: ["My mum is on ward four and they just rang to say she is being moved", "Counted eleven ambulances queued at the front entrance"]
    query: ["Where are they taking the patients?", "Is the maternity unit affected too?"]
    ruling: We can confirm that St Orrin's is moving patients to Northmarch General. Families will be contacted directly
  - name: shelters are open
    kind: donations
    minute: 88
    size: 2
    sources:
      - Emergency shelters are open at Heron Park school and the leisure centre. Pets are welcome
      - If you have had to leave home, Heron Park school is open as a shelter with hot food and beds
      - Council opens two shelters for flooded households, at Heron Park school and the leisure centre
    support: ["We are here now, warm and plenty of room"]
    comment: ["Dropping off towels and dog food in ten minutes", "The school cooks came in on their day off, bless them"]
  - name: people are trapped on a bus
    kind: affected_people
    veracity: unverified
    minute: 112
    size: 3
    sources:
      - Reports of a bus with 20 people trapped in the flooded Coopers Row underpass
      - Someone just told me a bus is stuck in the Coopers Row underpass with 20 people trapped inside
      - Possibly 35 people trapped on a bus in the Coopers Row underpass, water still rising
      - Word is a bus full of people is trapped in the underpass at Coopers Row
    support: ["The number 9 never turned up this morning, so maybe"]
    deny: ["Walked past the underpass and I did not see any bus"]
    query: ["Which route? My brother takes the 9", "Is it 20 or 35? Has anyone actually seen this bus?", "Has the bus company confirmed it?"]
  - name: the tap water is poisoned
    kind: infrastructure
    veracity: "false"
    minute: 146
    size: 4
    sources:
      - DO NOT DRINK THE TAP WATER. Sewage has got into the Varrowmere mains and boiling will not help
      - Friend of a friend at the waterworks says the tap water is contaminated with sewage. Pass it on
      - Apparently the tap water in Varrowmere is contaminated and the council is keeping it quiet
      - Tap water is contaminated with sewage across Varrowmere, stock up on bottles while you can
    support: ["Ours did look a bit cloudy this morning"]
    deny: ["Not true, the waterworks is on the hill and nowhere near the flood", "I work at the treatment plant. The tests are all clear, stop spreading this", "Same fake message went round in the last flood, word for word"]
    query: ["Is there an official notice about the water anywhere?", "Who is this friend exactly?"]
    ruling: Claims that tap water is contaminated are false. It is being tested every hour and is safe to drink
  - name: the footbridge has collapsed
    kind: infrastructure
    veracity: "true"
    minute: 178
    size: 3
    sources:
      - The old Wickett footbridge has collapsed into the Ullen, witnesses say
      - Wickett footbridge reportedly swept away by the flood. Nobody thought to be on it
      - Looks like the Wickett footbridge has collapsed, the middle span is in the river
    support: ["Saw it go. Sounded like thunder", "Just took a photo from the bank, only the piers are left"]
    query: ["Was anyone on the bridge?"]
    comment: ["My parents got engaged on that bridge"]
    ruling: The Wickett footbridge has collapsed. It was closed at the time and no one was hurt
  - name: shops are being looted
    kind: other
    veracity: unverified
    minute: 208
    size: 2
    sources:
      - Hearing that looters in a dinghy are going through the flooded shops on Saltgate
      - Shops on Saltgate allegedly being looted while the owners are at the shelter
      - Neighbour reckons she saw looters breaking into the flooded shops on Saltgate
    deny: ["Pretty sure those are the owners rescuing their stock"]
    query: ["Has anyone reported the looting to the police?", "Which shops? Any pictures?"]
  - name: trains are cancelled
    kind: infrastructure
    minute: 236
    size: 2
    sources:
      - All trains through Varrowmere are cancelled until Wednesday while the line is inspected
      - No trains in or out of Varrowmere until Wednesday. Tickets will be valid on replacement buses
      - Rail line at Varrowmere closed by flooding, all trains cancelled until Wednesday
    comment: ["So a normal Monday service then", "Anyone driving to Northmarch tomorrow with a spare seat?"]
chatter:
  - "{Rain|Water} is {still|really} coming down {hard|sideways} over $place"
  - "Sandbags {all gone|running low|just delivered} at $place {if anyone was wondering|as of now}"
  - "Carrying {the books|the telly|everything we own} upstairs {again|just in case}"
  - "A {swan|duck|wheelie bin} just {sailed|drifted} past {my front door|the bakery|the bus stop}"
foreign:
  - {lang: es, text: "El río se ha desbordado en Varrowmere y el centro está inundado. Estamos bien, en casa de unos amigos"}
  - {lang: ar, text: "فيضان كبير في وسط المدينة هذا الصباح، والمدرسة مفتوحة لاستقبال العائلات"}
  - {lang: pl, text: "Woda w Varrowmere wciąż się podnosi, nie jedźcie przez centrum"}
