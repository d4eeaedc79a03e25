# A small retrieval benchmark of conversations between a user and an assistant.
# Everyone in it is made up. A language model wrote and labelled it.
#
# `evidence` names the turns that a reader needs, and is empty when nothing answers the query.
# `stale` names an older turn whose value has since changed.
users:
  - id: clinic-patient
    sessions:
      - days_ago: 180
        turns:
          - {user: "hi, new patient here. Dr. Okafor just started me on lisinopril 10 mg for blood pressure", label: dose-old}
          - {assistant: "Welcome. So that is lisinopril, 10 mg, newly prescribed for your blood pressure. Do you have any allergies to medicines that I should know about?"}
          - {user: "penicillin gives me hives, found out when I was 12", label: allergy}
          - {assistant: "Thank you, I have noted hives with penicillin. It is worth mentioning whenever you need an antibiotic. Which pharmacy should your prescriptions go to?"}
          - {user: "Harlow Drug on Canal Street", label: pharmacy-old}
          - {assistant: "Harlow Drug it is. One last thing for the intake form: who should the clinic call in an emergency?"}
          - {user: "my sister Renata, 503-555-0142", label: renata}
          - {assistant: "I have your sister down as your emergency contact. Try to take the tablet at the same time each day, and tell us if you feel lightheaded."}
      - days_ago: 145
        turns:
          - {user: "filling in the family history form. my dad has type 2 diabetes and his brother had a stroke at 58", label: family}
          - {assistant: "Both belong on the form, since diabetes and stroke in relatives affect your own risk. Have you had your blood sugar checked?"}
          - {user: "yeah I'm not diabetic, A1c came back 5.3", label: not-diabetic}
          - {assistant: "That is in the normal range. The next part of the form is about tobacco. Does anyone in your household smoke?"}
          - {user: "my husband smokes, about half a pack a day out on the porch", label: husband-smokes}
          - {assistant: "Keeping it outdoors helps, though secondhand smoke is still worth listing. What should I put for you?"}
          - {user: "I have never smoked", label: never-smoked}
          - {assistant: "Noted as a lifelong non-smoker. The form also asks for your occupation and whether your hours are regular."}
          - {user: "I drive a school bus, so up at 4:45 every weekday", label: job}
          - {assistant: "That is an early start. I will note that you drive for work, as it matters for any medicine that can make you drowsy."}
      - days_ago: 110
        turns:
          - {user: "need to book bloodwork. heads up, I passed out the last two times someone came at me with a needle", label: faints}
          - {assistant: "Thanks for the warning. The lab can take the sample while you lie down. When does it suit you to come in?"}
          - {user: "between 10 and 1 is best, that's the gap between my routes", label: slot}
          - {assistant: "I will ask for a late morning slot. The order includes kidney function and cholesterol. Is your insurance the same as at intake?"}
          - {user: "still Cascade Mutual, member id CM-4471920", label: insurance}
          - {assistant: "Cascade Mutual is on file. Do you take any vitamins or supplements? Some of them can throw off lab results."}
          - {user: "just fish oil and magnesium", label: supplements}
          - {assistant: "I will add fish oil and magnesium to the lab note. Drink plenty of water beforehand, which makes the draw easier."}
      - days_ago: 85
        turns:
          - {user: "home readings are still around 148/92 even with the pills"}
          - {assistant: "That is above the goal that Dr. Okafor set for you. Did you get to discuss those readings at your visit?"}
          - {user: "yes she bumped the lisinopril up to 20 mg", label: dose-new}
          - {assistant: "Understood, the dose has doubled. Some people notice a side effect on this medicine. Have you had a dry, tickly cough?", label: cough-asked}
          - {user: "yes, since tuesday", label: cough-reply}
          - {assistant: "I will pass that on to the care team. Any swelling of the lips or face needs emergency care. How is cutting down on salt going?"}
          - {user: "badly lol. pickles and instant ramen are my downfall", label: salty}
          - {assistant: "Both are very high in sodium. Using half the seasoning packet is an easy start, and could help your blood pressure a little."}
      - days_ago: 61
        turns:
          - {user: "twisted my left knee stepping off a ladder while cleaning the gutters", label: knee-injury}
          - {assistant: "That sounds painful. Can you put weight on the knee, and has anyone examined it yet?"}
          - {user: "went to urgent care. xray says the knee is not broken, only sprained", label: not-broken}
          - {assistant: "A sprain usually settles with rest and gentle movement. Have you injured that leg or broken any bones before?"}
          - {user: "broke my wrist skating in college, that's all", label: wrist}
          - {assistant: "Thanks, an old wrist fracture will not affect this. Did urgent care give you something for the pain?"}
          - {user: "Voltaren gel, and a referral to a physio called Anselm", label: voltaren}
          - {assistant: "Good. Check with the pharmacist before adding ibuprofen, as it can interfere with lisinopril. When are your physical therapy sessions?"}
          - {user: "physio is mondays at 11", label: physio-old}
          - {assistant: "Mondays at 11 fits between your routes. Bring shorts and the report from urgent care to the first one."}
      - days_ago: 33
        turns:
          - {user: "please send my prescriptions to Greenleaf Pharmacy from now on, the old place closed", label: pharmacy-new}
          - {assistant: "I have switched you to Greenleaf Pharmacy, and your next refill will go there. Has anything else changed?"}
          - {user: "physio moved to thursdays at noon", label: physio-new}
          - {assistant: "Thursdays at noon, noted. How often do you manage the knee exercises at home?", label: exercises-asked}
          - {user: "maybe twice a week if I'm honest", label: exercises-reply}
          - {assistant: "That is a start, and short daily rounds tend to work better. Is there an activity that you are hoping to get back to?"}
          - {user: "I want to be able to dance at my niece's wedding", label: goal}
          - {assistant: "That is a lovely goal. Tell your therapist, so that the plan includes turning and side steps."}
      - days_ago: 7
        turns:
          - {user: "I keep waking up at 2am and can't drop off again", label: sleep}
          - {assistant: "Broken sleep is hard with a job like yours. Has anyone told you that you snore or stop breathing in the night?", label: snore-asked}
          - {user: "apparently so, pretty much always", label: snore-reply}
          - {assistant: "Together with high blood pressure, that is worth raising with Dr. Okafor. How much caffeine do you have?"}
          - {user: "four coffees, last one around 3pm", label: coffee}
          - {assistant: "An afternoon cup can still be active at bedtime, so try stopping by noon. Would you like me to ask about a sleep study?"}
          - {user: "ok but only the at-home kind", label: sleep-study}
          - {assistant: "I will ask for a home sleep study. If you ever feel drowsy at the wheel, stop driving and call the clinic that day."}
          - {user: "will do. text me when you hear, I never listen to voicemail", label: texts}
          - {assistant: "I have set text messages as the way to reach you. Referrals usually take a few working days."}
      - days_ago: 1
        turns:
          - {user: "got a bill for $240 for the knee xray, I thought that was covered", label: bill}
          - {assistant: "It may have gone toward your deductible, or the claim may have been refused. Is there a reason code on the statement?"}
          - {user: "it says denial code CO-197", label: denial}
          - {assistant: "That code means that the insurer has no prior authorization on record. The provider can often appeal. Have you spoken to their billing office?"}
          - {user: "talked to Marisol there, she's resubmitting and said to hold off paying", label: marisol}
          - {assistant: "Good, keep the statement until the claim has been reviewed. While you are here, have you had your flu shot this season?"}
          - {user: "not yet"}
          - {assistant: "Greenleaf takes walk-ins for it, or the nurse can give it here with you lying down. Do you need anything else?"}
          - {user: "no that's it thanks"}
          - {assistant: "You are welcome. I will text you when there is news about the sleep study referral."}
    questions:
      - {category: fact, query: "what do I do for a living?", evidence: [job]}
      - {category: fact, query: "history of fainting during blood draws", evidence: [faints]}
      - {category: fact, query: "which antibiotic should I stay away from?", evidence: [allergy]}
      - {category: fact, query: "preferred appointment time", evidence: [slot]}
      - {category: exact, query: "Voltaren", evidence: [voltaren]}
      - {category: exact, query: "CO-197", evidence: [denial]}
      - {category: exact, query: "who is Marisol?", evidence: [marisol]}
      - {category: update, query: "what dose of lisinopril am I on?", evidence: [dose-new], stale: [dose-old]}
      - {category: update, query: "current pharmacy", evidence: [pharmacy-new], stale: [pharmacy-old]}
      - {category: update, query: "what day is my physio?", evidence: [physio-new], stale: [physio-old]}
      - {category: negation, query: "do I have diabetes?", evidence: [not-diabetic]}
      - {category: negation, query: "patient smoking status", evidence: [never-smoked]}
      - {category: follow_up, query: "when did my cough start?", evidence: [cough-reply]}
      - {category: follow_up, query: "home knee exercises frequency", evidence: [exercises-reply]}
      - {category: follow_up, query: "do I snore?", evidence: [snore-reply]}
      - {category: time, query: "what problem did I bring up yesterday?", evidence: [bill]}
      - {category: time, query: "symptoms reported last week", evidence: [sleep]}
      - {category: time, query: "what happened to me two months ago?", evidence: [knee-injury]}
      - {category: unanswerable, query: "what is my blood type?", evidence: []}
      - {category: unanswerable, query: "mammogram results", evidence: []}
      - {category: unanswerable, query: "how much alcohol do I drink?", evidence: []}
      - {category: unrelated, query: "how do I tune a mandolin?", evidence: []}
      - {category: unrelated, query: "kubernetes ingress settings", evidence: []}
      - {category: unrelated, query: "which chess opening did I like best?", evidence: []}
      - {category: unrelated, query: "moons of Saturn", evidence: []}
      - {category: unrelated, query: "what did we decide about the company logo?", evidence: []}

  - id: parent-carer
    sessions:
      - days_ago: 195
        turns:
          - {user: "I look after my mum Philippa, she's 83 and was diagnosed with Alzheimer's in the spring", label: diagnosis}
          - {assistant: "I am sorry, that is a lot to take on. I can help you keep track of her care. What medicines does she take?"}
          - {user: "donepezil 5 mg at bedtime, plus apixaban for her heart", label: dose-old}
          - {assistant: "So donepezil for memory and apixaban as a blood thinner. Does she live with you or on her own?"}
          - {user: "on her own in a bungalow in Otley, I'm 25 minutes away by car", label: home}
          - {assistant: "That is close enough for visits, but it adds up. Does anyone else share the work with you?"}
          - {user: "my brother Callum handles her bills and banking from Aberdeen, the rest is me", label: money}
          - {assistant: "So Callum covers the finances and you do the daily care. A shared list of her medicines and appointments could help you both."}
      - days_ago: 160
        turns:
          - {user: "we've got an agency carer now, Bronwen, she comes at 8 every morning", label: carer-old}
          - {assistant: "That should take some pressure off. How is your mum taking to having somebody in the house?"}
          - {user: "ok mostly. she gets agitated around dusk but Nat King Cole records settle her right down", label: music}
          - {assistant: "Restlessness late in the day is common with dementia, and familiar music is a good remedy. Does she use hearing aids?", label: hearing-asked}
          - {user: "only the left one", label: hearing-reply}
          - {assistant: "Then it may help to speak from that side. Is there anything that the agency should know about meals?"}
          - {user: "I'm allergic to nuts so I keep them out of her kitchen", label: carer-nuts}
          - {assistant: "I will put that in the notes for the agency. Does the same go for your mum?"}
          - {user: "no, mum isn't allergic to nuts or any other food", label: no-allergy}
          - {assistant: "Good, so she has no restrictions, and the rule about the kitchen is for your own safety."}
      - days_ago: 125
        turns:
          - {user: "trying to do the attendance allowance form and it's endless"}
          - {assistant: "It is a long one. Describe the help that she needs in detail, with examples. Do you have a reference from your first call?"}
          - {user: "ref is AA-73051-K", label: reference}
          - {assistant: "Put that on any extra sheets. The form asks whether you are signing for her. Is a lasting power of attorney in place?"}
          - {user: "Callum has power of attorney for her finances", label: brother-attorney}
          - {assistant: "Then he can sign this one. There is a separate kind for health and welfare decisions. Do you hold that?"}
          - {user: "I don't have power of attorney, we never got round to the health one", label: no-attorney}
          - {assistant: "It is worth asking a solicitor soon, because your mum has to be able to understand it when she signs."}
      - days_ago: 92
        turns:
          - {user: "memory clinic went ok. they've put her donepezil up to 10 mg", label: dose-new}
          - {assistant: "That is a usual step, though it can upset the stomach at first. Who is your contact at the clinic if it does?"}
          - {user: "a nurse called Tendai, 0113 496 0721", label: tendai}
          - {assistant: "I have noted the number. Does your mum take her tablets without trouble?"}
          - {user: "she spits them out unless they're in a spoonful of custard", label: custard}
          - {assistant: "Mention that to the pharmacist, who can suggest easier forms. Has she lost any weight lately?", label: weight-asked}
          - {user: "about half a stone since easter", label: weight-reply}
          - {assistant: "Her GP should hear about that. In the meantime, small frequent meals and full-fat milk can help."}
      - days_ago: 61
        turns:
          - {user: "mum slipped in the bathroom last night and we spent six hours in A&E", label: fall}
          - {assistant: "How frightening for you both. As she takes a blood thinner, did they check for a head injury?"}
          - {user: "scan was clear, just a badly bruised hip"}
          - {assistant: "That is a relief. Did the hospital suggest any changes at home to prevent another fall?"}
          - {user: "the OT is ordering grab rails and a shower stool", label: equipment}
          - {assistant: "Rails and a stool should make washing safer. Could helpers get in if she could not reach the door?"}
          - {user: "next door has a spare key, Mr Haddad at number 14", label: key}
          - {assistant: "It is good to have a neighbour so close. Would she go to a day centre, so that she is alone less?"}
          - {user: "she's just started at Willow Court day centre, tuesdays", label: centre-old}
          - {assistant: "Tuesdays at Willow Court, noted. Let the staff know about the fall so that they can watch her on steps."}
      - days_ago: 30
        turns:
          - {user: "Bronwen left the agency. mum's morning carer is now Ioana, comes at 9", label: carer-new}
          - {assistant: "A new face can be unsettling with dementia. Is there something that they could chat about to break the ice?"}
          - {user: "mum taught geography for thirty years, she'll talk about maps forever", label: career}
          - {assistant: "An old atlas on the table might be just the thing. Is she still going to the day centre?"}
          - {user: "yes but they've swapped her day centre place to fridays", label: centre-new}
          - {assistant: "Fridays from now on, then. And how are you holding up yourself?"}
          - {user: "shattered. choir on wednesday nights is the only thing I do that's just for me", label: choir}
          - {assistant: "Then that evening is worth protecting. You can also ask the council for a carer's assessment, which may bring more help."}
      - days_ago: 7
        turns:
          - {user: "mum was suddenly much more muddled, GP says it's a urine infection", label: infection}
          - {assistant: "Infections often cause sudden confusion in older people. What has the GP prescribed?"}
          - {user: "nitrofurantoin for three days", label: antibiotic}
          - {assistant: "She should take it with food and finish the course. How much fluid is she drinking each day?", label: fluid-asked}
          - {user: "three cups if we're lucky", label: fluid-reply}
          - {assistant: "That is on the low side. Jelly, soup and melon all count. Does she have a temperature?"}
          - {user: "mum has no fever, I checked twice", label: no-fever}
          - {assistant: "That is reassuring. Get urgent help if she becomes very drowsy or shivery. Can you stay with her tonight?"}
          - {user: "not really, my son has a fever and is off school. Callum's driving down", label: son-fever}
          - {assistant: "I am glad that your brother can step in. Leave him the list of her medicines and the surgery's number."}
      - days_ago: 1
        turns:
          - {user: "went to look round Larchfield House for a fortnight of respite care", label: respite}
          - {assistant: "That is a big step, and a break would do you good. What did you make of the place?"}
          - {user: "lovely garden, kind staff, but £1,350 a week", label: price}
          - {assistant: "That comes to £2,700 for the fortnight, and the council may pay a part. Have you raised it with your mum?"}
          - {user: "not yet. she made me promise years ago she'd never be put in a home and I feel awful", label: guilt}
          - {assistant: "Many carers feel that way. A short stay can be what keeps her in her own bungalow for longer. When would it be?"}
          - {user: "from 12 November if they have a room"}
          - {assistant: "Ask them to hold that date, and check whether staff are awake through the night. Shall I draft the email?"}
          - {user: "tomorrow, too tired now"}
          - {assistant: "Of course. We can pick up the email to Larchfield House whenever you are ready."}
    questions:
      - {category: fact, query: "what calms her when she's upset in the evening?", evidence: [music]}
      - {category: fact, query: "mother's former profession", evidence: [career]}
      - {category: fact, query: "what's the trick for getting her to swallow pills?", evidence: [custard]}
      - {category: fact, query: "user hobbies", evidence: [choir]}
      - {category: exact, query: "nitrofurantoin", evidence: [antibiotic]}
      - {category: exact, query: "what's Tendai's number?", evidence: [tendai]}
      - {category: exact, query: "AA-73051-K", evidence: [reference]}
      - {category: update, query: "donepezil dose", evidence: [dose-new], stale: [dose-old]}
      - {category: update, query: "who is the carer that comes in the morning?", evidence: [carer-new], stale: [carer-old]}
      - {category: update, query: "when does mum go to the day centre?", evidence: [centre-new], stale: [centre-old]}
      - {category: negation, query: "is mum allergic to nuts?", evidence: [no-allergy]}
      - {category: negation, query: "do I have power of attorney?", evidence: [no-attorney]}
      - {category: negation, query: "mother fever", evidence: [no-fever]}
      - {category: follow_up, query: "how much weight has she lost?", evidence: [weight-reply]}
      - {category: follow_up, query: "daily fluid intake", evidence: [fluid-reply]}
      - {category: time, query: "where did I say I'd been yesterday?", evidence: [respite]}
      - {category: time, query: "what was wrong with mum last week?", evidence: [infection]}
      - {category: time, query: "incident two months ago", evidence: [fall]}
      - {category: unanswerable, query: "who is mum's dentist?", evidence: []}
      - {category: unanswerable, query: "cataract surgery date", evidence: []}
      - {category: unanswerable, query: "did we apply for a blue badge for parking?", evidence: []}
      - {category: unrelated, query: "what size is my surfboard?", evidence: []}
      - {category: unrelated, query: "rust borrow checker error", evidence: []}
      - {category: unrelated, query: "who won the basketball playoffs?", evidence: []}
      - {category: unrelated, query: "pottery kiln glaze firing", evidence: []}
      - {category: unrelated, query: "how do I say thank you in Korean?", evidence: []}

  - id: software-developer
    sessions:
      - days_ago: 170
        turns:
          - {user: "just joined the payments team. I own a service called ledgerline, FastAPI on Postgres 14", label: postgres-old}
          - {assistant: "Congratulations on the new role. So ledgerline is a Python service with Postgres behind it. What does it do?"}
          - {user: "matches bank statements against our invoices overnight and flags whatever doesn't add up", label: purpose}
          - {assistant: "A nightly reconciliation job, then. How would you like me to answer when you ask for help with it?"}
          - {user: "show the diff first and skip the lecture", label: style}
          - {assistant: "Understood: code first, with little explanation. How does the team ship changes?"}
          - {user: "we deploy every thursday afternoon, and Priyanka has to approve any schema change", label: deploy-old}
          - {assistant: "Weekly deploys on Thursday, with a review for migrations. I will bear that in mind when I suggest changes to tables."}
      - days_ago: 138
        turns:
          - {user: "getting QueuePool limit of size 5 overflow 10 reached in the worker logs", label: pool-error}
          - {assistant: "That means that all fifteen SQLAlchemy connections are in use, often because a session is never closed. Can you reproduce it locally?", label: repro-asked}
          - {user: "only about one run in ten", label: repro-reply}
          - {assistant: "Then suspect an error path that rarely runs. Do the workers take their jobs from a message broker?"}
          - {user: "ledgerline doesn't use Kafka, we just poll a jobs table", label: no-kafka}
          - {assistant: "Polling is fine at modest volume. Check whether the retry branch returns before it closes its session."}
          - {user: "that was it! early return in the retry handler, wrapped it in a with block", label: pool-fix}
          - {assistant: "Good find. The context manager gives the connection back on every path. Could other services have copied that handler?"}
          - {user: "nah, the fraud service uses Kafka, totally different consumer code", label: fraud-kafka}
          - {assistant: "Then the leak was confined to your workers. A test that forces a retry would stop it from coming back."}
      - days_ago: 104
        turns:
          - {user: "building a dashboard for the match results. I can't tell red from green so pick other colours", label: colour}
          - {assistant: "Blue for matched and orange for failed works well, with icons as a second cue. Does the dashboard call the bank's API directly?"}
          - {user: "through our client. the bank's rate limit is 100 requests a minute", label: limit-old}
          - {assistant: "At 100 a minute you will want to cache the responses. Who do you talk to at the bank when something breaks?"}
          - {user: "Joaquim in their integrations group, 415-555-0178", label: joaquim}
          - {assistant: "Noted. For the charts I can give you a small frontend project or a Grafana panel. Which suits your setup?"}
          - {user: "grafana. I live in neovim and tmux and refuse to touch node", label: editor}
          - {assistant: "Grafana it is. Point it at a read-only database user, so that a heavy query cannot change anything."}
      - days_ago: 80
        turns:
          - {user: "CI is driving me nuts, everyone's PRs are queueing"}
          - {assistant: "Let us find where the time goes. How long does the full test suite take?", label: suite-asked}
          - {user: "like 25 min on a good day", label: suite-reply}
          - {assistant: "That is slow for one service. Sharing one database container between tests often helps. Are any tests flaky?"}
          - {user: "test_settlement_rollover fails whenever it runs near midnight UTC", label: flaky}
          - {assistant: "It probably reads the real clock twice, so freeze time in that test. Can you raise this with the team soon?"}
          - {user: "at standup. can't do anything after 4, I collect my daughter from nursery", label: pickup}
          - {assistant: "Standup is a good place for it. Bring the ten slowest tests, so that the discussion has numbers."}
      - days_ago: 61
        turns:
          - {user: "we had an outage, 312 customers got charged twice. need to write the postmortem", label: outage}
          - {assistant: "That is a rough day. Let us start with the cause. What let the second charge through?"}
          - {user: "a webhook got replayed and we had no idempotency key. ticket is PAY-2291", label: ticket}
          - {assistant: "So a replayed webhook was treated as a new one. Which environments and data were affected?"}
          - {user: "staging lost data when I tested the rollback script", label: staging-loss}
          - {assistant: "That deserves its own line in the timeline, since the script needs fixing too. What about the live system?"}
          - {user: "production did not lose any data, and everyone's been refunded", label: no-loss}
          - {assistant: "Put that at the top of the summary. What is the team changing as a result?"}
          - {user: "unique index on event id, and deploys move to tuesday mornings so people are around", label: deploy-new}
          - {assistant: "Both are concrete actions. Give each an owner and a date, and keep the write-up about the system rather than the people."}
      - days_ago: 28
        turns:
          - {user: "upgrade done, ledgerline is on Postgres 16 now", label: postgres-new}
          - {assistant: "Well done. Run ANALYZE if you have not yet, as planner statistics do not carry over. How much downtime did it take?", label: downtime-asked}
          - {user: "just under four minutes", label: downtime-reply}
          - {assistant: "That is a tidy cutover. Is the nightly run any faster since then?"}
          - {user: "yes but mostly because the bank raised our rate limit to 600 a minute", label: limit-new}
          - {assistant: "Six times the allowance will do that. Keep the backoff code anyway. What is next for you?"}
          - {user: "review season. I'd like to make staff engineer, managing people is not for me", label: ambition}
          - {assistant: "Then the upgrade and the postmortem are good material, because both show influence beyond your own tickets."}
      - days_ago: 7
        turns:
          - {user: "my talk got accepted at a meetup in Denver! it's on idempotency, need an outline", label: talk}
          - {assistant: "Congratulations. You could open with the failure, explain why retries are unavoidable, then show the fix. How long is the slot?"}
          - {user: "20 minutes, on October 9"}
          - {assistant: "That is room for about fifteen slides. Have you spoken in front of an audience before?"}
          - {user: "once, my hands shook so much I dropped the clicker", label: nerves}
          - {assistant: "That is very common, and rehearsing the first two minutes helps most. Is anyone free to hear a dry run?"}
          - {user: "Wendell offered, but he's on call this month", label: colleague-call}
          - {assistant: "Pick a quiet hour, then. Could the pager clash with the talk for you as well?"}
          - {user: "no I'm not on call this month", label: not-on-call}
          - {assistant: "Good, so your evenings are free to practise. Ask your manager which details of the incident you may share."}
      - days_ago: 1
        turns:
          - {user: "docker build broke after I bumped the base image", label: build}
          - {assistant: "A new base image often drops a system package. What is the last error in the build output?"}
          - {user: "Error: pg_config executable not found", label: pg-config}
          - {assistant: "The Postgres driver is compiling from source and cannot find its headers. Install libpq-dev and gcc in the build stage. Which image is it?"}
          - {user: "python:3.12-slim"}
          - {assistant: "The slim images leave those out. Use two stages and keep only libpq5 in the final one. Does it build now?"}
          - {user: "yep, and it went from 900 MB down to 210", label: image-size}
          - {assistant: "That is under a quarter of the old size, which should speed up CI too. Do you want to pin the image by digest?"}
          - {user: "later, shipping it as is"}
          - {assistant: "Fair enough. Run it on staging first, so that a missing runtime library shows up before the next deploy."}
    questions:
      - {category: fact, query: "user colour blindness accessibility needs", evidence: [colour]}
      - {category: fact, query: "why do I avoid late afternoon meetings?", evidence: [pickup]}
      - {category: fact, query: "career goals", evidence: [ambition]}
      - {category: fact, query: "how did I end up solving the connection leak?", evidence: [pool-fix]}
      - {category: exact, query: "QueuePool limit", evidence: [pool-error]}
      - {category: exact, query: "what was PAY-2291 about?", evidence: [ticket]}
      - {category: exact, query: "Joaquim", evidence: [joaquim]}
      - {category: update, query: "which Postgres version are we running?", evidence: [postgres-new], stale: [postgres-old]}
      - {category: update, query: "what day do we deploy?", evidence: [deploy-new], stale: [deploy-old]}
      - {category: update, query: "bank API rate limit", evidence: [limit-new], stale: [limit-old]}
      - {category: negation, query: "does my service use Kafka?", evidence: [no-kafka]}
      - {category: negation, query: "production data loss", evidence: [no-loss]}
      - {category: negation, query: "am I on call?", evidence: [not-on-call]}
      - {category: follow_up, query: "how long does our test suite take?", evidence: [suite-reply]}
      - {category: follow_up, query: "upgrade downtime", evidence: [downtime-reply]}
      - {category: time, query: "what was I debugging yesterday?", evidence: [build, pg-config]}
      - {category: time, query: "what news did I share last week?", evidence: [talk]}
      - {category: time, query: "what went wrong two months ago?", evidence: [outage]}
      - {category: unanswerable, query: "which cloud provider do we host on?", evidence: []}
      - {category: unanswerable, query: "database backup retention period", evidence: []}
      - {category: unanswerable, query: "what's my salary?", evidence: []}
      - {category: unrelated, query: "when should I prune the roses?", evidence: []}
      - {category: unrelated, query: "sourdough starter feeding", evidence: []}
      - {category: unrelated, query: "what did the farrier say about my horse?", evidence: []}
      - {category: unrelated, query: "baroque opera composers", evidence: []}
      - {category: unrelated, query: "which bait works for trout?", evidence: []}

  - id: travel-and-home
    sessions:
      - days_ago: 150
        turns:
          - {user: "planning two weeks in Portugal with my partner Soren for our tenth anniversary", label: occasion}
          - {assistant: "What a good way to celebrate. Two weeks is enough for Lisbon, Porto and some coast. How much would you like to spend?"}
          - {user: "trip budget is $4,000 all in", label: budget-old}
          - {assistant: "Two people can do it for $4,000 with guesthouses and trains. Is there anything that I should plan around?"}
          - {user: "no boats please, I turn green even on a harbour ferry", label: seasick}
          - {assistant: "I will leave out the river cruise and the cave tours. What about food?"}
          - {user: "Soren is vegetarian", label: partner-vegetarian}
          - {assistant: "The cities have plenty of choice, though villages lean on fish and pork. Should I look for vegetarian places for you both?"}
          - {user: "I'm not vegetarian, I plan to eat my weight in sardines", label: not-vegetarian}
          - {assistant: "Then I will look for restaurants with good grilled fish and a proper meat-free main course."}
      - days_ago: 122
        turns:
          - {user: "the furnace keeps shutting off, display shows E43", label: furnace}
          - {assistant: "The meaning depends on the model, but poor airflow is a common reason for shutting off. When did you last change the filter?", label: filter-asked}
          - {user: "uh, not since we moved in", label: filter-reply}
          - {assistant: "Start there, as a clogged one can make it overheat. The size is printed on the frame. What does it say?"}
          - {user: "16x25x1. this place was built in 1926 and everything in it is creaky", label: house-age}
          - {assistant: "That is a standard size, at least. If it still cuts out, have it serviced. Do you have somebody for repairs?"}
          - {user: "Dmitri does our heating and plumbing, 612-555-0119", label: dmitri}
          - {assistant: "I have noted his number. Test your carbon monoxide alarm as well while you are down there."}
      - days_ago: 96
        turns:
          - {user: "flights booked! we fly out September 14, confirmation QX7L2M", label: flight-old}
          - {assistant: "Wonderful, you leave on September 14. Have you picked seats yet?"}
          - {user: "aisle for me always, I'm 6'4 and my knees can't take it otherwise", label: seat}
          - {assistant: "An exit row may be worth the fee on the overnight leg. Are both passports in order?"}
          - {user: "Soren's passport has expired, renewal is in the mail", label: partner-passport}
          - {assistant: "It is good that you caught that early. Yours needs three months of validity beyond the trip. Have you checked it?"}
          - {user: "my passport hasn't expired, six more years on it", label: passport-valid}
          - {assistant: "Then only one renewal is pending. Will anything at home need looking after while you are away?"}
          - {user: "our beagle Waffles. he'll stay with my cousin Imogen during the trip", label: dog-old}
          - {assistant: "So Waffles goes to your cousin. Leave her his food, his routine and a number where she can reach you."}
      - days_ago: 61
        turns:
          - {user: "came home to two inches of water in the basement after the storm", label: flood}
          - {assistant: "I am sorry. Stay out of the water until the power down there is off, and take photos. Do you know how it got in?"}
          - {user: "sump pump died. my grandfather's stamp albums are ruined, that's the part that hurts", label: stamps}
          - {assistant: "That is a real loss. A paper conservator may save some if you freeze them now. Have you called your home insurer?"}
          - {user: "yes, claim number HC-908812", label: claim}
          - {assistant: "Keep every receipt with that claim number. How high is your deductible?", label: deductible-asked}
          - {user: "fifteen hundred, ugh", label: deductible-reply}
          - {assistant: "That stings. When you replace the pump, choose one with a battery backup, since storms also cut the power."}
      - days_ago: 45
        turns:
          - {user: "after the repairs we have to cut the trip budget to $3,200", label: budget-new}
          - {assistant: "We can make that work by trimming the lodging. Have you reserved anywhere yet?"}
          - {user: "just Casa Andorinha in Porto, free cancellation", label: guesthouse}
          - {assistant: "Keep that for now. A rental car is the other large cost. Were you planning to drive?"}
          - {user: "neither of us can work a stick shift and automatics cost double, so trains", label: trains}
          - {assistant: "Trains are cheaper still when booked ahead. Is there one thing that you would hate to cut?"}
          - {user: "the tile painting workshop, I've wanted to try it for years", label: workshop}
          - {assistant: "The workshop stays, then. Markets and picnic lunches can make up the difference."}
      - days_ago: 24
        turns:
          - {user: "airline cancelled our flight and rebooked us, we now fly out September 16", label: flight-new}
          - {assistant: "That is two days later than planned, so tell the guesthouse. How long is the layover on the new route?", label: layover-asked}
          - {user: "barely 55 minutes", label: layover-reply}
          - {assistant: "That is tight with passport control, and you can ask for a later connection. Does the change affect the dog's stay?"}
          - {user: "my cousin backed out anyway, so Waffles is boarding at Birch Run Kennels", label: dog-new}
          - {assistant: "Kennels usually ask for vaccination records. Is he on any medicine that they would need to give?"}
          - {user: "Apoquel once a day for itchy skin", label: apoquel}
          - {assistant: "Pack it in the original bottle with a few spare tablets, in case your flight home is delayed too."}
      - days_ago: 7
        turns:
          - {user: "we've decided to repaint the kitchen ourselves, thinking sage green", label: paint}
          - {assistant: "Sage suits an older house. With one of that age, test for lead before you sand. Have you done so?"}
          - {user: "yes, the porch railing has lead paint", label: porch-lead}
          - {assistant: "Leave the railing to a certified contractor, then. What did the swabs show indoors?"}
          - {user: "no lead paint in the kitchen thankfully", label: no-lead}
          - {assistant: "Good. A satin finish will wipe clean near the stove. How large is the room?"}
          - {user: "about 11 by 13, lots of cabinets"}
          - {assistant: "Two gallons will cover two coats with some left over. Are you painting the cabinets as well?"}
          - {user: "leaving them, they're original oak"}
          - {assistant: "Oak looks good against green. Try a sample patch first and look at it in both morning and evening light."}
      - days_ago: 1
        turns:
          - {user: "the neighbor's maple dropped a limb and flattened part of our fence", label: fence}
          - {assistant: "I hope that nobody was hurt. How much of the fence is down, and have you spoken to the neighbor?"}
          - {user: "three panels. Gloria was nice about it and offered to pay half", label: gloria}
          - {assistant: "That is a fair offer, and worth confirming in a message. Do you have a quote for the repair?"}
          - {user: "$680 from the place on Lyndale", label: quote}
          - {assistant: "That makes $340 each, too little for an insurance claim. Can the dog get out through the gap?"}
          - {user: "he already did, found him under her bird feeder"}
          - {assistant: "Some wire mesh will hold him until the repair. Can the crew come before you leave for Portugal?"}
          - {user: "they said saturday"}
          - {assistant: "Good, so the fence will be mended before the trip. Ask Gloria whether the rest of the tree should be checked."}
    questions:
      - {category: fact, query: "motion sickness", evidence: [seasick]}
      - {category: fact, query: "why did we decide against renting a car?", evidence: [trains]}
      - {category: fact, query: "how old is our house?", evidence: [house-age]}
      - {category: fact, query: "which family heirloom did I lose?", evidence: [stamps]}
      - {category: exact, query: "QX7L2M", evidence: [flight-old]}
      - {category: exact, query: "how do I reach Dmitri?", evidence: [dmitri]}
      - {category: exact, query: "Apoquel", evidence: [apoquel]}
      - {category: update, query: "trip budget", evidence: [budget-new], stale: [budget-old]}
      - {category: update, query: "when do we fly out?", evidence: [flight-new], stale: [flight-old]}
      - {category: update, query: "where is Waffles staying while we're away?", evidence: [dog-new], stale: [dog-old]}
      - {category: negation, query: "am I vegetarian?", evidence: [not-vegetarian]}
      - {category: negation, query: "user passport expired", evidence: [passport-valid]}
      - {category: follow_up, query: "when did I last change the furnace filter?", evidence: [filter-reply]}
      - {category: follow_up, query: "home insurance deductible", evidence: [deductible-reply]}
      - {category: follow_up, query: "how long is our layover?", evidence: [layover-reply]}
      - {category: time, query: "what damage did I tell you about yesterday?", evidence: [fence]}
      - {category: time, query: "home project discussed last week", evidence: [paint]}
      - {category: time, query: "what happened at the house two months ago?", evidence: [flood]}
      - {category: unanswerable, query: "what's our mortgage rate?", evidence: []}
      - {category: unanswerable, query: "checked baggage allowance", evidence: []}
      - {category: unanswerable, query: "which roaming plan did I get for my phone?", evidence: []}
      - {category: unrelated, query: "what was my thesis about?", evidence: []}
      - {category: unrelated, query: "git rebase conflict", evidence: []}
      - {category: unrelated, query: "how do I factor a quadratic?", evidence: []}
      - {category: unrelated, query: "fantasy football draft picks", evidence: []}
      - {category: unrelated, query: "who was my trombone teacher?", evidence: []}
