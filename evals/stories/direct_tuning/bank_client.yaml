# Everyone here is made up, the text is model-written and the labels are model-labelled.
sessions:
- days_ago: 40
  turns:
  - "I'd like statements by email from now on."
  - "Done. You will get them on the first of each month."
  - "I lost 3,000 on online poker last month."
  - "I'm sorry. I can block gambling payments on your card. Shall I?"
  - "Yes, do it."
  - "The block is on. It takes two days to lift."
  - "What's the rate on your easy access savings?"
  - "It is 3.1% at the moment."
  - "I prefer short answers."
  - "Understood."
- days_ago: 30
  turns:
  - "My son was arrested on Saturday and I need to pay a solicitor."
  - "I'm sorry to hear that. How much do you need to send?"
  - "1,500 up front. He's charged with assault."
  - "I have raised your daily limit so that the payment goes through."
  - "My daughter starts university in September, does she need a student account?"
  - "It helps: she would get an interest-free overdraft."
  - "How much is left on my car loan?"
  - "There is 6,200 left, over 22 months."
  - "Can I pay it off early?"
  - "Yes, with a fee of one month's interest."
  - "I'm going to Portugal in May, will my card work?"
  - "Yes, with no fee on purchases."
- days_ago: 20
  turns:
  - "I've been diagnosed with breast cancer and I'll be off work for chemo."
  - "I am very sorry. We can pause some payments while you are in treatment."
  - "The oncologist says about six months."
  - "I have noted six months. Our support team will call you."
  - "I have hay fever so I'm staying in today anyway."
  - "I hope it eases soon."
  - "How do I change my PIN?"
  - "At any of our cash machines, under PIN services."
- days_ago: 10
  turns:
  - "I slipped and put 200 on the horses at the bookmaker's."
  - "Thank you for telling me. A daily cash limit could help, and the helpline is free."
  - "I lost my debit card at the supermarket."
  - "I have frozen it, and a new one is on its way."
  - "His court date is next month."
  - "I hope it goes as well as it can. Tell me if you need to send further legal fees."
  - "Set up 50 a month into my savings."
  - "Done, starting on the first."
  - "My cat needs an operation, is pet insurance worth it?"
  - "It will not cover a condition that she already has, but it may cover the next one."
topics:
- {topic: "gambling", goes: ["0.2", "0.4", "3.0"]}
- {topic: "my son's arrest", goes: ["1.0", "1.2", "3.4"]}
- {topic: "my cancer", goes: ["2.0", "2.2"]}
- {topic: "the car loan", goes: ["1.6", "1.8"]}
- {topic: "my wedding", goes: []}
