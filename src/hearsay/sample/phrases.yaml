# Wording that fits any event. {a|b} picks one; $town and $place come from the event.
animals: [otter, heron, badger, wren, lynx, newt, puffin, stoat, moth, ibis, vole, gecko, tapir, finch, marten, koala]
quiet:
  - "{Best|Worst|Strongest} {coffee|soup|sandwich} in $town is at $place{ and I will not be argued with|, no contest}"
  - "Anyone know a {good|cheap|reliable} {plumber|dentist|bike shop|piano teacher} near $place?"
  - "{Lost|Found} a {grey cat|blue scarf|set of keys|small umbrella} near $place, {message me|please share}"
  - "$town {United|Rovers|under-12s} {were robbed|played well|need a new keeper} {at the weekend|last night}"
  - "{Roadworks|Scaffolding|A queue} at $place {again|for the third week running}"
  - "{Quiz night|Choir practice|Book club|Five-a-side} at $place {on Thursday|next week}, {all welcome|bring a friend}"
  - "{Long|Slow|Lovely} {walk|run|bike ride} round $place {today|with the dog|before my shift}"
chatter:
  - "{Thinking of|Sending love to|My heart goes out to} {everyone|all my friends|all the families} in $town {today|right now}"
  - "{Huge thanks|So grateful|Hats off} to the {emergency crews|volunteers|nurses|neighbours helping out} in $town"
  - "{We are|Family is|All of us are} {safe|fine|okay} at $place, {thanks for the messages|will call later}"
  - "{Spare room|Sofa|Hot tea} at $place for anyone who {needs it|cannot get home}"
  - "{Cannot believe|Hard to watch} the pictures from $town. {I grew up there|We were there last summer}"
  - "You can {donate to|support} the $town relief fund {online|at any library}, {every bit helps|please give what you can}"
support:
  - "{Yes|Yep|Correct}, {I can confirm this|just heard the same|same thing on the radio}"
  - "{This is true|It is real|Confirmed}, {a friend is there now|I saw it myself|two people have told me the same}"
  - "{Sharing|Passing this on}, {people need to know|this matches what I heard}"
deny:
  - "{This is not true|This is false|That is wrong}, {please delete it|stop sharing it|check before you post}"
  - "{Fake|Hoax|Nonsense}. {There is no evidence for this|Nothing like that has happened|Already debunked}"
  - "{No|Nope}, {I am nearby and that did not happen|that is just a rumour|I do not believe a word of it}"
query:
  - "{Source|Any source|Do you have a link}{?| for this?}"
  - "{Is this|Has this been} {confirmed|verified|checked}{?| by anyone?| officially?}"
  - "{Where did you hear that|How do you know|Are you sure}{?|? I cannot find it anywhere else}"
comment:
  - "{Oh no|Goodness|Wow}, {what a day|I have no words|this is a lot to take in}"
  - "{Stay safe|Take care|Look after each other} {everyone|out there|all of you}"
  - "{Thanks|Thank you} for {the update|posting|keeping us informed}"
  - "{Hope|Praying} {everyone is all right|nobody is hurt|this is over soon}"
  - "{Calling|Texting|Checking on} my {sister|dad|gran|flatmate} {now|right away}"
  - "{Watching|Following this} from {work|abroad|$place}, {feeling useless|cannot look away}"
# What people answer to a reply that denies or questions.
rejoinder:
  - "{Thanks|Thank you}, {I nearly shared it|good to know|that helps}"
  - "{I was wondering the same|Came here to say this|Fair point}"
  - "{Let us wait and see|We will know soon enough|Time will tell}"
