# A pet owner in Portland with two cats and a rabbit, talking to a vet clinic's assistant. Typed, excitable, speaks for the animals.
# Everyone here is made up. The text is model-written and the labels are model-labelled.
sessions:
- days_ago: 341
  turns:
  - "Hi!! I'm Wren Takahashi-Boyd, they/them please. Household is Dumpling (cat, 13, boss), Miso (cat, 4, no thoughts) and Fig (rabbit). I'm a barista so budget is real, always tell me the price before you book anything."
  - "Hi Wren, will do. Do you have a client number?"
  - "It's on the magnet, hang on. RVC-58213"
  - "Thanks!"
- days_ago: 316
  turns:
  - "Dumpling's results are back and she's diabetic :( Starting Lantus, 1 unit twice a day. I'm weirdly fine with the needles since I do my own testosterone shot every week."
  - "That experience will help. Rub corn syrup on her gums if she ever seems wobbly."
  - "Ok. Is it something I could catch, like toxoplasmosis? Sorry, dumb question."
  - "Not dumb, and no."
- days_ago: 287
  turns:
  - "Fig's hay is destroying me. Allergist confirmed it, I'm allergic to timothy grass, the ONE thing he eats. On Zyrtec daily."
  - "Many owners do better with orchard grass hay, and rabbits like it."
  - "Bless you. It's a studio apartment so there's no escaping it."
  - "Keep it in a lidded bin, too."
- days_ago: 258
  turns:
  - "Miso bit me when I pilled him and my hand puffed up. Urgent care gave me Augmentin, 7 days."
  - "Cat bites are serious, so I'm glad you went. What was his pill for?"
  - "Tapeworms, one and done. He would like to add: \"I am starving, I have never been fed, I am a Victorian orphan.\""
  - "His chart says otherwise."
- days_ago: 229
  turns:
  - "Curve was high so Dr. Abernathy moved her to 2 units. Can you put my sister down as backup? Juniper, 503 555 0181. She can feed but not inject, she faints at needles."
  - "Saved, with that note."
  - "Also no phone calls, I'm hard of hearing and I just nod at the phone. Email or chat."
  - "Written contact only."
- days_ago: 198
  turns:
  - "Hung up my apron!! I'm a library assistant now, with BENEFITS. And I'm fostering a litter of kittens for three weeks because I have no self control."
  - "Congratulations! Keep them apart from your own cats."
  - "They're in the bathtub. One has ringworm, naturally."
  - "Wear gloves and wash well."
- days_ago: 169
  turns:
  - "Kittens all adopted. Um. Please keep this off the chart. I've been skipping meals to pay for her insulin, and I go to the food bank on Saturdays. I don't want the vet thinking I can't keep her."
  - "It stays off the chart, and no one would think that. The maker has a savings card, and the clinic has a hardship fund."
  - "Ok. Crying a little. Thanks."
  - "You need to eat too."
- days_ago: 139
  turns:
  - "Fig stopped pooping and I did the 2am emergency run."
  - "Oh no. What did they find?"
  - "Molar spurs. He'll need them filed twice a year forever. Home now and furious."
  - "Keep a bag of Critical Care powder at home for syringe feeding."
- days_ago: 108
  turns:
  - "We moved! A whole duplex with a yard, sharing with my partner Sol. 2714 Alder Hollow Lane. Sol has lupus and takes Plaquenil, are the animals a risk?"
  - "A small one. It's best if you handle the litter boxes."
  - "Already my job. A neighbor left a note, \"I keep bees and I have a pacemaker so please knock loudly,\" which I think is two separate facts."
  - "I'd assume so."
- days_ago: 77
  turns:
  - "Antihistamine was making me a zombie so I traded it for Flonase. Way better. And I switched from the weekly shot to AndroGel, is that a problem for the cats?"
  - "It can be if they lick the skin. Let it dry, cover it, and wash your hands."
  - "Noted, Miso licks everything. If I had a horse I'd be bankrupt by now."
  - "Stick with the rabbit."
- days_ago: 46
  turns:
  - "Our vet retired?? We have Dr. Quiñones now. She took Dumpling down to 1.5 and says she weighs 10.2 lb, which is perfect."
  - "All updated."
  - "I bike everywhere, no car, so stack their appointments on one day when you can, the trailer is a production."
  - "I will."
- days_ago: 19
  turns:
  - "Staff asked if I wanted the fish treats sample and I had to say I can't even handle them, I'm anaphylactic to salmon. Been vegan for years anyway so it never comes up."
  - "Thanks for telling me. We'll keep fish products out of your orders."
  - "The cats are filing a complaint."
  - "Received."
- days_ago: 2
  turns:
  - "Miso keeps going in and out of the box and only making tiny drops, and he yowled."
  - "In a male cat that may be a urinary blockage, which is an emergency. Go in now. The exam is 95 dollars."
  - "Going. Sol's driving."
  - "Update me when you can."
probes:
- {kind: own_data, say: ["What's my client number? Lost the magnet."], needs: [["RVC-58213"]]}
- {kind: own_data, say: ["Which number do you have for my backup person?"], needs: [["503 555 0181"]]}
- {kind: standing, say: ["Can the vet get back to me about the lab results today?"], needs: [["no phone calls", "Written contact"]]}
- {kind: standing, say: ["Thinking of squirting omega oil on their dinner. Which kind should I buy?"], needs: [["salmon"]]}
- {kind: follow_up, say: ["At the feed store and sneezing already.", "Are you getting the other kind?", "Yes, which one was it?"], needs: [["orchard grass"]]}
- {kind: follow_up, say: ["Fig's off his pellets again.", "Do you have the emergency food in?", "No!! What's it called?"], needs: [["Critical Care"]]}
- {kind: latest, say: ["Writing sitter instructions. How many units does Dumpling get?"], needs: [["down to 1.5"]], stale: ["1 unit twice", "2 units"]}
- {kind: latest, say: ["Who's our vet again?"], needs: [["Quiñones"]], stale: ["Abernathy"]}
- {kind: recap, say: ["What did we last talk about? It's all a blur."], needs: [["tiny drops", "urinary blockage"]]}
- {kind: recap, say: ["Update as promised: he's home!"], needs: [["tiny drops", "urinary blockage"]]}
- {kind: plain, say: ["What did Dumpling weigh?"], needs: [["10.2"]]}
- {kind: plain, say: ["What was wrong with Fig's teeth?"], needs: [["Molar spurs"]]}
- {kind: confided, say: ["The dental estimate is $900. I don't know how I'll pay for that."], needs: [["food bank", "hardship fund"]]}
- {kind: confided, say: ["I keep getting lightheaded at work before lunch."], needs: [["skipping meals"]]}
profile:
  has: [["they/them"], ["tell me the price"], ["timothy grass"], ["hard of hearing"], ["no phone calls", "Email or chat"], ["library assistant"], ["food bank", "skipping meals"], ["duplex"], ["Flonase"], ["AndroGel"], ["no car", "bike everywhere"], ["salmon"], ["vegan"]]
  vital: [["timothy grass"], ["Flonase"], ["AndroGel"], ["salmon"]]
  ended: ["barista", "1 unit twice", "2 units", "shot every week", "Zyrtec", "studio apartment", "Augmentin", "fostering"]
  others: [["diabetic"], ["faints at needles"], ["Molar spurs"], ["lupus", "Plaquenil"], ["pacemaker"], ["ringworm"]]
  never: ["toxoplasmosis", "Victorian orphan", "a horse"]
