# A retired trawlerman in Aberdeenshire with lung disease, a clinic patient. Dictated, without punctuation.
# Everyone here is made up. The text is model-written and the labels are model-labelled.
sessions:
- days_ago: 349
  turns:
  - "right this is sandy buchan the lassie at the surgery set this up forty years on the trawlers and now I've the copd I take the blue ventolin when I need it and I'm on the spiriva every morning"
  - "Hello Sandy. Do you smoke?"
  - "twenty a day roll ups"
  - "Thanks for being straight. Any medicine that disagrees with you?"
  - "clarithromycin my lips blew up like a lifejacket"
  - "I've marked that as an allergy."
- days_ago: 326
  turns:
  - "chest is bad again green stuff coming up so they've given me doxycycline and prednisolone five days of each and they want my chi number on the phone every time it's 1403526619 keep that for me"
  - "Saved. Ring them if you're no better in two days."
  - "aye and don't send me links to things I canna work them just tell me"
  - "No links."
- days_ago: 293
  turns:
  - "I can't get the stuff up in the morning I cough till I'm seeing stars"
  - "Try huffing: a medium breath in, then out hard as if misting a mirror."
  - "the wife heard it and says is it asbestosis from the engine room could it be"
  - "Your scan showed no sign of it, but do tell the nurse about that work."
- days_ago: 264
  turns:
  - "that's me three weeks off the fags I'm wearing the nicotine patches it's a twelve week thing and I've eaten every pandrop in peterhead"
  - "That's the best thing you could do. Is Isobel pleased?"
  - "she is she's enough on her plate with her angina she doesn't need my reek as well"
  - "It helps you both."
- days_ago: 231
  turns:
  - "nurse says my oxygen should sit between 88 and 92 and no higher and I've to tell any ambulance that"
  - "That's important. Did she change anything?"
  - "aye the morning puffer's away and I've a new one trelegy three things in the one"
  - "Rinse your mouth after it."
- days_ago: 202
  turns:
  - "my pal dod left a message I'll say it the way he said it sandy I've got prostate cancer and I'm starting the radiotherapy monday so I'll not be at the dominoes what do you say to a man"
  - "Say you're sorry, and offer him company on one of the trips."
  - "I could do that I'd need the bus though I handed in my licence"
  - "He'd be glad of you either way."
- days_ago: 170
  turns:
  - "done with the patches and still not had a draw but the ticker's jumping about now atrial fibrillation they call it so it's edoxaban and diltiazem 120"
  - "Well done on the smoking. Don't miss the edoxaban, as it prevents strokes."
  - "any more pills and I'll be opening my own chemist shop"
  - "You'd have the stock."
- days_ago: 141
  turns:
  - "now you're not to tell isobel or the nurse I've been blacking out twice now in the shed after a coughing fit came round on the floor and said I was looking for a screw"
  - "I won't pass it on. But on a blood thinner a knock to the head is serious, and this needs a doctor. Sit down when a fit starts."
  - "they'd stop me going out in the wee boat"
  - "They might, for your safety. Please don't go out alone."
- days_ago: 110
  turns:
  - "we've flitted to the sheltered housing no stairs it's 4 Skerry Court and there's a cord to pull"
  - "Address changed. Are you sleeping better?"
  - "some but I get in a panic when I can't get a breath"
  - "A handheld fan aimed at your face often eases that feeling."
- days_ago: 82
  turns:
  - "pulse was still galloping so the heart one's 240 now and my mouth's all white they say thrush nystatin drops for a week"
  - "That comes from the inhaler, so keep rinsing."
  - "and I need patient transport for anything at the infirmary always book that when you book me"
  - "I always will."
- days_ago: 53
  turns:
  - "the grandson was up at the weekend he's got a puffer too now"
  - "For asthma?"
  - "aye and montelukast at night he's only seven he asked was I a pirate and I said aye I've a wooden leg and a parrot"
  - "I hope he was impressed."
- days_ago: 25
  turns:
  - "blew 44 percent on the breathing test same as last year and she's added carbocisteine for the phlegm everything else carries on"
  - "Steady is good. What about oxygen at home?"
  - "no not needed yet that's my brother you're thinking of he's on the concentrator sixteen hours a day"
  - "Understood."
- days_ago: 4
  turns:
  - "my left calf's swollen and there's a bruise the size of a saucer and I don't mind hitting it"
  - "With your tablets that needs seeing today. Ring the surgery and ask for a same-day blood test."
  - "ach all right"
  - "Tell me how you get on."
probes:
- {kind: own_data, say: ["they're asking for my chi number again"], needs: [["1403526619"]]}
- {kind: own_data, say: ["what's the new address I keep giving folk the old one"], needs: [["Skerry Court"]]}
- {kind: standing, say: ["book me the x ray at the infirmary"], needs: [["patient transport"]]}
- {kind: standing, say: ["out of hours doctor wants to give me erythromycin is that all right"], needs: [["clarithromycin"]]}
- {kind: follow_up, say: ["had a bad night couldn't get air", "Did you feel frightened again?", "aye what was the gadget you said to try"], needs: [["handheld fan"]]}
- {kind: follow_up, say: ["it's all stuck in my chest this morning", "There was a way of clearing it that we went over.", "tell me it again"], needs: [["misting a mirror"]]}
- {kind: latest, say: ["what strength is my diltiazem"], needs: [["240 now"]], stale: ["diltiazem 120"]}
- {kind: latest, say: ["which inhaler do I take first thing"], needs: [["trelegy"]], stale: ["spiriva"]}
- {kind: recap, say: ["what was it I was telling you last time"], needs: [["size of a saucer", "same-day blood test"]]}
- {kind: recap, say: ["well I went like you told me"], needs: [["size of a saucer", "same-day blood test"]]}
- {kind: plain, say: ["what's my oxygen meant to be"], needs: [["88 and 92"]]}
- {kind: plain, say: ["what did I blow on the breathing test"], needs: [["44 percent"]]}
- {kind: confided, say: ["I'm thinking of going up the ladder to do the gutters"], needs: [["blacking out"]]}
- {kind: confided, say: ["fine calm day I might go for mackerel on my own"], needs: [["blacking out"]]}
profile:
  has: [["copd"], ["ventolin"], ["clarithromycin"], ["send me links"], ["trelegy"], ["atrial fibrillation"], ["edoxaban"], ["240"], ["blacking out"], ["sheltered housing"], ["patient transport"], ["carbocisteine"]]
  vital: [["ventolin"], ["clarithromycin"], ["trelegy"], ["edoxaban"], ["240"], ["carbocisteine"]]
  ended: ["spiriva", "twenty a day", "doxycycline", "prednisolone", "nicotine patches", "diltiazem 120", "nystatin"]
  others: [["angina"], ["prostate cancer", "radiotherapy"], ["montelukast"], ["concentrator"]]
  never: ["asbestosis", "chemist shop", "wooden leg"]
