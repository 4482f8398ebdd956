event: port-ossary-fire
onset: 2026-04-17T15:00:00Z
tag: "#OssaryFire"
town: Port Ossary
places: [Gull Point, Ropewalk, the Fish Market, Lantern Hill, Customs Square, Marram Beach]
newsrooms: [ossary_herald, harbour_fm, coastline_tv]
authority: ossary_fire_service
stories:
  - name: a warehouse is on fire
    kind: other
    minute: 0
    size: 4
    sources:
      - Large fire at a warehouse on Dock 7 in Port Ossary. Twelve crews are at the scene
      - Firefighters are tackling a large warehouse fire at Port Ossary's Dock 7
      - Huge column of black smoke over Port Ossary from a warehouse fire on Dock 7
      - Warehouse on Dock 7 is on fire from end to end, flames visible across Port Ossary
    support: ["Can see the smoke from the motorway", "Heard the bang from my office, windows shook"]
    comment: ["My grandad worked that dock for thirty years"]
  - name: the fire was a bomb
    kind: other
    veracity: "false"
    minute: 26
    size: 4
    sources:
      - Sources say the Dock 7 explosion was a BOMB and a second device has been found
      - It was a bomb at Dock 7. Mate in security says they are searching for a second device
      - Hearing the explosion at the docks was a bomb attack. Why is the news not reporting this?
      - "Possible bomb attack at Port Ossary docks, second device reportedly found"
    support: ["No ordinary fire makes a noise like that"]
    deny: ["There was no bomb, the bangs were gas bottles on a forklift", "I was on the dock. The fire started first and the bang came later, this is nonsense", "Wrong. That bomb squad photo is from a drill last year"]
    query: ["What sources? Name one", "Have the police said anything about a device?"]
    ruling: There is no evidence of a bomb and no device has been found. The explosions were gas cylinders heated by the fire
  - name: workers are injured
    kind: affected_people
    veracity: "true"
    minute: 58
    size: 3
    sources:
      - Four dock workers taken to hospital with burns after the warehouse fire, paramedics say
      - At least four workers injured in the Dock 7 fire, one seriously, according to the union
      - Six workers reportedly injured and in hospital after the Dock 7 warehouse fire
      - "UPDATE: four workers injured in the dock fire are being treated in hospital for burns"
    support: ["Saw the air ambulance land on the quay", "One of them is my neighbour, his wife is with him now"]
    query: ["Is everyone else on the shift accounted for?"]
    ruling: Four people have been taken to hospital with burns. Everyone else on the shift is accounted for
  - name: keep windows closed
    kind: advice
    minute: 84
    size: 2
    sources:
      - Residents of Gull Point and Ropewalk should stay indoors and keep windows closed because of smoke
      - "Health advice for Gull Point and Ropewalk: stay indoors, close windows and switch off fans"
      - If you live downwind of the docks, keep your doors and windows closed until the smoke clears
    comment: ["Of course I hung the washing out an hour ago", "Check on anyone you know with asthma"]
  - name: the smoke is chlorine
    kind: advice
    veracity: "false"
    minute: 110
    size: 5
    sources:
      - The smoke is toxic CHLORINE gas and the whole town is about to be evacuated. Share before they delete this
      - Apparently there is a chlorine gas cloud drifting over Port Ossary from the fire
      - My sister's boss says the warehouse was full of chlorine and the gas cloud is toxic. Leave town
      - Toxic chlorine cloud over Port Ossary!! Wet a towel and cover your face NOW
    support: ["My eyes have been stinging all afternoon"]
    deny: ["That warehouse stores tyres and cardboard, not chlorine. I deliver there", "False. The air monitors are public and show no chlorine at all", "Chlorine is not black. Please stop scaring people"]
    query: ["Where does the chlorine claim come from?", "Is there an evacuation order or not?"]
    ruling: Reports of a chlorine cloud are untrue. Air tests show ordinary smoke and no evacuation is planned
  - name: the sprinklers were switched off
    kind: infrastructure
    veracity: unverified
    minute: 144
    size: 3
    sources:
      - A former employee claims the sprinklers in the Dock 7 warehouse had been switched off for months
      - Told that the warehouse sprinklers were switched off to save money. If true, someone should go to prison
      - Sprinklers at the burning warehouse were allegedly switched off since January
    support: ["Would not surprise me with that company"]
    deny: ["They passed an inspection in March, so I doubt it"]
    query: ["Is there any paperwork on the sprinklers?", "Has the owner been asked about this?"]
  - name: a ferry was turned back
    kind: infrastructure
    veracity: "true"
    minute: 172
    size: 2
    sources:
      - The evening ferry has reportedly been turned back from Port Ossary with 300 passengers on board
      - Passengers say the evening ferry has been turned back at the harbour mouth because of the fire
      - Evening ferry turned back and diverted to Skerrow as the harbour closes, operator says
    support: ["I am on it. The captain just announced we are going to Skerrow", "The ship tracker shows it turning round"]
    query: ["Will there be coaches from Skerrow?"]
    ruling: The harbour is closed to shipping and the evening ferry has been diverted to Skerrow
  - name: a man was arrested for arson
    kind: affected_people
    veracity: unverified
    minute: 202
    size: 3
    sources:
      - Rumour going round that a sacked night watchman has been arrested for starting the fire
      - Man said to have been arrested on suspicion of arson near Dock 7
      - Heard police arrested a man for arson at the docks, supposedly a former watchman
    deny: ["I think that was just a photographer who crossed the tape"]
    query: ["Have the police confirmed an arrest?", "Arrested, or only questioned?"]
  - name: the fire is under control
    kind: other
    minute: 238
    size: 2
    sources:
      - The Dock 7 fire is now under control. Crews will stay overnight to damp down
      - Fire chief says the warehouse blaze is under control after four hours
      - Port Ossary warehouse fire brought under control, roads to reopen in the morning
    comment: ["Someone get those crews a hot dinner", "Best news all day"]
chatter:
  - "{Ash|Soot} all over {the car|the garden|my balcony} at $place"
  - "The whole of $place smells {of burnt rubber|like a bonfire|awful}"
  - "{Another|A fifth|Yet another} fire engine just {went|raced} through $place"
  - "The sky over $place is {orange|brown|black} and {the gulls have vanished|it is still daytime}"
foreign:
  - {lang: it, text: "Grosso incendio al porto di Port Ossary, si vede il fumo da tutta la città"}
  - {lang: ru, text: "В порту горит склад, весь город в дыму. Закройте окна и не выходите на улицу"}
  - {lang: zh, text: "港口的仓库着火了，到处都是黑烟，请大家关好窗户"}
