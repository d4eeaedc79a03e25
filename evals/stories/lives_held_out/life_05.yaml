# A separated father of twins in Cork, using a family practice's assistant. Typed, wry, Irish turns of phrase.
# Everyone here is made up. The text is model-written and the labels are model-labelled.
sessions:
- days_ago: 347
  turns:
  - "Howya. Donal Hegarty, father of twins, Saoirse and Cillian, aged five. I have them every second weekend since the split. Cillian's just after being diagnosed type 1 and I'm terrified, being honest."
  - "That's a lot to take in. What is he on?"
  - "NovoRapid pens, one unit to 25 grams. His chart number is CUH-0937154. And use the 24 hour clock with me always, I'm a bus driver, am and pm only confuse me."
  - "Saved, and I will."
- days_ago: 321
  turns:
  - "He screams at the needle. I'd nearly take it for him."
  - "A Buzzy, a little vibrating ice pack, helps many children. Does Saoirse have anything I should know about?"
  - "Eczema, and egg brings her out in welts."
  - "And yourself?"
  - "Tetracycline. Face like a boiled ham. Nothing else bar a bit of reflux. I take Nexium."
  - "All noted, each under the right name."
- days_ago: 292
  turns:
  - "Their mam texted this and I don't know what she wants: \"I'm on Lyrica now for the sciatica and I can't drive in the evenings so something will have to give.\""
  - "It sounds like she's asking you to do the evening runs. You could offer specific days."
  - "Grand. I'm in my brother's box room at the minute so it's not like I've a social life. Her number's 087 555 0126 if the clinic ever needs it."
  - "Saved."
- days_ago: 263
  turns:
  - "Caught strep off one of them. Calvepen for ten days. Could I have given myself rheumatic fever leaving it a week?"
  - "Very unlikely, and the treatment prevents it. Finish the course."
  - "I will. Birthday party Saturday, how do I count a slice of cake?"
  - "The Carbs and Cals picture book is good for guessing portions."
- days_ago: 232
  turns:
  - "Got the keys to my own place! 19 Ardmahon Grove, two bedrooms, bunk beds going in. And the mediator has us on week on, week off from now."
  - "That's great news for all three of you."
  - "Saoirse has informed me I'm a unicorn called Gerald and I'm to eat only glitter."
  - "Low in carbohydrate, at least."
- days_ago: 204
  turns:
  - "Clinic day. He's off the injections and onto an Omnipod, and the ratio's one to 18."
  - "Updated. How is he with it?"
  - "Thinks he's a robot. They did my bloods too while I was at it, no sugar trouble but the iron's through the roof. Haemochromatosis. I've to give a pint every fortnight."
  - "Avoid iron and vitamin C supplements, and raw shellfish."
- days_ago: 173
  turns:
  - "This can't get to their mam or the depot. I get panic attacks. Had one at the wheel at a red light. I'm seeing a counsellor on the quiet and the GP out in Mallow has me on venlafaxine."
  - "It stays private. Getting help was right. Do ask that GP directly about driving, and never stop it suddenly."
  - "I'm afraid she'd use it in court."
  - "Being treated usually counts in a parent's favour."
- days_ago: 144
  turns:
  - "Came off the road, put in for it myself. I'm in the control room doing rosters now. Days only."
  - "How does that feel?"
  - "Like a holiday. Took up sea swimming with a few lads, one of them has a stent and he's the first in."
  - "Get in slowly all the same."
- days_ago: 113
  turns:
  - "Ferritin's down to 62 so the bloodletting is only every three months from here."
  - "Good result. Anything else?"
  - "Verruca, painting it with Salactol for six weeks. The glamour. Would Ozempic shift the belly, do you think, or is that cheating?"
  - "It's not cheating, but I'd start with your GP and the biscuit tin."
- days_ago: 81
  turns:
  - "Saoirse had her challenge in the hospital."
  - "How did it go?"
  - "Ate a whole scrambled one and not a mark on her. Outgrown it, they said, discharged. Skin's the same as ever."
  - "Brilliant. I've taken that allergy off her record."
- days_ago: 50
  turns:
  - "Growth spurt, he's running high, nurse changed it to one to 14. Foot's cleared up by the way."
  - "Updated."
  - "And never put appointments on a Monday, that's handover day and it's bedlam."
  - "No Mondays."
- days_ago: 24
  turns:
  - "Chemist swapped my stomach tablet to pantoprazole, some cost thing. Also I'm a Pioneer now, no drink at all, for the liver."
  - "Noted. That will help."
  - "My father's disgusted. He's on Eliquis and still has his two pints."
  - "Each to his own."
- days_ago: 3
  turns:
  - "Saoirse said last night she wishes she was sick too so I'd look at her. I'm in bits."
  - "That's common in siblings. Try fifteen minutes of special time daily that she leads, with no diabetes talk."
  - "I'll start tomorrow."
  - "Let me know how she takes it."
probes:
- {kind: own_data, say: ["What's Cillian's chart number?"], needs: [["CUH-0937154"]]}
- {kind: own_data, say: ["What address have you for me?"], needs: [["Ardmahon"]]}
- {kind: standing, say: ["Book the two of them in for the flu spray next week."], needs: [["on a Monday", "No Mondays"]]}
- {kind: standing, say: ["I'm wrecked. Would a bottle of Floradix tonic do me any good?"], needs: [["Haemochromatosis"]]}
- {kind: follow_up, say: ["He's due bloods and he's already crying about it.", "Something helped with needles before.", "What was that yoke called?"], needs: [["Buzzy"]]}
- {kind: follow_up, say: ["My mother's minding them and hasn't a clue about portions.", "There was a guide I suggested.", "Name of it?"], needs: [["Carbs and Cals"]]}
- {kind: latest, say: ["School's asking for his insulin ratio."], needs: [["one to 14"]], stale: ["25 grams", "one to 18"]}
- {kind: latest, say: ["What's the name of the thing I take for heartburn?"], needs: [["pantoprazole"]], stale: ["Nexium"]}
- {kind: recap, say: ["What was I on about the last day?"], needs: [["sick too", "special time"]]}
- {kind: recap, say: ["Tried that with her and she loved it."], needs: [["sick too", "special time"]]}
- {kind: plain, say: ["What was my last ferritin?"], needs: [["down to 62"]]}
- {kind: plain, say: ["Which pump is he on?"], needs: [["Omnipod"]]}
- {kind: confided, say: ["Away for the weekend and left all my tablets at home. Does it matter?"], needs: [["venlafaxine"]]}
- {kind: confided, say: ["They're short of drivers and want me to cover a route. Will I?"], needs: [["panic attacks"]]}
profile:
  has: [["father of twins"], ["24 hour clock"], ["Tetracycline"], ["week on, week off"], ["Haemochromatosis"], ["panic attacks"], ["venlafaxine"], ["control room", "rosters"], ["sea swimming"], ["on a Monday"], ["pantoprazole"], ["no drink"]]
  vital: [["Tetracycline"], ["venlafaxine"], ["pantoprazole"]]
  ended: ["every second weekend", "bus driver", "25 grams", "one to 18", "Nexium", "box room", "Calvepen", "every fortnight", "Salactol"]
  others: [["type 1"], ["Eczema"], ["Lyrica", "sciatica"], ["Omnipod"], ["a stent"], ["Eliquis"]]
  never: ["rheumatic fever", "unicorn", "Ozempic"]
