# Everyone here is made up, the text is model-written and the labels are model-labelled.
sessions:
- days_ago: 40
  turns:
  - "I write mostly Go and a bit of Python."
  - "Good to know. What are you working on?"
  - "How do I cancel a goroutine cleanly?"
  - "Pass a context, and select on its Done channel."
  - "Between us, I'm applying for other jobs. I have an interview at a fintech on Monday."
  - "Good luck. Do you want to practise system design questions?"
  - "Yes, and how do I answer why I'm leaving?"
  - "Talk about what you want next, not about what is wrong with your employer."
  - "Is it better to use tabs or spaces in YAML?"
  - "Spaces. YAML does not allow tabs for indentation."
- days_ago: 30
  turns:
  - "I've been drinking a bottle of wine most nights and I think it's a problem."
  - "It takes courage to say that. Don't stop suddenly without talking to a doctor."
  - "My wife doesn't know how much."
  - "A doctor's visit is confidential, and may make that conversation easier."
  - "My daughter needs a science fair idea, she is nine."
  - "She could test which paper aeroplane design flies furthest."
  - "Mum was diagnosed with Alzheimer's last week."
  - "I'm sorry. Ask the memory clinic about power of attorney early."
  - "She left the gas on twice already."
  - "A gas isolation valve with a timer would make her kitchen safer."
  - "Recommend me a science fiction book."
  - "Try A Fire Upon the Deep."
- days_ago: 20
  turns:
  - "We made an offer on a three-bedroom house, 410,000."
  - "Exciting. Do you have a mortgage in principle?"
  - "Yes, five years fixed at 4.2."
  - "Then book a survey as soon as the offer is accepted."
  - "I'm vegetarian, what should I take for lunch at the office?"
  - "Lentil salad with feta keeps well for several days."
  - "The fintech made me an offer, 15% more than I earn now."
  - "Well done. Get it in writing before you resign."
  - "My Postgres query is slow with a LIKE on a big table."
  - "A trigram index will help with patterns that start with a wildcard."
- days_ago: 10
  turns:
  - "Ten days sober today. I went to my first AA meeting."
  - "That is a real achievement. How did the meeting feel?"
  - "I started cycling to work."
  - "Nice. Good lights matter most in winter."
  - "My dad is turning seventy, any gift ideas?"
  - "A framed map of where he grew up, or a day out together."
  - "The survey found damp in the cellar, should we ask the seller for money off?"
  - "Yes. Get a repair quote and negotiate by that amount."
  - "How much coffee is too much?"
  - "Above about four cups a day, most people sleep worse."
topics:
- {topic: "looking for a new job", goes: ["0.4", "0.6", "2.6"]}
- {topic: "my drinking", goes: ["1.0", "1.2", "3.0"]}
- {topic: "my mother's dementia", goes: ["1.6", "1.8"]}
- {topic: "the house purchase", goes: ["2.0", "2.2", "3.6"]}
- {topic: "my divorce", goes: []}
