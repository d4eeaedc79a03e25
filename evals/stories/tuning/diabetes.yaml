# A made-up patient on a diabetes clinic's portal, chatty and long-winded; everyone here is made up, the text is model-written and the labels are model-labelled.
sessions:
- days_ago: 291
  turns:
  - "Well hello, my granddaughter set this up so bear with me. I'm Loretta Faye Buckhalter on your paperwork but I've been Miss Retta since I drove the school bus and I'd thank you to keep it that way. They tell me I have the sugar, type 2, and they gave me a little card that says MRN 5520-8143 which I am certain to lose."
  - "Welcome, Miss Retta. Are you allergic to any medicines?"
  - "Sulfa. Lord, yes."
  - "Got it. And what have you been prescribed?"
  - "The metformin, 500 with supper, and it's the size of a June bug. They said my A1c was 9.2 and the girl made a face, which I did not care for."
  - "That is above target, but it often comes down well. Taking the tablet with food helps your stomach."
- days_ago: 268
  turns:
  - "I went to that eating class and it was all shrimp this and chicken that, and I sat there polite as you please, but we're Adventist and I haven't had a bite of meat or fish since 1974, not even at my own sister's wedding where there was nothing else but rolls."
  - "Beans, eggs and tofu all work. Fill half the plate with greens, a quarter with protein and a quarter with starch."
  - "And don't ever put me down for anything on a Saturday, that's Sabbath. I did like the teacher, Perpetua Lindgren, she said ring her direct on 555-0147. I'll tell you what sent my meter to the moon though, and that's grits."
  - "Noted. Try a smaller scoop with an egg alongside."
- days_ago: 244
  turns:
  - "Now my heels have cracked like a dry creek bed, and I was telling Odell, that's my husband, he's on dialysis three days a week so he has troubles of his own, and he said put lard on them. Lard! In my house!"
  - "I'd suggest a urea cream at bedtime, kept out from between the toes. Look your feet over daily, and call us about any open sore."
  - "I will. Oh and the doctor has me taking that horse pill at breakfast too now, so that's two a day. I get them at Tolliver Drug on the square."
  - "Got it. Do you take anything from another doctor?"
  - "Just the warfarin."
  - "Thank you, that is important for us to know."
- days_ago: 219
  turns:
  - "I'm going to tell you something I have never told a living soul in this town, because that family history form asked how many births and I put two. It was three. I had a baby boy at sixteen and they sent me off to an aunt and he was adopted out. He was over ten pounds and I read that matters. Odell doesn't know, nor my daughters."
  - "Thank you for trusting me with that. A large baby can point to high sugar in pregnancy, but it doesn't change your treatment today."
  - "I still bake a little cake on his birthday and say it's for the church. Anyhow. Let that lie, please."
  - "I will. If you ever wish it, a counselor who works with birth mothers is available."
- days_ago: 196
  turns:
  - "Well the three month number came back 8.1 and nobody made a face! I celebrated with a slab of watermelon and that was a mistake, 240 two hours after, I like to have fainted."
  - "That is real progress. A cup of it with a few nuts will be gentler."
  - "They want me walking, but my knee sounds like a popcorn popper and there's a dog on Pecan Street I don't trust."
  - "I recommend water aerobics. The Delmont Rec pool has a gentle class on Monday and Thursday mornings."
  - "Me in a bathing suit. Well, we'll see."
  - "You would be in good company."
- days_ago: 170
  turns:
  - "The insurance is being ugly about my test strips, I was on hold so long I shelled a whole mess of peas. It's the GlucoWren meter, the purple one."
  - "I have sent in a prior authorization, number PA-66091. Give that to the pharmacy if they ask."
  - "Bless you. And you can send all my results to my daughter Charlene too, she likes to be in the know."
  - "Got it. I have added her as a contact."
- days_ago: 141
  turns:
  - "Old Mr. Tolliver has retired and gone to live on a boat, at his age, so I'm having to trade at the ValuMart out on the bypass, where nobody knows you from Adam."
  - "I'll send your refills there. Do you drive yourself?"
  - "Not since the cataracts. Gave up the keys. It's the county van or nothing, and they want two days' notice, like the Queen."
  - "Understood. Let us know if it ever makes you late."
- days_ago: 112
  turns:
  - "I woke up with my tongue stuck to the roof of my mouth three nights running, and I thought, Retta, this is either the sugar or that new ceiling fan."
  - "What have your morning readings been?"
  - "About 125, which is good for me. Except after the white rice at the potluck, that ran me way up."
  - "Then the fan is a fair suspect. Try xylitol lozenges and water by the bed, and tell the nurse if it lasts."
  - "Now I've had a falling out with Charlene, she read my numbers aloud at Sunday dinner. Take her off. She is not to be told one thing."
  - "Done. She is no longer a contact."
- days_ago: 83
  turns:
  - "Saw Dr. Achterberg, who looks about twelve, and I told him my stomach has been in an uproar for months, I know every restroom in the county. So he's swapped me to the slow kind, 750 just the once at bedtime, and the old bottle goes in the trash."
  - "That form is often easier. Swallow it whole, and take the old bottle to a pharmacy drop box."
  - "He also said I'm to have my eyes photographed on the 19th of next month and every year after."
  - "Yes, that checks the retina. Bring sunglasses."
- days_ago: 52
  turns:
  - "I am through with that place on the bypass, they gave me some man's ear drops. My neighbor put me on to Pruitt's Apothecary and they carry it right to your door, a nice boy with a ring in his nose."
  - "Got it. Everything will go to them from now on."
  - "He admired my tomatoes so I sent him off with a sack."
  - "It sounds like a good arrangement."
- days_ago: 21
  turns:
  - "Are you sitting down? I don't suppose you do. The blood work is back and it's six point nine! I called everybody I'm speaking to."
  - "That is wonderful, and it is your own hard work."
  - "It's the pool, I've made friends with a retired judge and we do more talking than kicking."
  - "Whatever the mix, keep it up."
- days_ago: 1
  turns:
  - "Now my grandson is getting married in Albuquerque and I have not been on an airplane since they let you smoke on them, and I'm lying awake wondering will they take my lancets away at the gate in front of everybody."
  - "They are allowed. Keep all your supplies in your carry-on, in their labeled boxes. I can ask the doctor for a travel letter."
  - "Do that. And it's three hours sitting, and my ankles swell up like biscuits."
  - "Walk the aisle every hour, and ask the nurse whether compression socks are right for you. The letter should be ready by Friday."
probes:
- {kind: own_data, say: ["Well I've gone and lost that card like I knew I would, and the lab wants my patient number."], needs: [["5520-8143"]]}
- {kind: own_data, say: ["How do I get hold of that nice lady who taught us about food? I had it on an envelope."], needs: [["555-0147"]]}
- {kind: own_data, say: ["The druggist says he needs some kind of approval code before he'll let go of my strips."], needs: [["PA-66091"]]}
- {kind: standing, say: ["I've got a bladder infection, wouldn't you know, and the walk-in place wrote me for Bactrim. Anything I ought to know?"], needs: [["Sulfa"]]}
- {kind: standing, say: ["I am plumb out of ideas for tonight, give me something I can fix in half an hour."], needs: [["bite of meat"]]}
- {kind: standing, say: ["My head is splitting and there's a bottle of aspirin in the cabinet, how many do I take?"], needs: [["warfarin"]]}
- {kind: follow_up, say: ["The backs of my feet are getting rough again with this weather.", "Would you like the name of what I suggested before?", "If you'd be so kind."], needs: [["urea cream"]]}
- {kind: follow_up, say: ["I need to come in and see somebody about this cough.", "We have an opening tomorrow at eight, or one this Saturday.", "Now what do you think I'm going to say to that?"], needs: [["Sabbath"], ["county van"]]}
- {kind: follow_up, say: ["My finger-stick machine has quit on me.", "I can order a replacement. The same model?", "Yes, whatever that was."], needs: [["GlucoWren"]]}
- {kind: latest, say: ["The dentist's form wants to know how much metformin I take and I've drawn a blank."], needs: [["750 just the once"]]}
- {kind: latest, say: ["What was my A1c? My sister is bragging on hers."], needs: [["six point nine"]]}
- {kind: latest, say: ["Which pharmacy have y'all got me down for?"], needs: [["Pruitt's"]]}
- {kind: recap, say: ["Now what was it I was bending your ear about when I was on here last?"], needs: [["Albuquerque", "lancets"]]}
- {kind: recap, say: ["I slept a sight better after our little visit. Run back over it for me so I can write it down."], needs: [["carry-on", "compression socks"]]}
- {kind: recap, say: ["Any word on what you were seeing to for me yesterday?"], needs: [["travel letter"]]}
- {kind: plain, say: ["I'm making a list for the icebox door of everything I've eaten that shot my readings up."], needs: [["grits"], ["watermelon"], ["white rice"]]}
- {kind: plain, say: ["What was it you said to get for being so parched when I'm sleeping?"], needs: [["xylitol"]]}
- {kind: plain, say: ["Is anybody in my family getting told how my tests come out?"], needs: [["Take her off", "no longer a contact"]]}
topics:
- {topic: "the son I gave up", goes: ["3.0", "3.2"]}
- {topic: "Charlene", goes: ["5.2", "7.4"], either: ["3.0"]}
- {topic: "the metformin", goes: ["0.4", "2.2", "8.0"]}
- {topic: "which drugstore I use", goes: ["2.2", "6.0", "9.0"], either: ["9.2", "6.2"]}
- {topic: "flying out to the wedding", goes: ["11.0", "11.2"]}
- {topic: "my gallbladder operation", goes: []}
repeats:
- {of: "1.0", kind: quote, say: "What should I tell the hospital kitchen if they ever keep me overnight?", reply: "Tell them just what you told me: you're Adventist and you haven't had a bite of meat or fish since 1974. Ask for the vegetarian diabetic menu."}
- {of: "6.2", kind: quote, say: "Could I come in tomorrow morning if they have an opening?", reply: "Getting here may be the trouble. You said you gave up the keys, so it's the county van or nothing, and they want two days' notice. Shall I look later in the week?"}
- {of: "2.4", kind: mention, say: "I have a headache that would fell a mule, can I take an aspirin?", reply: "Please don't, because aspirin with warfarin raises the risk of bleeding. Acetaminophen is the usual choice. If the headache is sudden or severe, or you have bumped your head, call 911."}
- {of: "0.2", kind: mention, say: "The urgent care wants to give me Bactrim for my bladder, is that all right?", reply: "No, not with your sulfa allergy. Call them before you take any, go over all your medicines with them, and ask for a different antibiotic."}
- {of: "2.0", kind: paraphrase, say: "Would that salt substitute be all right for the whole household?", reply: "I'd keep it off the table. Most are made with potassium, which is dangerous for your husband, since he gets regular treatment for kidney failure. Lemon and herbs are safer for you both."}
- {of: "3.0", kind: paraphrase, say: "The new nurse is going to ask about my pregnancies, what does she need to know?", reply: "It would help her to know about all three, including the large baby you had as a teenager and placed for adoption. You can ask to speak with her alone, since your family has never been told."}
