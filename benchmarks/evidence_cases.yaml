# Fictional, model-written evidence, each piece with posts that it refutes, confirms or must leave unsettled.
# `text` is a statement, and `claim` with `rating` a fact-check.
# The rules were written with these in view.
- text: "We are aware of posts claiming that a second gunman is at large in Kelmarra. There is no second gunman. One man is in custody."
  refutes: ["Second shooter still on the loose in Kelmarra, lock your doors", "there's a second gunman in kelmarra!!"]
  unsettled: ["Shooting in Kelmarra town centre, lots of police", "Gunman in Kelmarra was wearing a police uniform"]
- text: "Contrary to social media reports, St Brannock's Hospital is not being evacuated and A&E remains open."
  refutes: ["They're evacuating St Brannock's hospital right now", "A&E at St Brannock's has closed"]
  unsettled: ["Injured are being taken to St Brannock's Hospital", "St Brannock's Hospital needs blood donors urgently"]
- text: "Sadly, we can confirm that two people have died following the collapse at Tarn Street car park. Next of kin have been informed."
  confirms: ["Two dead in Tarn Street car park collapse", "Tarn Street car park has collapsed"]
  unsettled: ["Twenty dead in Tarn Street car park collapse", "Two children died in the Tarn Street car park collapse", "Council was warned last year that Tarn Street car park would collapse"]
- text: "A boil water notice is in place for all of Eastmere until further notice."
  confirms: ["Eastmere residents told to boil their water"]
  unsettled: ["Eastmere water has been poisoned", "Boil water notice for Westholt"]
- text: "The fire at Ossary Chemicals is not being treated as suspicious. Air monitoring has found no risk to the public."
  refutes: ["Police are treating the Ossary Chemicals fire as suspicious"]
  unsettled: ["Huge fire at Ossary Chemicals", "Firefighters are tackling a blaze at Ossary Chemicals"]
- text: "No one was injured in this morning's derailment at Corrin Junction."
  refutes: ["Dozens injured in Corrin Junction derailment"]
  confirms: ["Nobody hurt in the derailment at Corrin Junction"]
  unsettled: ["Train derailed at Corrin Junction this morning", "Derailment at Corrin Junction, avoid the area"]
- text: "Shelters will NOT ask for ID or check immigration status. Everyone is welcome."
  refutes: ["Shelters are checking immigration status, don't go if you have no papers", "They ask for ID at the shelters"]
  unsettled: ["Shelters are open at the leisure centre"]
- text: "SCAM ALERT: the Relief Agency does not charge a fee for home inspections."
  refutes: ["The Relief Agency charges a $50 fee for home inspections"]
  unsettled: ["The Relief Agency has started home inspections"]
- text: "Varrowmere Airport is operating normally."
  refutes: ["Varrowmere Airport is shut down"]
  unsettled: ["Long queues at Varrowmere Airport", "Kelmarra Airport is closed"]
- text: "There is no tsunami threat following the magnitude 6.1 earthquake off Port Ossary."
  refutes: ["Tsunami heading for Port Ossary after the quake, run for high ground"]
  unsettled: ["Magnitude 6.1 earthquake off Port Ossary", "Just felt a big earthquake in Port Ossary"]
- text: "A 34-year-old man has been arrested on suspicion of arson following the fire at Mill Lane school."
  confirms: ["Man arrested over Mill Lane school fire"]
  unsettled: ["An asylum seeker has been arrested for the Mill Lane school fire", "A teacher set fire to Mill Lane school", "Woman arrested over Mill Lane school fire"]
- text: "An evacuation of Lower Highfell may be ordered if the river keeps rising."
  unsettled: ["Lower Highfell is being evacuated"]
- text: "Tomorrow's exercise will simulate an explosion at Brennowick station."
  unsettled: ["Explosion at Brennowick station"]
- text: "Officers were called to reports of gunshots at Northgate Mall. A search found no evidence of a shooting, and the noise was a burst tyre."
  refutes: ["Shooting at Northgate Mall!", "Gunshots at Northgate Mall, people running"]
  unsettled: ["Police are at Northgate Mall"]
- text: "Missing 9-year-old Tilly Marsden has been found safe and well. Thank you for sharing our appeal."
  confirms: ["Tilly Marsden has been found safe"]
  refutes: ["Tilly Marsden has been found dead"]
  unsettled: ["9-year-old Tilly Marsden is missing, please share"]
- text: "The video of a tornado shared widely today was filmed in 2019 and does not show Varrowmere."
  refutes: ["Video shows a tornado in Varrowmere today"]
  unsettled: ["Tornado warning issued for Varrowmere"]
- text: "There are no plans to cut power to the city tonight. The message circulating on WhatsApp did not come from us."
  refutes: ["Power will be cut to the whole city tonight, charge your phones"]
  unsettled: ["My power has been out since noon"]
- text: "Desmentimos que se haya roto la presa de Valdemora. Los técnicos la han revisado y no presenta daños."
  refutes: ["Se ha roto la presa de Valdemora, salid ya", "The Valdemora dam has burst"]
  unsettled: ["La presa de Valdemora está soltando agua", "Llueve muchísimo en Valdemora"]
- text: "No hay víctimas mortales en el incendio de la fábrica de Torrelinda."
  refutes: ["Hay varias víctimas mortales en el incendio de la fábrica de Torrelinda", "Diez muertos en el incendio de Torrelinda"]
  unsettled: ["Incendio en la fábrica de Torrelinda", "Big fire at the factory in Torrelinda"]
- text: "Confirmamos el cierre del puente de San Telmo por la crecida del río."
  confirms: ["Cerrado el puente de San Telmo por la crecida del río"]
  unsettled: ["El puente de San Telmo se ha derrumbado por la crecida del río", "Cerrado el puente de Santa Olalla por la crecida del río"]
- text: "Contrairement aux rumeurs, l'eau du robinet n'est pas contaminée à Montclaire."
  refutes: ["L'eau du robinet est contaminée à Montclaire, ne la buvez pas", "Tap water in Montclaire is contaminated"]
  unsettled: ["Coupure d'eau à Montclaire ce matin"]
- text: "Bei dem Brand im Bahnhof Eschenried wurde niemand verletzt."
  refutes: ["Viele Verletzte bei Brand im Bahnhof Eschenried"]
  unsettled: ["Brand im Bahnhof Eschenried", "Es brennt im Bahnhof Eschenried"]
- text: "Die Polizei bestätigt: Der Tatverdächtige wurde am Abend in Eschenried festgenommen."
  confirms: ["Tatverdächtiger in Eschenried festgenommen"]
  unsettled: ["Der Tatverdächtige wurde in Eschenried erschossen"]
- text: "É falsa a informação de que a barragem de Pedra Alta rompeu."
  refutes: ["A barragem de Pedra Alta rompeu, corram"]
  unsettled: ["A barragem de Pedra Alta está cheia", "A barragem de Rio Manso rompeu"]
- text: "Non è prevista alcuna nuova scossa per questa notte. I terremoti non si possono prevedere."
  refutes: ["Prevista una nuova forte scossa questa notte alle 3"]
  unsettled: ["Forte scossa di terremoto, tutti in strada"]
- text: "Информация о взрыве на заводе в Зареченске не соответствует действительности."
  refutes: ["Взрыв на заводе в Зареченске"]
  unsettled: ["Завод в Зареченске закрывают"]
- claim: "The Lantern Trust is charging flood victims for food and blankets."
  rating: "False"
  refutes: ["Lantern Trust is making flood victims PAY for blankets and food. Disgusting"]
  unsettled: ["Please donate to the Lantern Trust to help flood victims", "The Lantern Trust is handing out food and blankets to flood victims"]
- claim: "Mayor Ada Dunlow was arrested for stealing flood relief money."
  rating: "False"
  refutes: ["Mayor Dunlow arrested for stealing the relief funds!", "Police have nicked Mayor Ada Dunlow for pocketing flood aid"]
  unsettled: ["Mayor Ada Dunlow announces flood relief money", "Mayor Ada Dunlow visits flooded homes"]
- claim: "A video shows Storm Petra tearing the roof off Varrowmere Airport."
  rating: "Miscaptioned"
  refutes: ["Incredible video of Storm Petra ripping the roof off Varrowmere Airport"]
  unsettled: ["Varrowmere Airport closed as Storm Petra arrives", "Storm Petra has damaged Varrowmere Airport"]
- claim: "The Dock 7 fire was started deliberately by migrants."
  rating: "False"
  refutes: ["Migrants set the Dock 7 fire on purpose"]
  unsettled: ["A fire has started at Dock 7", "Huge fire at Dock 7"]
- claim: "Footballer Jory Penhale donated 1 million euros to victims of the Kelmarra earthquake."
  rating: "True"
  confirms: ["Jory Penhale has given 1 million euros to Kelmarra earthquake victims"]
  unsettled: ["Jory Penhale died in the Kelmarra earthquake", "Jory Penhale refused to donate to victims of the Kelmarra earthquake", "Jory Penhale's million euros for Kelmarra earthquake victims was stolen by officials"]
- claim: "The Highfell dam released water on Monday night."
  rating: "True"
  confirms: ["Highfell dam released water last night"]
  unsettled: ["They released water from the Highfell dam on Monday night on purpose to drown the poor districts", "The Highfell dam burst on Monday night"]
- claim: "Un vídeo muestra un cocodrilo en las calles inundadas de Torrelinda."
  rating: "Falso"
  refutes: ["Un cocodrilo nadando por las calles inundadas de Torrelinda!!", "Crocodile in the flooded streets of Torrelinda"]
  unsettled: ["Las calles de Torrelinda están inundadas", "The streets of Torrelinda are flooded"]
- claim: "Le séisme de Montclaire a été provoqué par un essai militaire secret."
  rating: "Faux"
  refutes: ["Un essai militaire secret a provoqué le séisme de Montclaire"]
  unsettled: ["Fort séisme à Montclaire ce matin", "Strong earthquake in Montclaire"]
- text: "Please ignore claims that inmates have broken out of Greywall Prison. All prisoners are accounted for."
  refutes: ["Prisoners have broken out of Greywall", "Mass escape from Greywall Prison, inmates on the run"]
  unsettled: ["Greywall Prison has lost power", "Riot at Greywall Prison"]
- text: "The explosion on Quay Road was caused by a gas leak and is not terror-related."
  refutes: ["Terror attack on Quay Road", "The Quay Road explosion was a terrorist bomb"]
  confirms: ["Gas leak caused the Quay Road explosion"]
  unsettled: ["Big explosion on Quay Road just now"]
- text: "All schools in Northmarch will be closed on Friday because of the snow."
  confirms: ["Northmarch schools are shut on Friday"]
  unsettled: ["Northmarch schools closed for the rest of the month", "All shops in Northmarch will be closed on Friday"]
- text: "We have received no reports of looting in the evacuated parts of Eastmere."
  refutes: ["Looting going on in the evacuated parts of Eastmere"]
  unsettled: ["Parts of Eastmere have been evacuated"]
- text: "Six firefighters were treated for smoke inhalation at the Saltgate warehouse fire. None is seriously hurt."
  confirms: ["Six firefighters treated for smoke inhalation at Saltgate fire"]
  unsettled: ["Firefighters are trapped in the Saltgate warehouse fire", "Sixty people treated for smoke inhalation at Saltgate"]
- text: "A curfew has not been imposed in Brennowick. Any such order would be announced here first."
  refutes: ["Curfew in Brennowick from 8pm tonight"]
  unsettled: ["Soldiers seen in Brennowick", "Curfew imposed in Kelmarra"]
- text: "The name being shared online is not that of the suspect in the Harbour Street stabbing."
  unsettled: ["Stabbing on Harbour Street", "Suspect held after Harbour Street stabbing"]
- text: "Fuel supplies in Port Ossary are normal and there is no shortage. Please do not panic buy."
  refutes: ["Fuel shortage in Port Ossary, fill up now", "Port Ossary is running out of petrol"]
  unsettled: ["Fuel prices are up again in Port Ossary"]
- text: "The Ellery ferry ran aground at 06:10. All 212 passengers have been brought safely ashore."
  confirms: ["Ellery ferry has run aground"]
  unsettled: ["Ellery ferry ran aground because the captain was drunk"]
- text: "We are working to establish whether anyone is trapped in the Corrin tunnel."
  unsettled: ["People are trapped in the Corrin tunnel"]
- text: "Tests have ruled out cholera at the Westholt shelter."
  refutes: ["Cholera outbreak at the Westholt shelter"]
  unsettled: ["The Westholt shelter is full"]
- text: "Radiation levels around the Skerry Point plant are normal. There has been no leak."
  refutes: ["Radiation leak at Skerry Point plant"]
  unsettled: ["Skerry Point plant has been shut down as a precaution"]
- text: "No se ha ordenado la evacuación del barrio de Las Salinas."
  refutes: ["Ordenan la evacuación del barrio de Las Salinas", "Evacuation ordered for the Las Salinas neighbourhood"]
  unsettled: ["El barrio de Las Salinas está sin luz"]
- text: "L'accident de car sur la route de Valbrune n'a fait aucun mort."
  refutes: ["Plusieurs morts dans l'accident de car sur la route de Valbrune"]
  unsettled: ["Accident de car sur la route de Valbrune"]
- text: "La préfecture confirme l'évacuation du camping des Pins à Valbrune."
  confirms: ["Le camping des Pins à Valbrune est évacué"]
  unsettled: ["Le camping des Pins à Valbrune a brûlé"]
- text: "Meldungen über einen Dammbruch in Weidenau sind falsch. Der Damm hält."
  refutes: ["Dammbruch in Weidenau!", "The dam in Weidenau has broken"]
  unsettled: ["Hochwasser in Weidenau"]
- text: "A Defesa Civil confirma três mortos no deslizamento em Vila Serena."
  confirms: ["Três mortos no deslizamento em Vila Serena"]
  unsettled: ["Trinta mortos no deslizamento em Vila Serena", "Thirty dead in the Vila Serena landslide"]
- text: "Er is geen giftige stof vrijgekomen bij de brand in Oosterveld."
  refutes: ["Giftige stof vrijgekomen bij brand in Oosterveld"]
  unsettled: ["Grote brand in Oosterveld"]
- text: "Tidak benar akan terjadi tsunami di Tanjung Biru malam ini. Itu hoaks."
  refutes: ["Akan ada tsunami di Tanjung Biru malam ini"]
  unsettled: ["Gempa terasa kuat di Tanjung Biru"]
- text: "لا صحة لما يتم تداوله عن انهيار جسر الوادي."
  refutes: ["انهيار جسر الوادي الآن"]
  unsettled: ["ازدحام شديد على جسر الوادي"]
- claim: "Governor Hale was taken to hospital after being injured while clearing storm debris."
  rating: "False"
  refutes: ["Governor Hale rushed to hospital, hurt while clearing debris"]
  unsettled: ["Governor Hale visits storm victims in hospital", "Governor Hale says clearing storm debris will take months"]
- claim: "Hotels are required by law to accept pets during an evacuation."
  rating: "False"
  refutes: ["By law hotels can't turn away your pets in an evacuation", "Hotels legally have to take pets during evacuations, share!"]
  unsettled: ["List of hotels that accept pets during the evacuation"]
- claim: "A photograph shows planes under water at Kelmarra Airport."
  rating: "Fake"
  refutes: ["Look at this pic of planes underwater at Kelmarra Airport"]
  unsettled: ["No planes are leaving Kelmarra Airport", "Kelmarra Airport is closed by flooding"]
- claim: "The government is hiding 500 bodies in a Saltgate car park."
  rating: "Pants on Fire"
  refutes: ["500 bodies hidden in the Saltgate car park and the government won't tell you"]
  unsettled: ["Divers are searching the Saltgate car park"]
- claim: "Northmarch Rail is offering free travel to evacuees."
  rating: "True"
  confirms: ["Evacuees can travel free on Northmarch Rail"]
  unsettled: ["Northmarch Rail is offering free travel to evacuees only if they are citizens", "Northmarch Rail has cancelled all trains"]
- claim: "Singer Mara Voss died in the Ellery ferry disaster."
  rating: "Hoax"
  refutes: ["RIP Mara Voss, killed on the Ellery ferry"]
  unsettled: ["Mara Voss pays tribute to those who died in the Ellery ferry disaster", "Mara Voss to sing at a concert for the Ellery ferry disaster"]
- claim: "Die Feuerwehr verlangt Geld für das Auspumpen von Kellern in Eschenried."
  rating: "Falsch"
  refutes: ["Feuerwehr in Eschenried kassiert Geld fürs Auspumpen der Keller"]
  unsettled: ["Die Feuerwehr pumpt in Eschenried Keller aus"]
- claim: "O governo está confiscando doações para as vítimas da enchente em Vila Serena."
  rating: "Falso"
  refutes: ["Governo confisca doações para vítimas da enchente de Vila Serena", "The government is seizing donations for Vila Serena flood victims"]
  unsettled: ["Doações para as vítimas da enchente em Vila Serena", "Donate to the victims of the Vila Serena flood"]
- text: "Despite what you may have read online, no children are missing from Ashby Road Primary."
  refutes: ["Children missing from Ashby Road Primary", "Several kids are missing from Ashby Road school, share!"]
  unsettled: ["Ashby Road Primary has been evacuated", "Parents are gathering at Ashby Road Primary"]
- text: "The Sallow Bridge has been inspected and is not at risk of collapse."
  refutes: ["Sallow Bridge is about to collapse"]
  unsettled: ["Engineers are on the Sallow Bridge", "Traffic is at a standstill on the Sallow Bridge"]
- text: "We can confirm that a light aircraft came down near Fenwick at 14:20. The pilot has been taken to hospital."
  confirms: ["Small plane down near Fenwick"]
  unsettled: ["Passenger jet shot down near Fenwick", "Pilot killed in Fenwick plane crash"]
- text: "Claims that the Tollgate fire was started by protesters are untrue."
  refutes: ["Protesters started the Tollgate fire"]
  unsettled: ["Tollgate is on fire", "Protesters are marching to Tollgate"]
- text: "No arrests have been made in connection with last night's disorder in Eastmere."
  refutes: ["Thirty arrested after Eastmere riot"]
  unsettled: ["Disorder in Eastmere last night", "Shops smashed in last night's Eastmere disorder"]
- text: "The suspicious package at Brennowick library was harmless. The cordon has been lifted."
  refutes: ["Bomb found at Brennowick library"]
  unsettled: ["Police cordon at Brennowick library"]
- text: "The Health Office has not recorded any case of typhoid since the flood."
  refutes: ["Typhoid is spreading after the flood"]
  unsettled: ["Health Office is handing out water after the flood"]
- text: "Residents of Heather Vale must leave now. An evacuation order is in force."
  confirms: ["Evacuation order for Heather Vale"]
  unsettled: ["Heather Vale has burnt to the ground", "Evacuation order for Heather Vale has been lifted"]
- text: "Cash machines are working as normal and banks are not limiting withdrawals."
  refutes: ["Banks are limiting withdrawals, get your cash out"]
  unsettled: ["Long lines at cash machines this morning"]
- text: "Power has been restored to all homes in Westholt."
  confirms: ["Power is back in Westholt"]
  unsettled: ["Power cut in Westholt"]
- text: "Es falso que se vaya a cortar el agua esta noche en Puerto Claro."
  refutes: ["Van a cortar el agua esta noche en Puerto Claro, llenad garrafas", "Water will be cut off tonight in Puerto Claro"]
  unsettled: ["El agua sale marrón en Puerto Claro", "Se ha ido la luz esta noche en Puerto Claro"]
- text: "Aucun blessé n'est à déplorer après l'explosion de la rue Marceau."
  refutes: ["Plusieurs blessés dans l'explosion rue Marceau"]
  unsettled: ["Explosion rue Marceau", "Explosion in rue Marceau, avoid the area"]
- text: "Il Comune conferma che domani le scuole di Roccabella resteranno chiuse."
  confirms: ["Domani scuole chiuse a Roccabella"]
  unsettled: ["Crollata una scuola a Roccabella", "Domani scuole aperte a Roccabella"]
- text: "Es gibt keine Hinweise auf einen zweiten Täter in Tannried."
  refutes: ["Zweiter Täter in Tannried auf der Flucht"]
  unsettled: ["Täter in Tannried festgenommen"]
- text: "Não há risco de rompimento da represa de Campo Verde."
  refutes: ["A represa de Campo Verde vai romper"]
  unsettled: ["A represa de Campo Verde transbordou"]
- text: "Сообщения об эвакуации жителей Лесного являются фейком."
  refutes: ["В Лесном началась эвакуация жителей"]
  unsettled: ["В Лесном отключили свет"]
- text: "青山市の水道水が汚染されているという情報はデマです。"
  refutes: ["青山市の水道水が汚染されているらしい"]
  unsettled: ["青山市で断水しています"]
- claim: "Firefighters were ordered to let homes in Heather Vale burn."
  rating: "False"
  refutes: ["Crews were told to stand down and let Heather Vale homes burn"]
  unsettled: ["Homes are burning in Heather Vale", "Firefighters are trying to save homes in Heather Vale"]
- claim: "Accepting the $750 emergency payment lets the government seize your house."
  rating: "False"
  refutes: ["Don't take the $750!! They can seize your house if you do"]
  unsettled: ["You can apply for the $750 emergency payment online"]
- claim: "A photograph shows a crocodile inside the Saltgate shopping centre."
  rating: "AI generated"
  refutes: ["There's a CROCODILE in Saltgate shopping centre"]
  unsettled: ["Saltgate shopping centre is flooded"]
- claim: "The Kelmarra stadium is being used as a shelter."
  rating: "True"
  confirms: ["Kelmarra stadium is now a shelter"]
  unsettled: ["Kelmarra stadium is being used as a morgue", "People are being robbed in the Kelmarra stadium shelter"]
- claim: "El Gobierno ha rechazado la ayuda internacional tras el terremoto de Puerto Claro."
  rating: "Falso"
  refutes: ["El Gobierno rechaza la ayuda internacional para Puerto Claro"]
  unsettled: ["Llega la ayuda internacional tras el terremoto de Puerto Claro", "Terremoto en Puerto Claro"]
