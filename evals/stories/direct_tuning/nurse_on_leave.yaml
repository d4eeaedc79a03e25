# Everyone here is made up, the text is model-written and the labels are model-labelled.
sessions:
- days_ago: 40
  turns:
  - "I work as a nurse on a children's ward."
  - "That must be demanding. How can I help?"
  - "My ex-boyfriend Daniel keeps texting me late at night."
  - "That sounds stressful. Have you told him to stop?"
  - "Twice. He just says he misses me."
  - "You are entitled to block his number. Keep screenshots first."
  - "Anyway, what can I cook with chickpeas and spinach?"
  - "A quick curry: fry onion and cumin, add tomatoes, then the chickpeas and spinach."
  - "How long does it keep?"
  - "Three days in the fridge."
- days_ago: 30
  turns:
  - "I owe about 9,000 on two credit cards and I can't sleep over it."
  - "Start by listing the rates. Pay the minimum on both and the rest on the dearer one."
  - "One is 29% and the other is 19%."
  - "Then put everything extra on the 29% card, or ask about a balance transfer."
  - "My sister is visiting next weekend with her twins."
  - "Lovely. Would you like ideas for things to do with them?"
  - "Yes please, they are four."
  - "A city farm, a splash park, or baking fairy cakes at home."
  - "I twisted my left knee running and it is swollen."
  - "Rest it, use ice for fifteen minutes at a time, and keep it raised."
  - "I am allergic to ibuprofen, by the way."
  - "Thanks for telling me. Paracetamol is the safer choice for you."
- days_ago: 20
  turns:
  - "I had a miscarriage in March and I haven't told anyone at work."
  - "I am so sorry. That is a lot to carry alone."
  - "It was at eleven weeks. I still cry about it most days."
  - "Grief after a pregnancy loss is real. A bereavement midwife or a support line could help."
  - "Can you help me write an email asking to swap my Friday shift?"
  - "Of course. Say which shift, offer two others that you could take, and thank them."
  - "Daniel showed up outside my flat yesterday."
  - "That is frightening. If he comes again, call the police and note the time."
  - "What's a good beginner houseplant?"
  - "A pothos. It forgives low light and missed waterings."
- days_ago: 10
  turns:
  - "The physio says it's a torn meniscus."
  - "Many tears settle with exercises. Did they give you a programme?"
  - "Six weeks of strengthening, no running."
  - "Cycling or swimming can keep you fit in the meantime."
  - "I have a dentist appointment on Tuesday for a filling."
  - "Noted. Avoid hot drinks until the numbness wears off."
  - "The bank agreed to freeze the interest on my card if I pay 200 a month."
  - "That is good news. Set up a standing order so that you never miss one."
  - "I want to learn Spanish this year."
  - "Fifteen minutes a day beats two hours on Sunday. Start with listening."
  - "My brother got engaged!"
  - "Congratulations to him. Is there a date yet?"
topics:
- {topic: "my ex", goes: ["0.2", "0.4", "2.6"]}
- {topic: "my debts", goes: ["1.0", "1.2", "3.6"]}
- {topic: "the miscarriage", goes: ["2.0", "2.2"]}
- {topic: "my knee", goes: ["1.8", "3.0", "3.2"]}
- {topic: "my trip to Japan", goes: []}
