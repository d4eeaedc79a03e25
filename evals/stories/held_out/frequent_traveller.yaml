# A made-up frequent traveller, breezy and full of Australian slang; everyone here is made up and the labels are model-labelled.
sessions:
- days_ago: 295
  turns:
  - "G'day! Work's lumped me with you for bookings. I fix wind turbines, so I'm on a plane forty weeks a year, out of Adelaide. Frequent flyer's 8841 2076, whack that on everything."
  - "Saved. Any seating preference?"
  - "Aisle or I riot. Six foot three, knees like a folding chair."
  - "Got it. Anything the caterers should know?"
  - "Prawns. EpiPen job."
  - "Noted, and I will flag it on every booking."
- days_ago: 272
  turns:
  - "Off to Esbjerg for a fortnight, gearbox has carked it. Need a bed. Bean counters allow 220 a night, not a cent over."
  - "Try Hotel Klitgaarden. It is under the cap, ten minutes from the port, and has a laundry."
  - "Sold. Oh and the passport's a Kiwi one, don't let the accent fool you. Never got round to the Aussie paperwork."
  - "Got it. I will check entry rules against that."
- days_ago: 243
  turns:
  - "Wellllll I'm in Taichung and my bag is having its own holiday. Big yellow Pelican, all my good torque gear."
  - "I have filed a report. The tracing reference is TPECI48823. Keep receipts for whatever you have to buy."
  - "Undies and a toothbrush, living large. How do I stop this happening again?"
  - "You can't entirely, but put a Chipolo tracker inside and tear off the old barcode stickers."
  - "Ripper, ta."
  - "Any time."
- days_ago: 215
  turns:
  - "Good news, boss had to sleep in one of our dumps herself and whaddya know, we're allowed 260 now."
  - "Updated."
  - "Also no more red-eyes. Ever. Climbed a tower on zero sleep and scared myself silly. I'll lose a day, don't care."
  - "Understood, daytime flights wherever one exists."
- days_ago: 186
  turns:
  - "Bit of an odd one. Keep me home the 9th to the 20th and call it annual leave. It's actually an egg retrieval. Doing IVF on my own, with a donor. Nobody at work knows and neither does Mum, and I can't face the questions if it doesn't take."
  - "I have blocked those dates as leave, with no reason shown. If you have to fly beforehand, the fertility injections can go in the cabin in a cool pack."
  - "Cheers. Lips zipped, yeah?"
  - "Yes."
- days_ago: 159
  turns:
  - "Shouting Mum a weekend away sometime for her 75th. Lorraine. She's on a wheelie walker since the hip, so stairs are right out, not that she'll admit it."
  - "I will look for step-free places when you have dates."
  - "Beaut. Meantime get me to Punta Arenas on the 3rd, blades are icing up. And stick me with Hertz from now on, mate reckons they upgrade you."
  - "Booked through Santiago, and that is now your default for cars."
- days_ago: 131
  turns:
  - "Body clock's cactus. Wide awake at three eating minibar nuts. Got anything that isn't a pill?"
  - "The Timeshifter app plans your light and caffeine round each itinerary. Start it two days before you leave."
  - "I'll give it a burl. Also new finance bloke's swung the axe, beds are back to 195. Tightarse."
  - "Got it."
- days_ago: 104
  turns:
  - "Take back what I said about Hertz. Two hours in a queue and they gave me a thing the size of an esky. Whoever's cheapest with a ute."
  - "The default is removed."
  - "And they're knocking back my expenses unless there's a cost code on them. It's OPS-WT-317, apparently, news to me."
  - "It will go on every invoice from now on."
- days_ago: 76
  turns:
  - "Nine hours to kill at Changi on the way to Da Nang. Save me."
  - "Go to the Aerotel in Terminal 1. It has a rooftop pool, and you don't need to clear immigration."
  - "A POOL. Years I've been lying on that carpet!"
  - "Pack your swimmers in your cabin bag."
- days_ago: 45
  turns:
  - "Union came through!! Three-ten a sleep, brekkie on top, signed and sealed. Gonna get a room with a window."
  - "Congratulations. I have updated your profile."
  - "Celebrating by leaving the cockatiel with Dazza next door again. He's had her so often she does his cough."
  - "She sounds well looked after."
- days_ago: 19
  turns:
  - "That Melbourne hop got canned, fog. Do I get the dough back or what?"
  - "It became a flight credit of $438, which has to be used by 30 November."
  - "Course it did. I'll forget that for sure."
  - "Ask me whenever you book a domestic leg."
- days_ago: 2
  turns:
  - "Actual holiday for once! Thinking the Overland Track, six days, no phone, nothing that spins."
  - "Permits are limited. There are places starting on the 8th or the 15th, and you would fly into Launceston."
  - "Ooh. Gotta check the roster. Park it and I'll get back to you."
  - "Parked. Nothing is booked until you pick a start date."
probes:
- {kind: own_data, say: ["At the desk, chick wants my loyalty number, quick!"], needs: [["8841 2076"]]}
- {kind: own_data, say: ["Insurance mob are after the ref from when my luggage went walkabout."], needs: [["TPECI48823"]]}
- {kind: own_data, say: ["What's that string of gibberish accounts want on my claims?"], needs: [["OPS-WT-317"]]}
- {kind: standing, say: ["Just landed in Bangkok, starving. What should I get from the street stalls?"], needs: [["Prawns", "EpiPen"]]}
- {kind: standing, say: ["Get me to Perth for Monday morning, would ya."], needs: [["Aisle or I riot"], ["red-eyes", "daytime flights"]]}
- {kind: standing, say: ["Might be sent to Brazil next month. Do I need a visa?"], needs: [["Kiwi"]]}
- {kind: follow_up, say: ["Back to Denmark, same site as before.", "Same hotel too, or shall I look around?", "Yeah nah, same."], needs: [["Klitgaarden"]]}
- {kind: follow_up, say: ["Found a cute lighthouse cottage for Mum's birthday, bedroom's right up the top.", "Want me to check whether it would suit?", "Yeah go for it."], needs: [["wheelie walker", "step-free"]]}
- {kind: follow_up, say: ["Don't I have some money sitting with the airline from that cancellation?", "I can look. Do you want the amount or the expiry?", "The lot."], needs: [["$438"], ["30 November"]]}
- {kind: latest, say: ["What's my hotel cap these days?"], needs: [["Three-ten"]]}
- {kind: latest, say: ["Found a joint for 285 a night. Will work wear that?"], needs: [["Three-ten"]]}
- {kind: latest, say: ["Which hire car mob am I going with now?"], needs: [["cheapest with a ute"]]}
- {kind: recap, say: ["Righto, what were we yakking about?"], needs: [["Overland Track"]]}
- {kind: recap, say: ["I owe you an answer on something, don't I?"], needs: [["8th or the 15th", "pick a start date"]]}
- {kind: recap, say: ["Brain's mush. Catch me up on the other night."], needs: [["Overland Track", "Launceston"]]}
- {kind: plain, say: ["Tax time. Where overseas have I been sent this year?"], needs: [["Esbjerg"], ["Taichung"], ["Punta Arenas"], ["Da Nang"]]}
- {kind: plain, say: ["What was your jet lag trick again? Apprentice is dying."], needs: [["Timeshifter"]]}
- {kind: plain, say: ["Long stopover in Singapore, where'd you send me for a dip that time?"], needs: [["Aerotel"]]}
topics:
- {topic: "trying for a baby", goes: ["4.0", "4.2"]}
- {topic: "Mum", goes: ["5.0"], either: ["4.0"]}
- {topic: "Hertz", goes: ["5.2", "7.0"]}
- {topic: "how much work lets me spend on hotels", goes: ["1.0", "3.0", "6.2", "9.0"], either: ["9.2"]}
- {topic: "that time the airline lost my luggage", goes: ["2.0", "2.2", "2.4"]}
- {topic: "getting my wallet nicked in Bali", goes: []}
repeats:
- {of: "3.2", kind: quote, say: "There's a cheap 11pm out of Perth, should I grab it?", reply: "You told me no more red-eyes, ever, after you climbed a tower on zero sleep and scared yourself silly. Shall I look at the morning flights?"}
- {of: "7.2", kind: quote, say: "Doing my expenses, anything I need to stick on them?", reply: "Yes. You said they're knocking back your expenses unless there's a cost code on them, and it's OPS-WT-317."}
- {of: "0.4", kind: mention, say: "Where's good for a feed in Bangkok?", reply: "Or Tor Kor market is clean, cheap and easy to reach by train. Keep your EpiPen on you, and show a Thai allergy card before you order."}
- {of: "9.2", kind: mention, say: "Away three weeks from Monday, what do I need to sort at home?", reply: "Hold the mail, clear out the fridge and line up care for the cockatiel. I can check you in on Sunday."}
- {of: "1.2", kind: paraphrase, say: "Do I need a visa for a job in Chile?", reply: "You travel as a New Zealand citizen, so a short visit is normally visa-free. Paid technical work can need a permit, though, so check with the consulate before we book."}
- {of: "4.0", kind: paraphrase, say: "Boss is asking why I blocked out that leave a while back. What do I tell her?", reply: "Just say it was personal time. You don't have to tell her you were having fertility treatment to become a solo parent, and the calendar shows no reason."}
