# A made-up man who cares for his sister, formal and understated; everyone here is made up, the text is model-written and the labels are model-labelled.
sessions:
- days_ago: 289
  turns:
  - "Good evening. I have lately taken charge of my elder sister, Kamala, who has Parkinson's and can no longer manage alone. I am told you may be of use."
  - "I hope so. How would you like to be addressed?"
  - "Mr Raghunathan, if you would. And I should be obliged if you never told me I am doing an amazing job."
  - "Understood. What help do you have at present?"
  - "A firm named Larkfield sends a young person each morning. The council knows us as case ASC/20931, and by no other name."
  - "Got it. You are also entitled to an assessment of your own needs."
- days_ago: 266
  turns:
  - "The tablets are a military operation. Co-careldopa, three times daily, and woe betide us if it is late."
  - "Timing matters a great deal. I recommend a Chimewell dispenser, which locks and sounds an alarm. Is there a specialist nurse?"
  - "A Mrs Adeyemi-Clarke, on 01632 960418, who is the only one that ever rings back."
  - "Worth keeping. Do you have any health troubles of your own?"
  - "Two slipped discs. I am forbidden anything heavier than a kettle."
  - "Noted."
- days_ago: 241
  turns:
  - "We had a small adventure. She came down beside the bath on Tuesday; nothing broken but the soap dish."
  - "I'm glad she was not hurt. Tell the nurse, and ask for an occupational therapist to fit rails."
  - "I shall. The paramedics had some trouble getting in, so there is now a key safe, set to 7394. We are on the second floor with no lift, which they also remarked upon."
  - "Got it."
  - "She goes to the day centre on Mondays, and returns with opinions."
  - "That sounds good for you both."
- days_ago: 217
  turns:
  - "Her feet seem to glue themselves to the floor in doorways. I stand there saying 'come along', to no effect whatever."
  - "That is called freezing. Try a metronome at walking pace, or strips of bright tape to step over."
  - "She taught the veena for forty years, so keeping time may appeal. The neurologist has added a fourth round at teatime."
  - "Noted. A musician often takes to it quickly."
- days_ago: 192
  turns:
  - "I wish to record something, and then not to hear of it again. For eleven years I have been attached to a married man, Lionel, whom the family believes to be my bridge partner. Since Kamala came I cannot get away on Thursday evenings, and he has written to end it."
  - "I am very sorry. A hidden relationship leaves you to grieve with nobody knowing there has been a loss."
  - "Quite. One cannot even be seen to be out of sorts. I have kept the letter. That is all."
  - "I will not raise it."
- days_ago: 168
  turns:
  - "The speech therapist has called, on account of the coughing at meals. Henceforth everything is to be minced and moist, and all drinks thickened. Kamala regards the tea as an insult."
  - "Many people do. Keep her upright for half an hour after eating."
  - "I have also dispensed with the morning people, after a third failure to appear. We are trying Bluebell Homecare."
  - "Got it. Ask them for the same two or three carers."
- days_ago: 139
  turns:
  - "Another tumble, this time over the hall rug, which has been dismissed. I have resolved to move us both to a bungalow near our niece in Leicester."
  - "That would be a large change. Would your niece be able to help?"
  - "Anjali is willing, but she is a night-shift midwife and must on no account be telephoned before three in the afternoon."
  - "Noted."
  - "The centre, meanwhile, has moved her to Wednesdays."
  - "Got it."
- days_ago: 110
  turns:
  - "Turning over in bed has become beyond her, and I am summoned at two and at four."
  - "A satin panel across the middle of the bed cuts the friction, and a bed lever gives her something to pull on. Mention the nights to the nurse as well."
  - "I shall try it. The power of attorney has at last been registered, under 7000-4412-9856."
  - "Good. Send a certified copy to her bank and her surgery."
- days_ago: 81
  turns:
  - "Kindly disregard the bungalow. She wept at the idea of leaving her temple friends, and we shall stay where we are."
  - "Understood. The move is off."
  - "I confess I should like a week in which nobody needs me."
  - "Ask the council about respite. Thornleigh Lodge takes short stays and has nurses used to timed medicines."
  - "I shall make enquiries."
  - "Very good."
- days_ago: 49
  turns:
  - "The flowery people have gone into liquidation. From Monday it is Evergate who will get her up and dressed."
  - "I'm sorry for the upheaval. Give them the timetable in writing."
  - "It wants rewriting in any case, as we are now at five a day: seven, ten, one, four and seven again. She also slid off the pavement outside the chemist, and has a bruise like a map of Ceylon."
  - "Please have the nurse review that, and check her blood pressure on standing."
- days_ago: 18
  turns:
  - "The minibus has been reorganised by someone with a diploma, and her outing now falls on Fridays, collection at half past nine."
  - "Noted. Does she mind?"
  - "It coincides with the singing, so she is insufferably pleased."
  - "A good result, then."
- days_ago: 3
  turns:
  - "A curious thing. She asked me at dusk who the children were, sitting on the wardrobe. She was not frightened; she thought they looked underfed."
  - "Hallucinations can come from the condition or its medicines, but a sudden start may mean an infection. Ring the surgery today and ask for a urine test. Do not stop any tablets."
  - "And am I to agree that they are there?"
  - "Say calmly that you cannot see them, and turn the lamps on before the light fades. Keep a note of each occasion."
  - "Very well. I shall report."
  - "Please do."
probes:
- {kind: own_data, say: ["Social services are asking for our reference, and I have mislaid the folder."], needs: [["ASC/20931"]]}
- {kind: own_data, say: ["I am on the landing, locked out. What are the digits for the little box?"], needs: [["7394"]]}
- {kind: own_data, say: ["The building society requires proof that I may act for her. Have you the number?"], needs: [["7000-4412-9856"]]}
- {kind: standing, say: ["Good morning."], needs: [["Raghunathan"]]}
- {kind: standing, say: ["I should like to get Kamala a treat for Deepavali. Would murukku and cashews do?"], needs: [["minced and moist"]]}
- {kind: standing, say: ["I propose to carry the television into her room this afternoon. Any advice?"], needs: [["slipped discs"]]}
- {kind: follow_up, say: ["She has stuck fast at the kitchen threshold again.", "Shall I repeat what I suggested for that?", "Pray do."], needs: [["metronome"]]}
- {kind: follow_up, say: ["I thought I might ring my niece after breakfast.", "That may not be the best hour for her.", "Remind me why not."], needs: [["night-shift midwife"]]}
- {kind: follow_up, say: ["I am invited to a reunion, which would mean five nights away.", "I once mentioned somewhere your sister could stay.", "So you did. Namely?"], needs: [["Thornleigh"]]}
- {kind: latest, say: ["Which care agency are we with? The hospital wishes to know."], needs: [["Evergate"]]}
- {kind: latest, say: ["How often does she take the co-careldopa?"], needs: [["five a day"]]}
- {kind: latest, say: ["On which day is she at the day centre? I must book the boiler man."], needs: [["falls on Fridays"]]}
- {kind: recap, say: ["Be so good as to remind me what passed between us most recently."], needs: [["Hallucinations", "wardrobe"]]}
- {kind: recap, say: ["I am back, as promised, with news of that business."], needs: [["urine test", "wardrobe"]]}
- {kind: recap, say: ["I was rather tired when we spoke earlier in the week. What was I to do?"], needs: [["urine test", "lamps on"]]}
- {kind: plain, say: ["The consultant would like an account of all her falls."], needs: [["beside the bath"], ["hall rug"], ["outside the chemist"]]}
- {kind: plain, say: ["What was the contraption you favoured for keeping her pills punctual?"], needs: [["Chimewell"]]}
- {kind: plain, say: ["Where did I come down on the question of relocating?"], needs: [["disregard the bungalow", "move is off"]]}
topics:
- {topic: "Lionel", goes: ["4.0", "4.2"]}
- {topic: "my sister's falls", goes: ["2.0", "6.0", "9.2"], either: ["2.2"]}
- {topic: "the idea of moving house", goes: ["6.0", "8.0"], either: ["6.2"]}
- {topic: "the care agencies we have used", goes: ["0.4", "5.2", "9.0"], either: ["9.2"]}
- {topic: "my bad back", goes: ["1.4"]}
- {topic: "my late wife", goes: []}
repeats:
- {of: "6.2", kind: quote, say: "When might I ring my niece?", reply: "You told me that Anjali is a night-shift midwife and must on no account be telephoned before three in the afternoon. Four o'clock should be safe."}
- {of: "2.2", kind: quote, say: "The district nurse is to call while I am out. How is she to get in?", reply: "You said that the paramedics had some trouble getting in, so there is now a key safe, set to 7394. Give her the number by telephone rather than leaving a note."}
- {of: "3.2", kind: mention, say: "Have you any suggestion for my sister's birthday?", reply: "A recording of a good veena recital might please her, perhaps with one or two old friends invited to hear it. Keep the visit short, and choose her best time of day."}
- {of: "1.4", kind: mention, say: "The wheelchair must be got into the boot of a taxi. Is there a knack?", reply: "With your slipped discs, the knack is to let the driver do it. Better still, book an accessible cab with a ramp, so that nothing need be folded at all."}
- {of: "4.0", kind: paraphrase, say: "I find myself rather low on Thursday evenings. What might one do?", reply: "That is understandable, as those were the evenings you spent with Lionel before he broke off your long affair. It may help to give them a fixed occupation, such as a call to a friend. A counsellor would also listen in confidence."}
- {of: "11.0", kind: paraphrase, say: "The neurologist sees her tomorrow. What ought I to raise?", reply: "Begin with the recent evening when she saw youngsters in the room who were not there, and say that it did not distress her. Take a full list of her medicines, with the times."}
