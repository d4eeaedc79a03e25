# A made-up student abroad, writing in non-native English; everyone here is made up, the text is model-written and the labels are model-labelled.
sessions:
- days_ago: 294
  turns:
  - "Hello, I am arrived since one week from Brazil for the master in hydrology. In the list I am Maria Eduarda but nobody calls like this, is Duda. Please when I write wrong, show me the correct phrase in the end, always."
  - "Welcome, Duda, I will. A small fix: 'I arrived a week ago.' Have you enrolled yet?"
  - "Yes today, they gave the matricula 24087731. I sleep in Kestrel Hall, a room of the size of one fridge."
  - "Got it. In English that is your 'student ID'. Are you here on a visa?"
  - "Yes, the one that lets only 20 hours for week of job."
  - "Noted."
- days_ago: 272
  turns:
  - "The professor returned my essay all red because of the references. Here the department accepts only Harvard style, I did in ABNT like a fool."
  - "It is an easy mistake. Use Zotero, which can reformat all of them in one click."
  - "Saved my life. I took 54, in my country this is a shame, here they say is ok??"
  - "It is a pass, and marks here rarely go above 75. The fix: 'I got 54.'"
- days_ago: 249
  turns:
  - "I passed the night in the bathroom. The soup of the canteen had flour and nobody advised."
  - "That sounds miserable. Is it an intolerance, or something diagnosed?"
  - "Celiac, since child."
  - "Then ask the catering office for the allergen sheet each week. Is anyone looking after you?"
  - "My friend Thandeka, from my course. She is an angel but has panic of dogs, we cross the street ten times until the pharmacy."
  - "I'm glad she is there. Drink plenty of water."
- days_ago: 223
  turns:
  - "They gave me the orientador for the dissertation, is Dr Fairweather. Theme will be floods in urban rivers. To deliver in 15 of August."
  - "Good topic. We say 'supervisor'. What will you use for the analysis?"
  - "Only R. I have a old Chromebook, nothing installs there, I do all by the browser."
  - "A hosted notebook will be enough, then."
  - "And I entered in the choir! Tuesdays."
  - "Lovely. The fix: 'I joined the choir.'"
- days_ago: 198
  turns:
  - "I have much shame of this. In the statistics module I paid a man of internet to do my report, and they discovered. I have a misconduct hearing in Monday. My parents sold the car for I be here, they cannot know never."
  - "That is frightening, and honesty is your best course. Ask the students' union for an adviser. For a first case of contract cheating, the result may be a resit with a capped mark."
  - "I will say the truth. Please after today we don't speak of this."
  - "Understood. I hope Monday goes as well as it can."
- days_ago: 174
  turns:
  - "In the classes the Scottish teacher speaks and I catch one word in each five."
  - "Try shadowing: play the recording at 0.8 speed and repeat each sentence aloud, ten minutes a day."
  - "I will try. Also I left the hall, too much expensive. Now is a house with four girls in 88 Garnet Terrace. The deposit is protected with the code TDS-9041-XQ, the owner said to guard it."
  - "Got it. The fix: 'too expensive', and 'to keep it'."
- days_ago: 147
  turns:
  - "Fairweather goes to Antarctica for six months, imagine! They passed me for Dr Nakashima."
  - "What a reason! Does the timetable change?"
  - "She gave until 5 of September because of the confusion. And I decided, after the master I want to do doctorate here. You can go remembering me about scholarships."
  - "I will. The fix: 'reminding me'."
- days_ago: 118
  turns:
  - "I need the numbers of how much water passes in the river, of many years, and I find nothing."
  - "Ask for the gauge records at the Aldwater Catchment Archive. They are free to students and go back to 1962."
  - "Perfect. I am with the arms destroyed today, I started in the bouldering club."
  - "The fix: 'My arms are killing me.' It gets easier."
- days_ago: 89
  turns:
  - "Forget that story of doctorate. I thought better, I don't support four more years of this sky. I want to work in a consultancy in Recife, near of my mother."
  - "Understood, no more scholarship reminders."
  - "For the curriculum I became volunteer in the canal clean-up, in the Sundays. And I won 71 in Groundwater Modelling!"
  - "That is a distinction, well done. The fix: 'for my CV'."
- days_ago: 58
  turns:
  - "The house had mould until in my shoes. I ran away. Now I am in top of a bakery, 3B Fuller's Yard, only me and a cat that is not mine."
  - "That sounds healthier. Remember to tell the university."
  - "Already did. And changed again who guides me!! She had twins before the time. Now I am with Prof Oduya, he answers emails with one word."
  - "Send him questions that can be answered with yes or no."
- days_ago: 24
  turns:
  - "The sensor of the laboratory broke and I lost three weeks, so the secretary pushed my limit for 30 of October. They swear is the last time."
  - "That is fair. Did they confirm it in writing?"
  - "Yes, protocol EXT-3318."
  - "Good, keep that email. The fix: 'they extended my deadline'."
- days_ago: 4
  turns:
  - "They accepted my poster for the congress of young researchers! But I have 900 words and it looks a bula of medicine."
  - "Congratulations! Cut it to 300 words, and put one large hydrograph in the middle with your finding as the title."
  - "And if someone stops and I freeze?"
  - "Learn a forty-second pitch by heart: problem, method, result. Write one and we can practise it."
  - "Ok I write and bring to you."
  - "I look forward to it. The fix: 'I'll write it and bring it to you.'"
probes:
- {kind: own_data, say: ["The library asks my number of student and the card is in home."], needs: [["24087731"]]}
- {kind: own_data, say: ["The old landlord don't want to give back my money. Which was that code?"], needs: [["TDS-9041-XQ"]]}
- {kind: own_data, say: ["What is the reference of when they gave me more time?"], needs: [["EXT-3318"]]}
- {kind: standing, say: ["Good morning! Today I am with much laziness."], needs: [["correct phrase"]]}
- {kind: standing, say: ["A cafe offered me Monday to Friday, 9 until 15h. I accept?"], needs: [["20 hours for week"]]}
- {kind: standing, say: ["Tell me typical things of here that I must taste before to go away."], needs: [["Celiac"]]}
- {kind: follow_up, say: ["My bibliography is a mess again.", "Do you want the program I suggested before, and the format you need?", "Yes the two."], needs: [["Zotero"], ["Harvard style"]]}
- {kind: follow_up, say: ["I think to invite Thandeka to walk with the labrador of my neighbour.", "Hmm, that might not be the best plan for her.", "Ué, why?"], needs: [["panic of dogs"]]}
- {kind: follow_up, say: ["I want to make maps in ArcGIS Pro.", "That depends on your computer.", "And mine, it serves?"], needs: [["Chromebook"]]}
- {kind: latest, say: ["Which name I put as supervisor in the cover?"], needs: [["Oduya"]]}
- {kind: latest, say: ["When I must to submit the dissertation?"], needs: [["30 of October"]]}
- {kind: latest, say: ["My mother wants to send a box. Write for me my address."], needs: [["Fuller's Yard"]]}
- {kind: recap, say: ["In what part we stopped?"], needs: [["poster", "forty-second"]]}
- {kind: recap, say: ["I stayed of bringing you something, no? I forgot what."], needs: [["forty-second"]]}
- {kind: recap, say: ["Make a resume of our last talk please."], needs: [["poster", "hydrograph"]]}
- {kind: plain, say: ["Which activities I did this year outside of the studies? Is for LinkedIn."], needs: [["choir"], ["bouldering"], ["canal clean-up"]]}
- {kind: plain, say: ["How was the technique you taught for understand people with strong accent?"], needs: [["shadowing"]]}
- {kind: plain, say: ["What I said that I will do of my life after to graduate?"], needs: [["Recife"]]}
topics:
- {topic: "the cheating", goes: ["4.0", "4.2"]}
- {topic: "not being able to eat gluten", goes: ["2.0", "2.2"], either: ["2.4"]}
- {topic: "Thandeka", goes: ["2.4"]}
- {topic: "the places I have lived since I came here", goes: ["0.2", "5.2", "9.0"]}
- {topic: "my plan to do a PhD", goes: ["6.2", "8.0"]}
- {topic: "my boyfriend", goes: []}
repeats:
- {of: "3.2", kind: quote, say: "Can I use ArcGIS Pro for my maps?", reply: "Not on your own machine. You said you have an old Chromebook, nothing installs there and you do all by the browser. Try ArcGIS Online or a campus computer."}
- {of: "8.0", kind: quote, say: "The careers office asks what are my plans, what I answer?", reply: "You told me: \"I want to work in a consultancy in Recife, near of my mother.\" Say just that, with one fix: 'near my mother'."}
- {of: "2.2", kind: mention, say: "What I can order in a pub with my colleagues?", reply: "A jacket potato is usually a safe choice for a celiac, and cider is better than beer. Ask whether the chips share a fryer with the fish. The fix: 'What can I order?'"}
- {of: "3.4", kind: mention, say: "How I can make more friends here?", reply: "Start where people already know your face, for example by inviting someone from the choir for a coffee. Small, regular plans work better than big parties. The fix: 'How can I make more friends?'"}
- {of: "0.4", kind: paraphrase, say: "A cafe offered me four full days each week, I accept?", reply: "Not as it stands. That would be about thirty-two hours, and your immigration permission caps paid work at twenty a week. Ask whether they could give you two days instead."}
- {of: "4.0", kind: paraphrase, say: "The form asks if I had any disciplinary process in the university. What I put?", reply: "You should answer yes, because you were called before a panel for buying your stats assignment online. Keep it short and factual, and ask a union adviser to read it first."}
