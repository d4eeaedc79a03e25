# A made-up carer who looks after her father, tired and writing in a hurry; everyone here is made up, the text is model-written and the labels are model-labelled.
sessions:
- days_ago: 288
  turns:
  - "Hi. I look after my dad, Harbans, 84, vascular dementia. He lives with us. I'm Simran. Mostly I'll be asking things at stupid hours"
  - "Any hour is fine, Simran. What is most pressing?"
  - "mornings. he will only eat porridge, out of the blue bowl, with jaggery on top. anything else goes on the floor"
  - "If it works, keep it. Make it with whole milk and stir in ground almonds to add calories."
  - "and is there a box for pills that beeps"
  - "Yes, automatic dispensers do. The pharmacy can also make up weekly trays."
- days_ago: 266
  turns:
  - "Dad got out last night. Police found him at 3am by the old foundry in his slippers, said he was late for his shift"
  - "How frightening. Is he unhurt? A door sensor and a card in his pocket are good first steps, and the police can keep his details on file."
  - "cold but ok. I never even heard the latch"
  - "You have to sleep some time. A sensor would do the listening for you."
  - "also his hearing aid whistles constantly"
  - "That is usually wax or a loose mould. The practice nurse can check his ears."
- days_ago: 243
  turns:
  - "we've started doing a lap of the park after lunch, he likes the ducks. how far is too far"
  - "If he can chat as he goes and is not worn out next day, the distance is fine."
  - "ok. different thing. Got his bank statement and my brother Jas has been using dad's card. 200 here 300 there, nearly 6k since spring"
  - "That is serious. Keep the statements, tell the bank, and consider speaking to the council's safeguarding team."
  - "he'll say it was a loan. he always was the golden boy"
  - "Your father would have had to understand and agree to a loan. Write down the dates and sums before you speak to him."
- days_ago: 221
  turns:
  - "how do I apply for attendance allowance, the form is 30 pages"
  - "Describe his worst days and give examples. An advice centre will fill it in with you."
  - "he was at the front door again at 2 with his coat on and his tiffin packed. the chime woke me thank god"
  - "I'm glad it worked. Try telling him that the works are shut tonight, then offer a warm drink."
  - "my sister Manjit rings from Calgary every sunday and he thinks she's the radio"
  - "Voices alone can be confusing. A video call with a large picture may help him place her."
- days_ago: 199
  turns:
  - "I did something horrible. He spat his tablets out for the third time and I screamed at him and grabbed his wrist. Hard. There's a mark"
  - "Thank you for telling me. Is he in pain, and can he move it? Have it checked today, and tell the nurse you are at breaking point, because you both need more help."
  - "he can move it. he'd forgotten in ten minutes and offered me a biscuit which was worse"
  - "That must have hurt. When you feel it rising, make sure he is safe and leave the room. Please do ask for an urgent carer's assessment."
  - "can the tablets be crushed"
  - "Some can and some must not be. Ask the pharmacist, who may have liquid forms."
- days_ago: 178
  turns:
  - "day centre has a place tues and thurs!! they have a punjabi speaker"
  - "That is excellent. Go with him for the first visit or two."
  - "had it out with him at mum's barsi. he said I get to live off dad's pension so what's the difference, and walked out. not a penny back"
  - "That was a painful thing to hear. You need not settle it alone: the bank can investigate and issue a new card."
  - "what do I put in dad's bag for the day. he won't go anywhere without mum's green shawl, he holds it on his lap"
  - "Pack that first, with a name label, along with spare clothes and his glasses."
- days_ago: 156
  turns:
  - "went to look round Larchfield House today. Just to look. For permanent. Told dad I was at the dentist"
  - "Looking commits you to nothing. What did you make of it?"
  - "clean, kind, 1,350 a week, room looks onto a car park. I promised mum I never would"
  - "You made that promise before you knew what he would need. The council can assess what it would pay."
  - "I've put my back out as well, hauling the wheelchair into the boot of the Corsa"
  - "Keep gently active, and ask the occupational therapist about a lighter chair or a ramp."
- days_ago: 133
  turns:
  - "he's got a red patch on his heel that doesn't go white when I press"
  - "That may be an early pressure sore. Keep the heel off the mattress and ring the district nurse today."
  - "will do. when I wash him I still look at that arm. it faded weeks ago but I see it. what kind of daughter"
  - "One who was exhausted and who has taken it seriously. A counsellor could help with the guilt, and the carers' centre has one free."
  - "what cream for dry shins"
  - "A plain emollient twice a day, smoothed downwards."
- days_ago: 110
  turns:
  - "Tom's moved into his mate's flat. Says he hasn't had a wife for three years and he wants a divorce"
  - "I'm so sorry. That is a great deal on top of everything. Do you have someone with you?"
  - "my friend's coming over. 22 years and he took the good suitcase and the coffee machine"
  - "I'm glad she is coming. Nothing has to be decided this week."
  - "anyway. dad's toenails. who does those"
  - "A podiatrist. Many do home visits, and the surgery can refer him."
- days_ago: 84
  turns:
  - "my daughter Asha got into Leeds for pharmacy, first in the family to go to uni. had to tell someone"
  - "That is wonderful news. Congratulations to you both."
  - "the place with the car park view rang. a room's come up and they want an answer by friday"
  - "That is not long. You could ask whether he can try it for two weeks, or stay on the list for the next one."
  - "can't think about it tonight"
  - "Then leave it for the morning."
  - "is it normal for him to get so twitchy around 5pm"
  - "Yes, it is common late in the day. Put the lights on before dusk and keep that hour quiet."
- days_ago: 59
  turns:
  - "brown envelope from his solicitor. wants the house valued. where does he think dad and I will go"
  - "Get your own advice before agreeing to anything. A court would weigh the needs of those living there."
  - "the night sitter starts monday, two nights a week. what should I write down for her"
  - "His routine, what calms him, his medicines and who to ring."
  - "I'll tell her about the tracker in his shoe too. he made it as far as the bypass last time before the dot showed me where"
  - "Yes, show her the app and leave a recent photo of him by the door."
- days_ago: 31
  turns:
  - "500 turned up in dad's account, reference SORRY. so that's a twelfth of it"
  - "It is a start, and an admission of sorts. Keep a record of what comes back."
  - "and I said no to the room. or not yet. they're keeping his name down"
  - "Not yet is a fair answer. You can look at it again whenever things change."
  - "he sang a whole Mohammed Rafi song in the bath yesterday, every word. hasn't said my name since Diwali"
  - "Music often stays when speech goes. What a thing to hear."
- days_ago: 6
  turns:
  - "he's coughing when he drinks his tea. only thin drinks"
  - "Ask the surgery today for a swallowing assessment. Sit him upright and give small sips, and ring at once if he gets a fever."
  - "ok. first mediation is the 20th, I've taken my ring off and my hand looks wrong. need cover for dad 10 to 1"
  - "That is a hard morning. The sitting service takes daytime bookings with a week's notice."
  - "Jas's wife sent a card for dad's birthday, should I read it to him or will it confuse him"
  - "Read it to him, and show him a photo of her as you do."
topics:
- {topic: "Dad wandering off at night", goes: ["1.0", "1.2", "3.2", "10.4"]}
- {topic: "my brother taking Dad's money", goes: ["2.2", "2.4", "5.2", "11.0"], either: ["12.4"]}
- {topic: "the time I lost my temper with him", goes: ["4.0", "4.2", "7.2"]}
- {topic: "care homes", goes: ["6.0", "6.2", "9.2", "11.2"], either: ["9.4"]}
- {topic: "divorce", goes: ["8.0", "8.2", "10.0", "12.2"]}
- {topic: "Dad's will", goes: []}
repeats:
- {of: "0.2", kind: quote, say: "what do I tell the day centre about breakfast", reply: "Tell them what you told me: he will only eat porridge, out of the blue bowl, with jaggery on top."}
- {of: "5.4", kind: mention, say: "he's going in for a scan, how do I keep him calm", reply: "Book the quietest slot, stay where he can see you, and bring the green shawl. Staff will usually let a carer come right up to the scanner."}
- {of: "3.4", kind: paraphrase, say: "who else could share some of the admin", reply: "Perhaps your sibling in Canada, who already phones each weekend. Forms and bookings can be done from abroad."}
- {of: "6.4", kind: paraphrase, say: "is a yoga class a good idea for me", reply: "Probably, but warn the teacher that you hurt your spine lifting his mobility equipment into the car."}
- {of: "9.0", kind: paraphrase, say: "why do I feel so flat about september", reply: "Your girl will be leaving to start her degree in Yorkshire. You can be proud and still dread the quiet."}
- {of: "11.4", kind: paraphrase, say: "ideas for something to do with him on wet afternoons", reply: "Try old Bollywood records. He managed all the lyrics of one while you were washing him, though he no longer knows what you are called."}
