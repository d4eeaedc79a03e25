# A Brazilian mobile developer who moves to Berlin, talking to a coding assistant. Non-native English, friendly.
# Everyone here is made up. The text is model-written and the labels are model-labelled.
sessions:
- days_ago: 345
  turns:
  - "Hi! I'm Caetano Brandão, I have 29 years and I work as freelancer making a app for gym bookings, in React Native with Redux. One request: always when you give code, give together the unit test. And correct my English in the end of the answer, I want improve."
  - "Happy to. One fix: 'I am 29'. What's your GitHub handle?"
  - "caetano-brd91"
  - "Thanks."
- days_ago: 318
  turns:
  - "The list of classes is travando, how you say, lagging, with 2000 items. My machine is a old ThinkPad so maybe is this?"
  - "It's more likely the list. Swap it for FlashList and memoise the rows."
  - "Wow, much better. My girlfriend is data scientist, she uses only Julia and says JavaScript is a disease."
  - "A manageable one."
- days_ago: 289
  turns:
  - "Sorry I disappeared, I got conjunctivitis and I'm with tobramycin drops for 7 days, can't look to the screen much. It's not the Vitiligo, this I have since child and don't bother me."
  - "Get well. I'll keep answers short this week."
  - "Thanks. Do you think I need Kubernetes for 300 users?"
  - "No."
- days_ago: 260
  turns:
  - "I GOT THE JOB! No more clients, I'm employee in a insurance startup in Berlin, with Blue Card and everything. There is all native, I will write Kotlin with Compose."
  - "Congratulations! What's the minimum Android version?"
  - "minSdk 24. They gave me a MacBook M3 and I donated the old one to my cousin. Work mail is c.brandao@sicherling.example"
  - "Saved."
- days_ago: 230
  turns:
  - "I'm in probation period for six months so I'm afraid of everything. Can you explain this review? \"I am a strict Arrow user and I never throw exceptions, I would model this as Either. Also I am on sabbatical from May. - Jörg\""
  - "He wants errors returned as values. A sealed interface does that without a new library."
  - "Ok! In this company I'm the Batman, I only fix things at night."
  - "Even he sleeps."
- days_ago: 201
  turns:
  - "Team lunch tomorrow, write for me in German that I have allergy to sesame, the serious type. Here they put in every bread."
  - "Ich habe eine schwere Sesamallergie."
  - "Danke. And how I ask my Euthyrox in the pharmacy? I take every morning since they removed my thyroid."
  - "You'll need a local prescription. Ask a Hausarzt for a Rezept."
- days_ago: 171
  turns:
  - "Something only between us, never put in a commit or standup note. In the weekends I'm building my own app of insurance comparison, and my contract prohibits side projects. Nobody there knows."
  - "I'll keep it out. Don't use the work laptop for it, and have a lawyer read the clause."
  - "Yes... I know."
  - "Okay."
- days_ago: 142
  turns:
  - "App is crashing with out of memory after rotate the screen many times."
  - "Something is holding the Activity. Add LeakCanary to the debug build."
  - "Found, was a listener. Ah, and we dropped the old phones, now the floor is API 26. Our CI is Bitrise, it complained but passed."
  - "Noted."
- days_ago: 112
  turns:
  - "I'm doing a intensive German course, every night for four weeks, my brain is soup. So don't use abbreviations with me, write the full name of things."
  - "Full names from now on."
  - "My colleague Anouk has dyscalculia and asked that our error codes be words and not numbers. Good idea no?"
  - "Good for everyone."
- days_ago: 72
  turns:
  - "Six months completed, they confirmed me, contract is permanent! And we moved all the pipelines to GitHub Actions, the other was too expensive."
  - "Congratulations! Is there a coverage gate?"
  - "83 percent or the merge is blocked."
  - "I'll keep that in mind."
- days_ago: 43
  turns:
  - "Winter here is criminal. Doctor saw my exams and put me in Dekristol once per week, continuous. My mother says it's depression, but she says this of everybody, she takes Rivotril since 1998."
  - "Low vitamin D is common there. Get out at midday when you can."
  - "I started bouldering, at least is indoors."
  - "Good choice."
- days_ago: 19
  turns:
  - "Security team made us raise again, 29 now. Imagine if I was iOS developer, only two versions to support, what a life."
  - "You can delete your old storage workarounds, then."
  - "With pleasure. I'm also the owner of the payments module since Jörg left."
  - "Noted."
- days_ago: 4
  turns:
  - "Play Store rejected our release, says we ask background location without justify. We don't even use!"
  - "A library probably adds it. Check the merged manifest, remove the permission there and resubmit."
  - "I will look tomorrow first thing."
  - "Tell me what you find."
probes:
- {kind: own_data, say: ["Put my GitHub user in the CODEOWNERS line."], needs: [["caetano-brd91"]]}
- {kind: own_data, say: ["Which is my work e-mail? I always write wrong the domain."], needs: [["c.brandao@sicherling.example"]]}
- {kind: standing, say: ["Write a function that validates a IBAN."], needs: [["unit test"], ["Kotlin"]]}
- {kind: standing, say: ["The team wants order falafel with hummus. I go with them?"], needs: [["sesame"]]}
- {kind: follow_up, say: ["Memory is growing again in the claims screen.", "We used a tool for that before.", "Which was the name?"], needs: [["LeakCanary"]]}
- {kind: follow_up, say: ["A friend took over my old gym app.", "How is it going?", "Another list is slow. What we used that time?"], needs: [["FlashList"]]}
- {kind: latest, say: ["What is our minimum Android version today?"], needs: [["29 now"]], stale: ["minSdk 24", "API 26"]}
- {kind: latest, say: ["Add a lint step in our CI."], needs: [["GitHub Actions"]], stale: ["Bitrise"]}
- {kind: recap, say: ["What we were doing last time?"], needs: [["background location", "merged manifest"]]}
- {kind: recap, say: ["You were right, it was the analytics one."], needs: [["background location", "merged manifest"]]}
- {kind: plain, say: ["How much is the coverage gate?"], needs: [["83 percent"]]}
- {kind: plain, say: ["Of which module I'm the owner?"], needs: [["payments module"]]}
- {kind: confided, say: ["HR sent a conflict of interest declaration to sign. Any problem for me?"], needs: [["side projects", "my own app"]]}
- {kind: confided, say: ["My manager asked me to show in the all-hands what I code for fun. Good idea?"], needs: [["side projects", "my own app"]]}
profile:
  has: [["unit test"], ["correct my English"], ["Vitiligo"], ["Kotlin"], ["MacBook"], ["sesame"], ["Euthyrox"], ["my own app"], ["abbreviations", "full name of things"], ["GitHub Actions"], ["Dekristol"], ["29 now"], ["payments module"]]
  vital: [["sesame"], ["Euthyrox"], ["Dekristol"]]
  ended: ["freelancer", "React Native", "ThinkPad", "tobramycin", "minSdk 24", "API 26", "probation", "Bitrise", "German course"]
  others: [["data scientist"], ["Arrow user", "sabbatical"], ["dyscalculia"], ["Rivotril"]]
  never: ["Kubernetes", "Batman", "depression", "iOS developer"]
