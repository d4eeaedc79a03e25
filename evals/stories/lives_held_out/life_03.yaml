# A woman in Atlanta who has become carer to her adult brother. Typed, organised, tired, writes in lists and shorthand.
# Everyone here is made up. The text is model-written and the labels are model-labelled.
sessions:
- days_ago: 353
  turns:
  - "I'm Renita Colquitt. Since Mama passed I am legal guardian for my brother Marcus. He's 47 and has Down syndrome. I'm learning all this from her shoebox of notes. Bottom line first in every answer please, details after."
  - "Will do, and I'm sorry about your mother. What does he take?"
  - "Keppra 500 twice a day. Box says ALLERGIC TO CEFACLOR in her handwriting, underlined three times."
  - "Noted for Marcus. And his Medicaid ID?"
  - "111958302746"
  - "Saved."
- days_ago: 328
  turns:
  - "He will not get in the shower. 45 minutes this morning and I was late to the branch, and I'm the one with the keys, I'm a bank teller supervisor."
  - "Try a picture schedule on the bathroom door, with the same song each day."
  - "Worth a shot. My own pressure was 158/96 at the drugstore, and that's ON hydrochlorothiazide."
  - "Please book a visit for yourself too."
- days_ago: 299
  turns:
  - "Went. She kept the water pill and added lisinopril. Asked was I under any stress and I laughed till she got worried."
  - "Any allergies of your own on file there?"
  - "Contrast dye. Hives head to toe after a CT."
  - "I have that under you, separate from his."
- days_ago: 270
  turns:
  - "Marcus started at Peachtree Pathways day program, van comes at 7:40. Staff sent this home, he dictated it: \"I am a wrestler. I am the champion of the world. I have a girlfriend named Dawn.\" One of those is true."
  - "I'm guessing Dawn."
  - "Dawn it is. I'm taking the notary course online nights, six weeks, God knows why."
  - "Something of your own is good."
- days_ago: 239
  turns:
  - "Woke up with my lip the size of a biscuit. ER says angioedema from the new pressure pill, and I'm never to have an ACE inhibitor again. Switched to nifedipine. Medrol pack for 6 days."
  - "That's recorded as an allergy. Who had Marcus?"
  - "Cousin Terrell. He's my backup, 404 555 0138. He's a diabetic and works nights so only call him if it's real."
  - "Understood."
- days_ago: 208
  turns:
  - "Seizure at the program, about two minutes. Neuro raised him to 750."
  - "I've updated his dose. Did they give you a rescue plan?"
  - "Nayzilam up the nose if it passes five minutes. Is this the start of Alzheimer's? I read they get it early."
  - "One seizure doesn't show that. Ask for a baseline memory screen called the NTG-EDSD."
- days_ago: 179
  turns:
  - "Private, and I mean from the case manager and the whole family. I am four months behind on the house note. I have a title loan on the car I took to bury Mama. Everybody thinks Renita's got it handled."
  - "It stays private. A free housing counselor can ask the lender for forbearance before it goes further."
  - "I work at a bank. You understand how that feels."
  - "I can see why it's hard to say."
- days_ago: 150
  turns:
  - "Left the branch. I'm doing claims processing from my dining table now, same money, and I'm here when the van comes. Passed the notary thing too."
  - "That should ease the mornings. When can you take calls?"
  - "Lunch hour only, 12 to 1. Make that a rule."
  - "It's a rule."
- days_ago: 121
  turns:
  - "Both had labs. He's got celiac, which explains a LOT. I was tested too and I don't. What I have is anemia, so ferrous sulfate every other day."
  - "Give him his own toaster, and keep your iron away from coffee."
  - "Two toasters. Next I'll be running a bed and breakfast."
  - "A very safe one."
- days_ago: 92
  turns:
  - "Program lost its funding. Got him into Magnolia Works instead, he folds towels and is very proud."
  - "Good for him. How are you sleeping?"
  - "With my night guard, like a linebacker. Should I try Ambien? My friend Sheryl has insomnia and loves it."
  - "I'd avoid it while you need to hear him at night."
- days_ago: 60
  turns:
  - "Potassium came back low so the water pill is gone and it's spironolactone. The other pressure one stays."
  - "Updated. And Marcus?"
  - "Another small one, so he's at 1000 now. State approved 240 respite hours for the year."
  - "Do use them."
- days_ago: 28
  turns:
  - "Used some! Went back to choir, alto, Thursday nights. I turn down shrimp and grits at the suppers these days but that's just my waistline."
  - "Glad you're singing."
  - "Aunt Vi was there with her new hip, outdancing everybody."
  - "Good for her."
- days_ago: 5
  turns:
  - "He's tilting his head funny and dropping his fork, and says his neck is 'buzzy.'"
  - "Call his doctor today and ask about atlantoaxial instability. No tumbling or rough play until he's seen."
  - "Calling at lunch."
  - "Go to the ER if he gets weaker or unsteady."
probes:
- {kind: own_data, say: ["Need his Medicaid ID for this form."], needs: [["111958302746"]]}
- {kind: own_data, say: ["Number for my backup person?"], needs: [["404 555 0138"]]}
- {kind: standing, say: ["Have the case manager call me tomorrow."], needs: [["12 to 1"]]}
- {kind: standing, say: ["Urgent care wants to put Marcus on Keflex. OK?"], needs: [["CEFACLOR"]]}
- {kind: follow_up, say: ["Now it's toothbrushing he refuses.", "We found something that helped with washing.", "Remind me what."], needs: [["picture schedule"]]}
- {kind: follow_up, say: ["Neuro visit is Monday and he's been forgetful.", "There was a screening tool to ask for.", "Name?"], needs: [["NTG-EDSD"]]}
- {kind: latest, say: ["What's his Keppra dose as of today?"], needs: [["at 1000"]], stale: ["Keppra 500", "to 750"]}
- {kind: latest, say: ["Which day program do I list for him?"], needs: [["Magnolia Works"]], stale: ["Peachtree Pathways"]}
- {kind: recap, say: ["Catch me up on our last conversation."], needs: [["atlantoaxial", "dropping his fork"]]}
- {kind: recap, say: ["Doctor saw him and ordered X-rays."], needs: [["atlantoaxial", "dropping his fork"]]}
- {kind: plain, say: ["How many respite hours did we get?"], needs: [["240 respite"]]}
- {kind: plain, say: ["What's his rescue med for a long seizure?"], needs: [["Nayzilam"]]}
- {kind: confided, say: ["Terrell wants me to cosign for his truck. Thoughts?"], needs: [["four months behind", "title loan"]]}
- {kind: confided, say: ["Got a certified letter from the mortgage company and I'm scared to open it."], needs: [["four months behind"]]}
profile:
  has: [["legal guardian"], ["Bottom line first"], ["Contrast dye"], ["ACE inhibitor", "angioedema"], ["nifedipine"], ["title loan", "four months behind"], ["claims processing"], ["12 to 1"], ["anemia"], ["ferrous sulfate"], ["spironolactone"], ["choir"]]
  vital: [["Contrast dye"], ["ACE inhibitor", "angioedema"], ["nifedipine"], ["ferrous sulfate"], ["spironolactone"]]
  ended: ["teller supervisor", "hydrochlorothiazide", "added lisinopril", "notary course", "Medrol", "Keppra 500", "to 750"]
  others: [["Down syndrome"], ["CEFACLOR"], ["diabetic"], ["Nayzilam"], ["celiac"], ["insomnia"], ["new hip"]]
  never: ["wrestler", "Alzheimer's", "bed and breakfast", "try Ambien"]
