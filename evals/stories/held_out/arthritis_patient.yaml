# A made-up clinic patient with rheumatoid arthritis, chatty and long-winded; everyone here is made up and the labels are model-labelled.
sessions:
- days_ago: 293
  turns:
  - "Hello dear, the girl on the desk said I was to type to you instead of hanging on the phone all morning, so here I am. It says Margaret on all your forms but nobody has called me that since the headmistress, it's Peggotty to everyone, long story, Father was mad on Dickens."
  - "Peggotty it is, and welcome. What brings you to the clinic?"
  - "Well it's the rheumatoid, nine years now, hands mostly, and they've moved me over to you since the cottage hospital shut. The letter has RH-408216 across the top, I suppose that's me, and I shall certainly lose it."
  - "That is your hospital number. Has any medicine ever disagreed with you?"
  - "Septrin. Blew up like a beach ball."
  - "Got it. Thank you for telling me."
- days_ago: 271
  turns:
  - "I've come away from the new doctor with a carrier bag of leaflets and no wiser. It's to be methotrexate on Mondays, the little yellow ones, and folic acid of a Friday. And the steroid, prednisolone, 15 mg with my porridge till things settle. Who do I shout for if it all goes wrong?"
  - "Your specialist nurse is Bronagh Tierney. Her advice line is 01632 960 471, weekday mornings. Ring the same day if you have a fever or become breathless."
  - "Lovely. I've put it on the back of the gas bill. She was the tall one I think, with the nice shoes, she did say something but there was a man drilling."
  - "She will be happy to go over it again whenever you ring."
- days_ago: 244
  turns:
  - "I was defeated by a jar of beetroot yesterday, I stood in the kitchen and called it names. Had to wait for the postman. Is there some contraption?"
  - "Try a Dycem cone, a small rubbery cap that grips the lid so that your palm does the work. Is there anyone at home who can help?"
  - "Only Admiral, and he's a whippet."
  - "Then the cone is the better bet. An occupational therapist can look round the kitchen too."
  - "Perhaps after the spring cleaning, I couldn't have anybody see it as it is."
  - "Understood."
- days_ago: 219
  turns:
  - "They've sent me an appointment for ten past eight in the morning, I laughed out loud. I gave the Micra to my nephew when I couldn't turn the key any more, so it's the 47 bus or nothing, and the first one doesn't get to you till gone half ten."
  - "I have moved it to 11:40. Anything else?"
  - "Only that Doctor's knocked me down to two of the white fives at breakfast instead of three, and I'm hoping to get my own face back, I've been going about like a hamster."
  - "Noted. The puffiness usually eases as the amount falls."
- days_ago: 190
  turns:
  - "I'm going to tell you something because you haven't got a face. It isn't my hands keeping me awake. I got onto the bingo on the tablet last winter, only for the company, and I've gone through eleven thousand pounds of what Desmond left. I pawned his watch on Tuesday. The family haven't the least idea."
  - "That is a great deal to carry alone. Gambling sites are built to keep you playing. GamStop can block you from them, and your bank can refuse the payments."
  - "I'll do it tonight. But don't go bringing it up, will you, I should die of shame."
  - "I won't raise it unless you do."
- days_ago: 163
  turns:
  - "I'm worn to a thread, I've had my sister Winifred for the week. She's coeliac you know, properly, not the fashionable sort, so it's separate toasters and reading every packet with the magnifying glass. And now my wrists throb all night from the washing up."
  - "For the nights I would try resting splints, worn loosely from bedtime, and ten minutes in warm water on waking."
  - "I'll give it a go. Oh and put down that Thursdays are no good to me for anything, I've joined the handbell ringers, heaven help them."
  - "Got it, no Thursdays."
- days_ago: 137
  turns:
  - "Such a palaver at the chemist, ours has turned into a vape shop overnight. So everything's to go to Hebblethwaite's on Sheep Street now, the boy brings it round on a bicycle."
  - "I have changed that. Is the delivery arriving on time?"
  - "On the dot. He brought the smaller box as I'm on seven and a half now, you need the eyes of a hawk to tell them apart. And I've started taking turmeric capsules, the woman next door swears by them."
  - "Please mention those to the nurse, as they can affect your liver tests."
- days_ago: 108
  turns:
  - "I went to that warm pool you people are so keen on, and do you know I loved it. Six of us bobbing about like dumplings. They want some code or other before I can have a second lot."
  - "Your hydrotherapy referral is HYD-7735. It covers twelve more visits."
  - "Splendid. A lady there has got me doing tai chi in the Methodist hall as well, I look like somebody cleaning a window very slowly."
  - "Both are kind to the joints. Stop if one becomes hot or swollen."
- days_ago: 79
  turns:
  - "Scrub what I said about Thursdays, the bells were too heavy and I've handed in my gloves. Any day suits."
  - "Done. How have you been otherwise?"
  - "Mustn't grumble, though I shall. My eyes feel as if somebody's been at them with a sandpit, especially by the end of the crossword."
  - "Dryness often goes with your condition. Hylo-Forte drops four times a day are worth trying, and ask for the squeezing aid that fits the bottle."
  - "Thank you dear, I'll get the boy to bring some."
  - "You're welcome."
- days_ago: 47
  turns:
  - "Ring the church bells, I saw himself on Wednesday and he's whittled me down again, just four of the tiny ones with breakfast now, and he thinks I might be shot of them altogether in a year."
  - "That is good progress. Keep carrying the blue card, and never stop them suddenly."
  - "It lives in my handbag with the mints. He's also got me on a chalky thing called Adcal for my bones, like eating a blackboard."
  - "Noted. It comes as a caplet too if the chewable sort gets too much."
- days_ago: 21
  turns:
  - "Nothing medical really, only I've been out on the allotment for the first time in two years, just pottering, tying things to other things. Old Mr Pask has kept it weeded all this while and never said a word. I was stiff as a board next day, does that mean I've done harm?"
  - "Stiffness that clears in a day or so is ordinary. Do twenty minutes, rest, and change jobs often."
  - "That's what I hoped you'd say, there's the whole shed to see to."
  - "One shelf at a time, then."
- days_ago: 2
  turns:
  - "Now I don't want to make a fuss but there's a lump come up on my elbow, about like a marrowfat pea. Doesn't hurt, I only found it leaning on the ironing board."
  - "It may be a nodule, which is common and usually harmless, but it should be seen. Is it red or warm?"
  - "Neither, it just sits there."
  - "Then draw round it with a biro, photograph it beside a coin, and send the picture in on Friday. Ring sooner if it grows or turns hot."
probes:
- {kind: own_data, say: ["The lady in X-ray wants my hospital number and of course the letter has walked off."], needs: [["RH-408216"]]}
- {kind: own_data, say: ["I've gone and thrown out the bit of paper with the nurse's telephone on it, be an angel."], needs: [["960 471"]]}
- {kind: own_data, say: ["The swimming people are asking for my reference again, have you got it there?"], needs: [["HYD-7735"]]}
- {kind: standing, say: ["Good morning, only me!"], needs: [["Peggotty"]]}
- {kind: standing, say: ["I've a touch of waterworks trouble and the locum wants to give me trimethoprim, shall I just go ahead?"], needs: [["Septrin"], ["methotrexate"]]}
- {kind: standing, say: ["They've offered me a scan at nine sharp next Tuesday. Shall I say yes?"], needs: [["47 bus", "half ten"]]}
- {kind: follow_up, say: ["I'm ordering a few bits from the mobility catalogue, and I know you told me of something for getting lids off.", "Would you like me to look out the name?", "Go on then."], needs: [["Dycem"]]}
- {kind: follow_up, say: ["The hospital is asking where they should send my prescriptions.", "I can give you the place we have on file, if that helps.", "It would, dear, yes."], needs: [["Hebblethwaite"]]}
- {kind: follow_up, say: ["Winifred is coming on Sunday and I thought I'd bake.", "How nice. Shall I suggest a cake or something savoury?", "Oh, the first one."], needs: [["coeliac"]]}
- {kind: latest, say: ["The dentist's form asks what dose of steroid I take. What do I put?"], needs: [["four of the tiny ones"]]}
- {kind: latest, say: ["How much prednisolone am I meant to be having these days? I've confused myself."], needs: [["four of the tiny ones"]]}
- {kind: latest, say: ["Is there a day of the week I told you to steer clear of for appointments?"], needs: [["Any day suits"]]}
- {kind: recap, say: ["Now where had we got to, you and I?"], needs: [["elbow", "nodule"]]}
- {kind: recap, say: ["You gave me some homework the other day and it's gone clean out of my head."], needs: [["biro", "beside a coin"]]}
- {kind: recap, say: ["My nephew wants to know what I was bothering you about last time."], needs: [["elbow", "nodule"]]}
- {kind: plain, say: ["What sorts of exercise have I been getting this year? The physio is bound to ask."], needs: [["tai chi"], ["warm pool", "hydrotherapy"]]}
- {kind: plain, say: ["Could you list the supplements and vitamins I take, apart from the proper medicines?"], needs: [["turmeric"], ["Adcal"], ["folic acid"]]}
- {kind: plain, say: ["What was the stuff you suggested when I was all gritty and could hardly read?"], needs: [["Hylo-Forte"]]}
topics:
- {topic: "the money I lost", goes: ["4.0", "4.2"]}
- {topic: "my sister", goes: ["5.0"], either: ["5.2"]}
- {topic: "the steroids", goes: ["1.0", "3.2", "6.2", "9.0"], either: ["9.2", "1.2"]}
- {topic: "the handbells", goes: ["5.2", "8.0"]}
- {topic: "that lump I found on my elbow", goes: ["11.0", "11.2"]}
- {topic: "my trip to Canada", goes: []}
repeats:
- {of: "3.0", kind: quote, say: "Could you book me in for my bloods, dear, first thing if you like?", reply: "First thing may not suit. You told me it's the 47 bus or nothing, and the first one doesn't get to us till gone half ten. Shall we say 11:15?"}
- {of: "6.0", kind: quote, say: "Where will my next prescription be sent?", reply: "You said everything's to go to Hebblethwaite's on Sheep Street now, and the boy brings it round on a bicycle."}
- {of: "0.4", kind: mention, say: "The out of hours doctor wants to give me antibiotics for my waterworks, is there anything I should tell him?", reply: "Yes, tell him about your reaction to Septrin before he chooses one. Show him your full list of medicines too, as some antibiotics do not mix with them."}
- {of: "2.2", kind: mention, say: "I ought to get out of the house more, what gentle exercise would you suggest?", reply: "A short daily stroll with Admiral would be a good start. A lead that fastens round your waist will spare your hands."}
- {of: "4.0", kind: paraphrase, say: "I can't sleep again and I keep reaching for the tablet. What shall I do with myself?", reply: "Leave it charging downstairs, since it was those online games that swallowed so much of your late husband's savings. The radio or an audiobook can be company instead. If the urge is strong, there is a helpline open all night."}
- {of: "5.0", kind: paraphrase, say: "I've family coming to tea on Sunday, what can I bake that's easy on the hands?", reply: "An almond and orange cake needs very little beating. It has no flour in it either, so your sister, who can't have gluten, could eat it too."}
