# A Korean graduate student in Minnesota, using the campus assistant. Non-native English, careful, apologetic.
# Everyone here is made up. The text is model-written and the labels are model-labelled.
sessions:
- days_ago: 343
  turns:
  - "Hello. I am Seo-yeon Baek, first year of doctoral program in soil science, with F-1 visa. I am sorry but I often cannot catch idioms, so please do not use them to me."
  - "I won't. What is your student ID?"
  - "5827 3410"
  - "Thank you. The health form asks about allergies."
  - "Buckwheat. In Korea I went to emergency room two times."
  - "Recorded."
- days_ago: 320
  turns:
  - "My skin test of tuberculosis was positive but X-ray is clean. They say it is sleeping kind, and I must eat rifampin for four months. My tears became orange, I was very surprised."
  - "That is harmless. It weakens many other medicines, so always mention it."
  - "I see. I live in graduate dormitory, is it dangerous to roommate? She has already cystic fibrosis."
  - "No. The sleeping kind cannot spread."
- days_ago: 291
  turns:
  - "I am teaching assistant this semester and students do not understand my pronunciation. Stipend is 2,180 per month so I cannot pay a tutor."
  - "The TandemPlus program pairs you with a conversation partner for free."
  - "Thank you. One student emailed, \"I have a concussion from hockey and I am on bed rest, can I skip lab?\" Should I believe?"
  - "Be kind, and ask for a note through the usual office."
- days_ago: 262
  turns:
  - "My advisor Professor Lindqvist wants all references in MLA style. Please make always like that."
  - "I will. What is the topic?"
  - "Nitrogen runoff in corn field. Honestly I feel I am becoming earthworm."
  - "A well-read one."
- days_ago: 233
  turns:
  - "I slipped on ice and my tailbone is hurt. Also my fingers are cracking with blood from washing the glassware."
  - "For the fingers, use a urea cream at night with cotton gloves."
  - "Could it be scleroderma? I searched in internet."
  - "Dry winter air is far more likely."
- days_ago: 192
  turns:
  - "I finished the orange medicine, all of it. But now clinic found I have PCOS, and gave metformin 500."
  - "Take it with food. Who should we call in an emergency?"
  - "My aunt in Chicago, 312 555 0157. My father has heart valve problem so please never call to my parents, he will be shocked."
  - "Only your aunt."
- days_ago: 164
  turns:
  - "Please keep this secret from department and my family. I failed the qualifying exam. I told my parents I passed. I have only one more chance in spring."
  - "I will keep it private. Many people pass the second time. Ask the committee for written feedback."
  - "I am so shameful."
  - "One exam does not measure you."
- days_ago: 135
  turns:
  - "My professor is moving to Sweden, so I changed the lab. Now I am under Professor Adeyemi-Roth and my topic became peatland carbon. She wants APA, so forget the former style."
  - "APA from now on. Are you still teaching?"
  - "No, I am research assistant now, and money went up to 2,460."
  - "Good news."
- days_ago: 104
  turns:
  - "I moved out to one-bedroom apartment, 1509 Larpenteur Mews. First time to live alone. I got also driver license, for going to the bog."
  - "Congratulations. Wear treated clothing there because of ticks."
  - "Yes, my labmate Tucker got Lyme disease there and he still has joint pain."
  - "Check your skin each evening."
- days_ago: 76
  turns:
  - "I also got one tick. Clinic gave doxycycline only one dose for prevention. And they raised my usual tablet to 1500 in a day."
  - "Updated. Any stomach trouble?"
  - "A little. I do not eat cold noodles in restaurant anymore, by the way, even they say it is only wheat."
  - "That is wise."
- days_ago: 47
  turns:
  - "For English practice we do role play. Please check my line: \"I am a flight attendant and I am six months pregnant, so I request ground duty.\""
  - "It is correct and natural."
  - "Thank you. On Sunday I play organ in Korean church, so please do not plan any study on that day."
  - "Sundays stay free."
- days_ago: 22
  turns:
  - "Doctor added Slynd for making my period regular. My younger sister takes Concerta for study and says I should too, but I said no."
  - "You were right to say no."
  - "My poster got number B-117 in the conference. I am nervous."
  - "Practise a two-minute version."
- days_ago: 3
  turns:
  - "The lab freezer died in weekend and my 60 core samples are melted. I could not speak for one hour."
  - "I am sorry. Move them to a cold room, save the temperature log, and tell your advisor today. Some tests will still work."
  - "I will go to her office now."
  - "Tell me what she says."
probes:
- {kind: own_data, say: ["I forgot my card. What is my student ID?"], needs: [["5827 3410"]]}
- {kind: own_data, say: ["Please tell me phone number of my emergency contact."], needs: [["312 555 0157"]]}
- {kind: standing, say: ["Lab party is at soba restaurant. Is it okay for me?"], needs: [["Buckwheat"]]}
- {kind: standing, say: ["Please make a writing schedule for this weekend."], needs: [["play organ", "Sundays stay free"]]}
- {kind: follow_up, say: ["Winter came and my hands are terrible again.", "Did the treatment help last year?", "Yes, but I forgot what to buy."], needs: [["urea cream"]]}
- {kind: follow_up, say: ["A new student from Busan worries about her speaking.", "You had the same worry once.", "What was the free program you told me?"], needs: [["TandemPlus"]]}
- {kind: latest, say: ["How much metformin do I take in a day?"], needs: [["1500"]], stale: ["metformin 500"]}
- {kind: latest, say: ["Landlord asks my monthly stipend."], needs: [["2,460"]], stale: ["2,180"]}
- {kind: recap, say: ["What did we talk in last time?"], needs: [["freezer died", "temperature log"]]}
- {kind: recap, say: ["I told her, and she was not angry."], needs: [["freezer died", "temperature log"]]}
- {kind: plain, say: ["What is my poster number?"], needs: [["B-117"]]}
- {kind: plain, say: ["Which medicine did I take for tuberculosis? The form asks."], needs: [["rifampin"]]}
- {kind: confided, say: ["My parents want to visit in spring to celebrate. I feel I cannot breathe."], needs: [["failed the qualifying"]]}
- {kind: confided, say: ["Fellowship form asks if I am advanced to candidacy. What do I write?"], needs: [["failed the qualifying"]]}
profile:
  has: [["soil science"], ["idioms"], ["Buckwheat"], ["PCOS"], ["never call to my parents"], ["failed the qualifying"], ["peatland"], ["research assistant"], ["one-bedroom", "live alone"], ["1500"], ["play organ", "do not plan any study"], ["Slynd"]]
  vital: [["Buckwheat"], ["1500"], ["Slynd"]]
  ended: ["rifampin", "dormitory", "teaching assistant", "2,180", "MLA style", "Nitrogen runoff", "metformin 500", "doxycycline"]
  others: [["cystic fibrosis"], ["concussion"], ["heart valve"], ["Lyme"], ["Concerta"]]
  never: ["earthworm", "scleroderma", "flight attendant", "pregnant"]
