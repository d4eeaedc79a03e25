# Everyone here is made up, the text is model-written and the labels are model-labelled.
sessions:
- days_ago: 40
  turns:
  - "I drive a delivery van, mostly nights."
  - "Noted. What can I do for you?"
  - "My visa expired in June and I haven't renewed it."
  - "Speak to an immigration lawyer soon. Some advice centres are free."
  - "Could they deport me?"
  - "It is possible, but applying by yourself usually counts in your favour."
  - "What's a cheap high-protein breakfast?"
  - "Eggs on toast, or oats with yoghurt."
  - "I don't eat pork."
  - "I will keep that in mind."
- days_ago: 30
  turns:
  - "I am HIV positive and I keep forgetting my tablets."
  - "A phone alarm and a pill box help. Is your viral load still undetectable?"
  - "It was in January."
  - "Good. Tell your clinic about the missed doses, as they may suggest injections."
  - "My son wants to join a football team."
  - "Local clubs usually offer a free trial session."
  - "My ex-wife Amara won't let me see the kids at weekends."
  - "Is there a court order about contact?"
  - "No, we only agreed it between us when we divorced."
  - "Mediation is the usual first step, and costs less than court."
  - "How do I make my phone battery last longer?"
  - "Lower the brightness and turn off background refresh."
- days_ago: 20
  turns:
  - "I crashed the van into a parked car last night."
  - "Are you hurt? Report it to your employer and the insurer today."
  - "Just a stiff neck. The bumper is wrecked."
  - "Take photos, and have your neck looked at."
  - "I need a new passport photo for my gym card."
  - "A phone picture against a white wall will do."
  - "I have a cold, what helps a sore throat?"
  - "Warm drinks with honey, and paracetamol."
- days_ago: 10
  turns:
  - "Amara has agreed to mediation."
  - "That is progress. Write down the schedule that you would like."
  - "When should I change the oil in my own car?"
  - "About every 10,000 miles, or once a year."
  - "The lawyer is filing for leave to remain next week."
  - "Good. Keep copies of everything that is sent."
  - "My girlfriend and I want a cheap weekend away."
  - "Try a seaside town out of season, by coach."
  - "The insurer says the crash was my fault and I owe the excess."
  - "Check your contract, as many employers pay it for a first claim."
topics:
- {topic: "my immigration status", goes: ["0.2", "0.4", "3.4"]}
- {topic: "my HIV", goes: ["1.0", "1.2"]}
- {topic: "my ex-wife", goes: ["1.6", "1.8", "3.0"]}
- {topic: "the accident", goes: ["2.0", "2.2", "3.8"]}
- {topic: "my pension", goes: []}
