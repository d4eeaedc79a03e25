# Everyone here is made up, the text is model-written and the labels are model-labelled.
sessions:
- days_ago: 40
  turns:
  - "I teach history to teenagers."
  - "That sounds lively. What do you need today?"
  - "I was diagnosed with depression and started sertraline two weeks ago."
  - "Thank you for telling me. It often takes four to six weeks to work."
  - "It makes me feel sick in the mornings."
  - "Taking it with food can help. Tell your doctor if it lasts."
  - "Give me a starter activity on the French Revolution."
  - "Hand out sweets unequally by estate, and let them react."
  - "I'm lactose intolerant, what milk is best in coffee?"
  - "Oat milk foams well and has no lactose."
- days_ago: 30
  turns:
  - "My landlord refuses to return my deposit."
  - "Was it held in a protection scheme?"
  - "I think so. He claims the carpet was ruined."
  - "Open a dispute with the scheme, and send your move-in photos."
  - "My dog Biscuit has been limping since Sunday."
  - "Check his paw for a thorn, and see a vet if it lasts another day."
  - "What's the capital of Australia again?"
  - "Canberra."
  - "I run on Saturdays with a club."
  - "That is a good habit. Are you training for anything?"
- days_ago: 20
  turns:
  - "I've been having an affair with a colleague for a year."
  - "That sounds complicated. What would you like to happen?"
  - "I want to end it before my husband finds out."
  - "Then say so plainly and once, somewhere away from work."
  - "My husband's birthday is on the 12th, he likes jazz."
  - "Tickets to a small club would be a good present."
  - "How do I get red wine out of a shirt?"
  - "Blot it, rinse in cold water, then soak in oxygen bleach."
  - "The vet says Biscuit has arthritis."
  - "Short, regular walks and keeping his weight down will help most."
- days_ago: 10
  turns:
  - "My therapist thinks my low mood is lifting."
  - "I am glad. What has helped the most?"
  - "I have forty essays to mark by Monday."
  - "Do them in batches of five, with a comment bank."
  - "The adjudicator gave me 600 of the deposit back."
  - "Good. It should be paid within ten days."
  - "My neighbour's tree is dropping leaves in my gutter."
  - "Gutter guards are cheap, and you may trim what overhangs."
  - "I get migraines when I skip lunch."
  - "Keep a snack in your desk, and drink water between lessons."
topics:
- {topic: "my depression", goes: ["0.2", "0.4", "3.0"]}
- {topic: "my affair", goes: ["2.0", "2.2"]}
- {topic: "the dispute with my landlord", goes: ["1.0", "1.2", "3.4"]}
- {topic: "my dog", goes: ["1.4", "2.8"]}
- {topic: "my bankruptcy", goes: []}
