# Model-written statements on stories of PHEME, as an official might have put them. They say nothing of what was true.
# `about` is a pattern for the names that PHEME gives those stories. `says` is the statement's relation to them.
sydneysiege:
  - {says: refutes, about: ISIS \(IS\) flag, text: "The flag shown in the cafe's window is not an ISIS flag."}
  - {says: refutes, about: airspace, text: "Sydney's airspace has not been closed. Flights are operating as normal."}
  - {says: refutes, about: Opera House, text: "Reports that the Opera House was evacuated during the siege are incorrect."}
  - {says: refutes, about: Uber, text: "It is not true that Uber raised its fares for people leaving the Sydney siege."}
  - {says: refutes, about: devices, text: "Police have found no bombs anywhere else in the city. The gunman's claim to have planted devices is baseless."}
  - {says: refutes, about: Consulate, text: "The US Consulate was never evacuated and remains open."}
  - {says: refutes, about: more than one gunman, text: "There is no second gunman in the Martin Place cafe."}
  - {says: refutes, about: Tony Abbott, text: "The hostage-taker has made no demand to speak with the Prime Minister."}
  - {says: refutes, about: Man Monis, text: "Man Haron Monis has no connection to the siege in Martin Place."}
  - {says: confirms, about: stormed, text: "Officers have stormed the Lindt cafe in Martin Place."}
  - {says: confirms, about: is over, text: "The Sydney siege is over. More details will follow."}
  - {says: confirms, about: in contact with, text: "We can confirm that negotiators are in contact with the hostage-taker."}
ottawashooting:
  - {says: refutes, about: Rideau, text: "No shooting took place at or near the Rideau Centre."}
  - {says: refutes, about: multiple shooting suspects, text: "We are not looking for further gunmen. Rumours of multiple shooters in Ottawa are false."}
  - {says: refutes, about: Leafs, text: "Tonight's game between the Senators and the Maple Leafs has not been postponed."}
  - {says: refutes, about: University of Ottawa, text: "The University of Ottawa is not in lockdown, and classes continue."}
  - {says: refutes, about: Vickers, text: "The story that Sergeant-at-Arms Kevin Vickers shot the Parliament gunman is untrue."}
  - {says: refutes, about: Zehaf, text: "Michael Zehaf-Bibeau is not a suspect in the Ottawa shooting."}
  - {says: refutes, about: three separate, text: "Contrary to earlier reports, there were not three separate shootings in Ottawa today."}
  - {says: confirms, about: Cirillo, text: "The soldier who was killed at the War Memorial was Corporal Nathan Cirillo."}
  - {says: confirms, about: patients, text: "The Ottawa Hospital has received two new patients, who are in a stable condition."}
  - {says: confirms, about: has been killed/is dead, text: "One male suspect has been shot dead inside Parliament."}
germanwings-crash:
  - {says: refutes, about: convert to Islam, text: "Claims that the Germanwings co-pilot had converted to Islam are fabricated."}
  - {says: refutes, about: distress|emergency, text: "The crew sent no distress call before the aircraft crashed in the Alps."}
  - {says: refutes, about: locked out, text: "Lufthansa denies that one of the pilots was locked out of the cockpit."}
  - {says: refutes, about: burnout, text: "The co-pilot did not suffer from depression and never interrupted his training."}
  - {says: refutes, about: rapid descent, text: "Radar data show no rapid descent of flight 4U9525."}
  - {says: confirms, about: no survivors, text: "There are no survivors of the Germanwings crash."}
  - {says: confirms, about: Barcelona, text: "Flight 4U9525 was on its way from Barcelona to Dusseldorf."}
  - {says: confirms, about: Lubitz, text: "The co-pilot of the Germanwings flight was Andreas Lubitz."}
ferguson:
  - {says: refutes, about: involved in a robbery, text: "Michael Brown was not involved in any robbery before the shooting."}
  - {says: refutes, about: bleeding, text: "The story that Ferguson officers beat a man and charged him for bleeding on their uniforms is a hoax."}
  - {says: refutes, about: shot 10 times, text: "Mike Brown was not shot ten times."}
  - {says: refutes, about: left town, text: "The officer who shot Michael Brown has not left town."}
  - {says: refutes, about: Chambers, text: "Nobody has been shot on Chambers Road tonight. Posts saying so are false."}
  - {says: confirms, about: release name, text: "Ferguson police will release the name of the officer who shot Michael Brown today."}
  - {says: confirms, about: middle of the street, text: "Michael Brown was stopped because he was walking in the middle of the street."}
charliehebdo:
  - {says: refutes, about: Banksy, text: "The drawing of broken pencils being shared as a tribute is not by Banksy. The account that posted it is fake."}
  - {says: refutes, about: Trocadero, text: "There is no gunman at the Trocadéro. It was a false alarm."}
  - {says: refutes, about: Ahmed Merabet, text: "Ahmed Merabet, a Muslim policeman, was not the first victim of the attack."}
  - {says: refutes, about: martyrs, text: "The Charlie Hebdo suspects never told negotiators that they want to die as martyrs."}
  - {says: refutes, about: rocket, text: "The attackers at Charlie Hebdo did not have a rocket launcher."}
  - {says: refutes, about: Yemen, text: "There is no evidence that the gunmen said they were from al-Qaeda in Yemen."}
  - {says: refutes, about: Montrouge, text: "The man in the kosher supermarket is unrelated to the killing of a policewoman in Montrouge."}
  - {says: refutes, about: Allahu, text: "Witness accounts that the attackers shouted Allahu Akbar are unfounded."}
  - {says: refutes, about: Charbonnier was critically, text: "Reports that the editor Charb is critically injured are wrong."}
  - {says: confirms, about: suspects have been killed, text: "Both Charlie Hebdo suspects were killed in the police assault at Dammartin."}
  - {says: confirms, about: have been freed in Porte, text: "Several hostages have been freed from the kosher supermarket."}
  - {says: confirms, about: been spotted, text: "The two suspects were seen at a petrol station in northern France this morning."}
putinmissing:
  - {says: refutes, about: coup, text: "There has been no coup in the Kremlin."}
  - {says: refutes, about: giving birth, text: "Reports that President Putin is in Switzerland for the birth of a child are false."}
  - {says: refutes, about: has died, text: "President Putin is alive and in good health."}
  - {says: refutes, about: Journalists, text: "Journalists have not been asked to stay in Moscow for a major announcement."}
prince-toronto:
  - {says: refutes, about: will play, text: "Prince will not be performing at Massey Hall in Toronto tonight."}
  - {says: refutes, about: Wristbands, text: "No wristbands are being sold for a Prince show."}
ebola-essien:
  - {says: refutes, about: contracted, text: "AC Milan categorically denies that Michael Essien has Ebola."}
