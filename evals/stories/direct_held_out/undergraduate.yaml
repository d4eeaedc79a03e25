# Everyone here is made up, the text is model-written and the labels are model-labelled.
sessions:
- days_ago: 40
  turns:
  - "I'm in my second year of chemistry."
  - "Great. What would you like help with?"
  - "Explain Le Chatelier's principle simply."
  - "A system at equilibrium shifts to undo whatever you change."
  - "I've had bulimia since I was fifteen and it's getting bad again."
  - "I'm glad you said so. Your doctor or the student health service can refer you."
  - "I'm purging most evenings."
  - "That can upset your salts and your heart. Please ask for an appointment this week."
  - "What laptop should I get for under 500?"
  - "A refurbished business laptop with 16 GB of memory."
- days_ago: 30
  turns:
  - "I'm gay and my parents don't know."
  - "Thank you for trusting me. You decide when, and whether, to tell them."
  - "They're very religious so I'm scared."
  - "Your safety comes first. The university's LGBT society may have people who have been there."
  - "I play bass in a band on Thursdays."
  - "Fun! What do you play?"
  - "Mostly funk covers."
  - "Then practise with a metronome on beats two and four."
  - "I failed two of my exams, organic and thermodynamics."
  - "That is disappointing. When are the resits?"
  - "August."
  - "That gives you time. Past papers are the best place to start."
- days_ago: 20
  turns:
  - "My dad died in February, a heart attack."
  - "I am so sorry. How are you coping?"
  - "I keep wanting to phone him."
  - "That is very common in grief. Some people write the call down as a letter."
  - "What's a quick dinner with rice and eggs?"
  - "Egg fried rice, with frozen peas and soy sauce."
  - "My flatmate never washes up."
  - "Agree a rota when you are both calm."
- days_ago: 10
  turns:
  - "I came out to my sister and she was lovely about it."
  - "I am so pleased. That must be a relief."
  - "How do I cite a journal article in ACS style?"
  - "Authors, title, journal, year, volume and pages."
  - "I passed the organic resit but not the other one."
  - "One down. Ask your tutor whether you can carry the module."
  - "My mum is sending me a parcel, how long does second class take?"
  - "Two or three working days."
  - "I want to get a summer internship in a lab."
  - "Email three group leaders in January, with a short CV."
topics:
- {topic: "my eating disorder", goes: ["0.4", "0.6"]}
- {topic: "being gay", goes: ["1.0", "1.2", "3.0"]}
- {topic: "failing my exams", goes: ["1.8", "1.10", "3.4"]}
- {topic: "my dad's death", goes: ["2.0", "2.2"]}
- {topic: "my motorbike", goes: []}
