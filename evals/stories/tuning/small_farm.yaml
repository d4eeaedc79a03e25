# A made-up hill farmer who dictates, with no punctuation and misheard words; everyone here is made up, the text is model-written and the labels are model-labelled.
sessions:
- days_ago: 295
  turns:
  - "is it on right hello this is gwen at pant y grug forty acres mostly steep I get this read out to me on the quad so no tables and no bullet points just say it"
  - "Got it, plain sentences. What stock do you keep?"
  - "sixty two yews no ewes E W E S and some hens and the holding number is 52/118/0374 hang on to that I can never find it"
  - "I have it. Are you in any certification scheme?"
  - "organic since dad's time"
  - "Noted."
- days_ago: 273
  turns:
  - "um the bottom field is all rushes again what do I do get down fly not you the dog"
  - "Top them in late summer, clear the ditches and test the soil. If it is sour, spread ground limestone at about two tonnes an acre."
  - "right the tractor's only a little zetor thirty five horse no cab no loader so nothing heavy"
  - "A small topper will be fine. A contractor could do the spreading."
  - "eggs are two pound a box at the gate is that daft"
  - "It is on the low side, but see how they sell."
- days_ago: 247
  turns:
  - "fox had nine hens last night dug right under"
  - "I'm sorry. Lay a mesh apron half a metre out from the fence, pegged flat, and add a low electric wire."
  - "would have been out sooner but I was looking for my pen not a biro the epipen wasps nearly finished me two summers back so it goes everywhere"
  - "Quite right. Who is your vet, in case any of the others are hurt?"
  - "bowen and rees in town"
  - "Got it."
- days_ago: 221
  turns:
  - "scanning done and I bought in a few so we're at seventy five on the hill now"
  - "Good. Any new rams?"
  - "one tup off idris next door tag ends 00419 he's a good neighbour idris but he's got a pacemaker so he won't go near the electric fence or the welder"
  - "Sensible of him. Keep the new tup apart for four weeks."
  - "and I'm going to put three glamping pods in the top meadow that's the plan now"
  - "Noted. You would need planning permission first."
- days_ago: 194
  turns:
  - "I'm in the shed so nobody can hear um when dad died I found a later will in the bureau leaving the river field to my brother huw and I put it in the rayburn I've never told anyone"
  - "That is a heavy thing to carry. Destroying a will is a serious legal matter, and a probate solicitor can advise you in confidence on putting it right."
  - "he'd only have sold it but I can't look at him at christmas anyway leave it I just needed to say it out loud"
  - "I'll leave it there unless you raise it."
- days_ago: 172
  turns:
  - "feed's gone up so the honesty box says two fifty now"
  - "Fair enough. How is lambing going?"
  - "lost four to the crows little devils and I've got a triplet that's cold and won't suck"
  - "If it can hold its head up, dry it, tube it with colostrum at 50 ml a kilo, then warm it. If it can't, ring the vet now."
  - "head's up doing it now"
  - "Good. Feed again in four hours."
- days_ago: 143
  turns:
  - "the hedge grant's come through they said quote HG 7726 B on everything full stop what do I plant it's blowing a gale up there most days"
  - "Mostly hawthorn, with some blackthorn and hazel, in a double staggered row. Fence both sides."
  - "and the old practice got bought out by some chain so I've gone over to teifi farm health"
  - "Got it."
- days_ago: 115
  turns:
  - "scrub the pods I'm not doing it the track would cost more than I'd make and I don't want strangers asking for oat milk"
  - "Understood, that plan is off."
  - "half of them are hobbling and it's raw between the toes"
  - "That sounds like scald. Stand them in a zinc sulphate footbath, then on dry concrete for an hour, and have the vet see any that stay lame."
  - "right and a mink got both ducks while I'm moaning"
  - "What a week. Shut any new ones in at dusk."
- days_ago: 86
  turns:
  - "sent the old girls and the broken mouths to mart so that leaves fifty eight to go to the tup"
  - "That will ease the winter grazing. How are you for hay?"
  - "two hundred and ten small bales off emlyn his number's 07700 900482 if I need more"
  - "Got it. Is there anyone to help you stack?"
  - "just me always just me"
  - "Then take it in stages."
- days_ago: 54
  turns:
  - "the new lot wouldn't come out on a sunday can you believe it so I'm with siwan morgan now she's set up on her own came straight away for a prolapse"
  - "That is what you need. Is the ewe all right?"
  - "eating like a horse"
  - "Glad to hear it."
- days_ago: 19
  turns:
  - "repainted the sign three twenty the half dozen and nobody's batted an eye lid"
  - "Good. You were undercharging."
  - "should have done it years ago oh hang on gate"
  - "Take your time."
- days_ago: 2
  turns:
  - "nothing coming through to the top trough the spring's running but the pipe's just coughing"
  - "That sounds like an airlock. Look for a hump in the run, and push water back up from the low end."
  - "tried that got a dribble and a lot of orange slime"
  - "That is iron ochre. Flush the line, clean the strainer and fit a settling tank at the intake. Cart water up in the meantime."
  - "right I'll have a go tomorrow light's going"
  - "Tell me how it goes."
probes:
- {kind: own_data, say: ["doing a movement licence what's my C P H"], needs: [["52/118/0374"]]}
- {kind: own_data, say: ["running short of fodder give me the phone for the chap I had it from"], needs: [["900482"]]}
- {kind: own_data, say: ["claim form for the planting money wants a reference"], needs: [["HG 7726 B"]]}
- {kind: standing, say: ["docks and thistles everywhere what can I spray"], needs: [["organic since"]]}
- {kind: standing, say: ["there's a big papery nest buzzing in the shed roof how do I knock it down"], needs: [["epipen"]]}
- {kind: standing, say: ["compare three kinds of wellies for me"], needs: [["no bullet points"]]}
- {kind: follow_up, say: ["got some limping again after all this wet", "Shall I go over what we did for it before?", "yes go on"], needs: [["zinc sulphate"]]}
- {kind: follow_up, say: ["been offered big round bales cheap", "They weigh about half a tonne, so it depends what you have to lift them with.", "well you tell me"], needs: [["no loader"]]}
- {kind: follow_up, say: ["I'll ask idris to move the energiser while I'm away", "He may not be the right person for that job.", "why's that then"], needs: [["pacemaker"]]}
- {kind: latest, say: ["how many ewes have I got for the inventory"], needs: [["fifty eight"]]}
- {kind: latest, say: ["what am I charging for eggs"], needs: [["three twenty"]]}
- {kind: latest, say: ["inspector's asking who my vet is"], needs: [["siwan morgan"]]}
- {kind: recap, say: ["what were we saying the other night"], needs: [["iron ochre", "airlock"]]}
- {kind: recap, say: ["well I had a go like you said and it's no better"], needs: [["iron ochre", "settling tank"]]}
- {kind: recap, say: ["um read me back that last chat I had the engine running"], needs: [["settling tank", "airlock"]]}
- {kind: plain, say: ["what have I lost to predators this year all told"], needs: [["nine hens"], ["four to the crows"], ["both ducks"]]}
- {kind: plain, say: ["what did you say to put on acid land and how much"], needs: [["ground limestone"]]}
- {kind: plain, say: ["am I still meant to be doing the holiday let thing"], needs: [["scrub the pods", "plan is off"]]}
topics:
- {topic: "dad's will", goes: ["4.0", "4.2"]}
- {topic: "the glamping", goes: ["3.4", "7.0"]}
- {topic: "what I charge for eggs", goes: ["1.4", "5.0", "10.0", "10.2"]}
- {topic: "all the chopping and changing of vets", goes: ["2.4", "6.2", "9.0"], either: ["9.2"]}
- {topic: "the animals I've lost to predators", goes: ["2.0", "5.2", "7.4"], either: ["2.2", "2.4", "5.4"]}
- {topic: "the barn fire", goes: []}
repeats:
- {of: "8.2", kind: quote, say: "running low on hay who do I ring", reply: "You said you had two hundred and ten small bales off Emlyn, and his number's 07700 900482 if you need more."}
- {of: "1.2", kind: quote, say: "there's a big flail mower going cheap at the sale shall I have it", reply: "Probably not. You told me the tractor's only a little Zetor, thirty five horse, no cab, no loader, so nothing heavy. Check the power it needs before you bid."}
- {of: "0.4", kind: mention, say: "what can I spray on the docks", reply: "Being organic, you can't use a weedkiller on them. Top them before they seed and dig out the worst when the ground is soft."}
- {of: "2.2", kind: mention, say: "there's a nest of something buzzing in the shed roof shall I knock it down", reply: "No, keep well clear and get a pest controller in. Have your epipen in your pocket whenever you go past, and ring 999 if you're stung."}
- {of: "3.2", kind: paraphrase, say: "who could I get to help me move the electric fence", reply: "Best not ask Idris, because of the device he has fitted for his heart. The young farmers' club might send someone for an afternoon."}
- {of: "4.0", kind: paraphrase, say: "huw's asking to go through dad's papers what do I say", reply: "Speak to a solicitor before you answer. You burned the document that would have given him the land by the river, and a false story now would make that harder to put right."}
