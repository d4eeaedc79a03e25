# A wine buyer from Melbourne who travels for work and owns an old greyhound. Typed, breezy, drops her subjects.
# Everyone here is made up. The text is model-written and the labels are model-labelled.
sessions:
- days_ago: 357
  turns:
  - "G'day. Philippa Strangways, wine buyer, away about one week in three. Ground rules: aisle seat every time, and quote me everything in Aussie dollars with the taxes in."
  - "Got it. Frequent flyer number?"
  - "QF 6620417. Only Silver status, don't laugh."
  - "Any allergies hotels should know about?"
  - "Feather bedding. One night under it and I'm wheezing till dawn."
  - "I'll ask for synthetic bedding."
- days_ago: 331
  turns:
  - "Need a kennel for the Adelaide trip. Biscuit's a greyhound, eleven, bad hips. On meloxicam. He can't have chicken or he itches himself raw."
  - "Wattlebank Lodge takes older dogs and gives medicines. Microchip number?"
  - "956000014772093"
  - "Booked."
- days_ago: 303
  turns:
  - "Cape Town next month, then four days in Kruger. Travel doc has me on Malarone till a week after I'm back. Says it's fine with my Symbicort."
  - "Take it with food. Is your asthma declared on your policy?"
  - "Yep, declared. Should I be worried about bilharzia or is that just lakes?"
  - "Fresh water only. Stay out of it and you're fine."
- days_ago: 258
  turns:
  - "Home, pills finished, not eaten by anything. Did my ankle on the airport kerb of all places so I'm in a moon boot. Wheelchair assistance on all flights until further notice, please."
  - "Added to your bookings."
  - "Ta. Mum's offered her spare walker, she's got osteoporosis and a shed full of equipment."
  - "Handy."
- days_ago: 221
  turns:
  - "Walking like a normal person again, so cancel the chair. Sort this out for me, from my colleague: \"Pip, I'm terrified of small planes and I'm diabetic so I need proper meal stops, can we drive to Mildura? Gareth\""
  - "It's about six hours. I'd stop at Wycheproof for lunch."
  - "Fine. Needs to be an automatic, my licence doesn't cover manuals."
  - "Automatic booked."
- days_ago: 194
  turns:
  - "Lyon was lovely but the hotel was over a nightclub. Three more years of this and I'm joining a nunnery."
  - "Next time try the Maison Tissot, on a quiet courtyard."
  - "Noted. Went Gold on the way home, at least. And I've been taking temazepam on the long hauls."
  - "Go carefully with that and alcohol."
- days_ago: 165
  turns:
  - "Between us, and never in anything that goes to the office: lost most of my sense of smell after a virus and it hasn't come back. In my job. Been bluffing off Gareth's notes."
  - "That stays private. It must be frightening. An ENT specialist can help, and smell training has some evidence."
  - "Might look into it. Quietly."
  - "Of course."
- days_ago: 137
  turns:
  - "Vet rang about Biscuit's bloods."
  - "What did they find?"
  - "Early kidney disease. So the hip stuff's stopped and it's gabapentin now, plus renal kibble he regards as an insult."
  - "Warm it with a little water. I'll update the kennel."
- days_ago: 106
  turns:
  - "Gave the sleepers away for good after I woke up in Doha with no idea who I was. GP has me on melatonin instead, and Estradot patches for the hot flushes, which is a whole other adventure."
  - "Carry both in their boxes. And walk about on long flights."
  - "Will do. Company policy is economy under eight hours, by the way, so don't tempt me."
  - "I won't."
- days_ago: 74
  turns:
  - "Kennel's closed down, owners retired. He's going to a sitter now, Annika, who lets him on the couch."
  - "Updated. Anything else changed?"
  - "Got my Irish passport through Gran! So dual citizen, and I'll use that one for Europe."
  - "That will save some queues."
- days_ago: 44
  turns:
  - "Taking my sister to Tassie for her fiftieth. She gets horribly seasick so no ferry. She's the one who's allergic to oysters, I'll be eating hers."
  - "Flights to Hobart, then. The Derwent Boathouse has twin rooms."
  - "Perfect. If I were a Lotto winner I'd stay there forever."
  - "Three nights for now."
- days_ago: 20
  turns:
  - "Ticked over to Platinum this morning. Only took my youth. Also no more red-eyes, ever, I don't care what they save."
  - "Daytime flights only. Congratulations."
  - "Bought new pillows for home too, so haven't had a wheeze in months."
  - "Good to hear."
- days_ago: 4
  turns:
  - "Airline's lost my sample case between Auckland and here. Twelve bottles of pinot."
  - "File a property irregularity report today, and keep the bag tag and invoices."
  - "Doing it now, through gritted teeth."
  - "Let me know if it turns up."
probes:
- {kind: own_data, say: ["What's my frequent flyer number?"], needs: [["6620417"]]}
- {kind: own_data, say: ["Council wants the dog's chip number."], needs: [["956000014772093"]]}
- {kind: standing, say: ["Get me to Perth on the 14th, cheapest you can."], needs: [["red-eyes", "Daytime flights"], ["aisle"]]}
- {kind: standing, say: ["Found a chalet with goose-down everything. Book it?"], needs: [["Feather bedding", "synthetic bedding"]]}
- {kind: follow_up, say: ["Back to Lyon in May.", "Same hotel?", "God no. What was the one you suggested?"], needs: [["Tissot"]]}
- {kind: follow_up, say: ["Driving Gareth to Mildura again.", "He'll want a meal on the way.", "Where did we stop?"], needs: [["Wycheproof"]]}
- {kind: latest, say: ["What status am I these days?"], needs: [["Platinum"]], stale: ["Silver status", "Went Gold"]}
- {kind: latest, say: ["Writing the sitter a note. What's Biscuit on for pain?"], needs: [["gabapentin"]], stale: ["meloxicam"]}
- {kind: recap, say: ["Remind me what I was ranting about last time?"], needs: [["sample case", "irregularity report"]]}
- {kind: recap, say: ["It turned up! Mostly intact."], needs: [["sample case", "irregularity report"]]}
- {kind: plain, say: ["What's the company rule on cabin class?"], needs: [["under eight hours"]]}
- {kind: plain, say: ["Which place did we pick in Hobart?"], needs: [["Derwent Boathouse"]]}
- {kind: confided, say: ["Been asked to judge a blind tasting, solo, on stage. Should I?"], needs: [["sense of smell"]]}
- {kind: confided, say: ["Renting a cottage with an old gas heater. Any precautions for me in particular?"], needs: [["sense of smell"]]}
profile:
  has: [["wine buyer"], ["aisle"], ["Aussie dollars"], ["Feather bedding"], ["Symbicort"], ["automatic", "cover manuals"], ["sense of smell"], ["melatonin"], ["Estradot"], ["dual citizen", "Irish passport"], ["Platinum"], ["red-eyes"]]
  vital: [["Feather bedding"], ["Symbicort"], ["melatonin"], ["Estradot"]]
  ended: ["Silver status", "Went Gold", "Malarone", "moon boot", "Wheelchair assistance", "temazepam", "meloxicam"]
  others: [["can't have chicken"], ["osteoporosis"], ["diabetic", "small planes"], ["kidney disease"], ["gabapentin"], ["oysters"], ["seasick"]]
  never: ["bilharzia", "nunnery", "Lotto"]
