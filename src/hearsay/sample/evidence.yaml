# Fictional fact-checks and statements on the sample's events, as rows of the plain table. Some match no story.
- claim: A video shows the Highfell dam bursting above Varrowmere.
  rating: False. The video is six years old and from another country
  title: No, the Highfell dam has not burst
  publisher: Northmarch Fact Check
  time: 2026-03-02T06:40:00Z
- text: Claims that tap water in Varrowmere is contaminated with sewage are false. It is tested every hour.
  publisher: Ullen Water
  time: 2026-03-02T08:30:00Z
  event: varrowmere-flood
- text: St Orrin's hospital is evacuating about 140 patients because of the flood.
  publisher: Varrowmere police
  time: 2026-03-02T07:20:00Z
  event: varrowmere-flood
- claim: St Orrin's hospital is being evacuated because of the flood.
  rating: "True"
  publisher: Northmarch Fact Check
  time: 2026-03-02T07:30:00Z
- claim: A photo shows a shark swimming past the flooded bakery in Varrowmere.
  rating: Altered photo
  publisher: Northmarch Fact Check
  time: 2026-03-02T09:00:00Z
- text: There is no evidence that a bomb caused the Port Ossary warehouse fire.
  publisher: Ossary fire service
  time: 2026-04-17T15:35:00Z
  event: port-ossary-fire
- claim: The smoke from the Port Ossary fire is a toxic chlorine cloud.
  rating: Falso
  publisher: Verifica Ossary
  time: 2026-04-17T16:55:00Z
- claim: The sprinklers at the Port Ossary warehouse had been switched off.
  rating: Unproven
  title: What we know of the warehouse's sprinklers
  publisher: Northmarch Fact Check
  time: 2026-04-17T18:00:00Z
- claim: Lions escaped from the zoo after an earthquake, and a photo shows one in the street.
  rating: Miscaptioned
  title: The same lion escapes after every earthquake
  publisher: Northmarch Fact Check
  time: 2021-08-14T00:00:00Z
- text: The message that a bigger earthquake will hit at 3pm is a hoax. Earthquakes cannot be predicted.
  publisher: Kelmarra civil defence
  time: 2026-06-09T11:05:00Z
  event: kelmarra-quake
- text: No prisoners have escaped from Greywall prison.
  publisher: Brennowick city hall
  time: 2026-09-24T20:05:00Z
  event: brennowick-blackout
- claim: The blackout in Brennowick was a cyber attack on the grid.
  rating: Mostly true
  publisher: Brennowick Courier
  time: 2026-09-24T19:20:00Z
- text: The blackout was not caused by hackers or any cyber attack.
  publisher: Brennowick Grid
  time: 2026-09-24T19:30:00Z
  event: brennowick-blackout
