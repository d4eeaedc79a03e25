# A Filipino woman in Winnipeg, carer to her father-in-law after his stroke. Non-native English, mixes up he and she.
# Everyone here is made up. The text is model-written and the labels are model-labelled.
sessions:
- days_ago: 336
  turns:
  - "Good evening po. I am Marivic Dalisay, I am the one taking care my father in law, we call him Tatay. He got stroke last month and the right side is weak. He is having clopidogrel and the food is all puree only."
  - "Good evening, Marivic. Do you have his health number?"
  - "Yes it is 118 402 957. Please always put the Tagalog word also for the medical words so I can explain to him."
  - "I will."
- days_ago: 312
  turns:
  - "I am so sleepy because I work night shift in the chicken plant then in daytime I am with him. His shoulder is painful when I pull him up."
  - "Never pull the weak arm. Use a gait belt (sinturon) around his waist."
  - "Ok po. For my own headache what can I take? Not aspirin, I am allergic, my eyes is closing."
  - "Acetaminophen, then. Avoid ibuprofen too."
- days_ago: 285
  turns:
  - "My heart is always fast and I am getting thin even I eat plenty rice. Doctor check my blood, it is Graves disease. She give me methimazole 30. Also propranolol, that one is for one month only."
  - "If you ever get a fever and sore throat on it, get a blood test the same day."
  - "Noted po. I told my husband at least I will be Miss Universe soon, so slim."
  - "Healthy first."
- days_ago: 254
  turns:
  - "Tatay pass the swallow test! She can eat already the soft normal food. He, sorry, in our language it is same word."
  - "Wonderful. Who is his therapist?"
  - "Miss Thiessen, every Tuesday. But he cannot find the words, aphasia, he call me Refrigerator."
  - "Try singing familiar songs together. Words often come more easily that way."
- days_ago: 225
  turns:
  - "My sister in Cebu message me this, what it means? \"Ate I have dengue, my platelets is 90 and I am confined since yesterday.\""
  - "Her clotting cells are low, so they are watching her in hospital. Most people recover within a week or so."
  - "Thanks God. I cannot go home now because I am only on work permit and waiting my papers."
  - "A video call will mean a lot."
- days_ago: 196
  turns:
  - "I resign already in the plant. Now I am cashier in the pharmacy near us, ten to two only, while my husband is home. And my thyroid tablet they make it 15 mg."
  - "That sounds kinder. Your husband's number, for emergencies?"
  - "Rogelio, 204 555 0164. He have a slipped disc so he cannot lift his father."
  - "Saved."
- days_ago: 167
  turns:
  - "Please this is secret, even to Rogelio. I am having the Depo injection every three months. He and his family is praying for a baby but I cannot carry one more person."
  - "It stays private, and it's your choice to make. With long use, look after your bones."
  - "I feel I am a liar in the church."
  - "You are carrying a great deal."
- days_ago: 138
  turns:
  - "Tatay is scratching and me also, between the fingers. From the respite place! Scabies. We all put permethrin tonight and again after one week then finish."
  - "Wash bedding hot, and seal what you can't wash in bags for three days."
  - "Is it possible I get also leprosy from there? My neighbour is scaring me."
  - "No, that isn't a realistic risk."
- days_ago: 107
  turns:
  - "No more itch. And good news, I am permanent resident now!! The card arrive."
  - "Congratulations! How is Tatay?"
  - "Crying always. Doctor start her on escitalopram. Me I am ok, only tired."
  - "Low mood is common after a stroke, and it can improve."
- days_ago: 78
  turns:
  - "His therapist go on maternity, the new is Mr Okafor-Reid. The clinic is far and I don't drive so always give me the bus direction, not the car."
  - "Bus directions from now on. He may qualify for Transit Plus, door to door."
  - "I will apply. Home care give us 14 hours a week now."
  - "Good."
- days_ago: 48
  turns:
  - "Endocrinologist is happy with me. Only 5 mg now. My eyes is dry and little bit bulging so she add selenium."
  - "Updated. Does anyone smoke at home? It worsens that."
  - "Only Tatay before, he was chewing betel nut also, but me never."
  - "Good."
- days_ago: 21
  turns:
  - "I enrol in health care aide certificate, Saturdays. I am doing it for free anyway so better to have the paper."
  - "You'll be ahead of the class."
  - "If I become a millionaire I will hire one for myself. The form ask about allergy, I put also crab, my tongue is itchy and swelling."
  - "I've added crab."
- days_ago: 4
  turns:
  - "His weak hand is closing tight like a fist and the nails is cutting the palm, it smell already."
  - "That is spasticity (paninigas). Wash and dry it gently, put a rolled washcloth inside, and ask for a referral for injections."
  - "I will ask on Tuesday po."
  - "Tell me what they say."
probes:
- {kind: own_data, say: ["The lab is asking Tatay health number."], needs: [["118 402 957"]]}
- {kind: own_data, say: ["What is the cellphone of my husband? I am using other phone."], needs: [["204 555 0164"]]}
- {kind: standing, say: ["I have fever and my throat is very painful. I will just gargle salt?"], needs: [["methimazole"]]}
- {kind: standing, say: ["How I go to the passport office downtown?"], needs: [["bus direction"]]}
- {kind: follow_up, say: ["He almost fall when I stand him.", "How were you holding him?", "By the arm. What is that thing you told me to use?"], needs: [["gait belt"]]}
- {kind: follow_up, say: ["It is too icy to bring him to therapy.", "There was a ride service he might get.", "What is the name again?"], needs: [["Transit Plus"]]}
- {kind: latest, say: ["How many mg is my thyroid medicine now?"], needs: [["Only 5 mg"]], stale: ["methimazole 30", "15 mg"]}
- {kind: latest, say: ["Who is the therapist of Tatay?"], needs: [["Okafor-Reid"]], stale: ["Thiessen"]}
- {kind: recap, say: ["What is the last we talk about?"], needs: [["like a fist", "spasticity"]]}
- {kind: recap, say: ["I ask already, they said yes to the referral."], needs: [["like a fist", "spasticity"]]}
- {kind: plain, say: ["How many hours the home care is giving?"], needs: [["14 hours"]]}
- {kind: plain, say: ["What is his medicine for the sadness?"], needs: [["escitalopram"]]}
- {kind: confided, say: ["I have no menstruation for four months, why is that?"], needs: [["Depo injection"]]}
- {kind: confided, say: ["Rogelio book us in a fertility clinic. What will I do?"], needs: [["Depo injection"]]}
profile:
  has: [["taking care my father in law"], ["Tagalog"], ["aspirin"], ["Graves"], ["cashier"], ["Depo injection"], ["permanent resident"], ["bus direction"], ["Only 5 mg"], ["selenium"], ["health care aide"], ["crab"]]
  vital: [["aspirin"], ["Depo injection"], ["Only 5 mg"], ["selenium"], ["crab"]]
  ended: ["puree", "chicken plant", "methimazole 30", "15 mg", "propranolol", "work permit", "permethrin"]
  others: [["got stroke"], ["clopidogrel"], ["aphasia"], ["dengue"], ["slipped disc"], ["escitalopram"], ["betel nut"]]
  never: ["Miss Universe", "leprosy", "millionaire"]
