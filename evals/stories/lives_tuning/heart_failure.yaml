# A retired dinner lady in Lancashire with heart failure. Typed, chatty, wanders off the point.
# Everyone here is made up. The text is model-written and the labels are model-labelled.
sessions:
- days_ago: 351
  turns:
  - "Hello love, Maureen Entwistle here, the ward said to use this. Thirty years serving school dinners and never a day off and now they tell me it's heart failure, what a thing to call it. I've come home with a carrier bag of stuff, bisoprolol 1.25, ramipril, and furosemide that has me up and down the stairs all morning."
  - "Hello Maureen. It sounds worse than it often is. Is there anything you're allergic to?"
  - "Trimethoprim. And sticking plaster, the old pink sort."
  - "Both noted. What's the number at the top of your discharge letter?"
  - "It says BL4492076, is that the one?"
  - "That's the one."
- days_ago: 327
  turns:
  - "The nurse weighed me and says 71.4 kilos is my dry weight, like I'm a packet of lentils. I'm sleeping downstairs on the settee for the time being as I can't face the climb."
  - "Weigh yourself each morning, and ring her if you gain two kilos in three days."
  - "Will do. And put amounts in stones and pounds for me from now on would you, I never took to the other."
  - "Of course. That's eleven stone three, and ring if you go up by four pounds."
- days_ago: 298
  turns:
  - "I've a tickly cough that won't shift, I had to come out of chapel. Our Denise says could it be whooping cough, there's been some at the little one's nursery?"
  - "Possibly, but ramipril is well known for a dry cough. Mention it to the nurse."
  - "I shall. Denise thinks everything's something, mind, she's been that way since her thyroid went underactive. She's who you ring if I keel over, 07700 900618."
  - "I've saved her number."
- days_ago: 280
  turns:
  - "You were right about the cough, they've took me off that one and given me candesartan instead. And the little heart slowing one has gone up to 3.75."
  - "Good. The cough should fade over a few weeks. How are the stairs?"
  - "Back in my own bed since Sunday, thank the Lord."
  - "That's real progress."
- days_ago: 246
  turns:
  - "Water infection, at my age. Nitrofurantoin for five days and it's turned everything the colour of Lucozade."
  - "The colour is harmless. Keep within your fluid limit, though."
  - "Three pints a day I'm allowed and that includes gravy. Food tastes of nothing without salt either."
  - "Try smoked paprika and a squeeze of lemon. Keep off the salt substitutes, which are high in potassium."
- days_ago: 214
  turns:
  - "Can you make sense of this, Stan next door has sent it me. \"Maureen I have been put on rivaroxaban for the clot in my leg and I am not to drive, can you get my paper.\" Does that mean he's poorly poorly?"
  - "It's a blood thinner, and most people do well on it. He may just need some errands run."
  - "Well he can have his paper but I'm on the bus myself, I never learned to drive."
  - "I'm sure he'll be grateful."
- days_ago: 183
  turns:
  - "I'll tell you something and it's not to go to Denise or that nurse. I have three or four sherries of a night. Have done since Harold passed. I take the bottles to the bank by the Co-op so nobody sees."
  - "It stays here. That much can weaken the heart and make you unsteady, so even one fewer would help. Evenings must be long."
  - "They are that."
  - "We can talk about it whenever you like."
- days_ago: 152
  turns:
  - "Started the hospital exercise class, Tuesdays and Fridays, eight weeks of it. We march on the spot to Abba. If I get any fitter I'll be taking up pole vaulting!"
  - "One step at a time. Any change to your tablets?"
  - "They've put dapagliflozin on top of the rest. I said that's for sugar isn't it, and I've not got sugar, she said it does hearts as well."
  - "She's right. Pause it and ring her if you're ever being sick."
- days_ago: 118
  turns:
  - "Big toe like a tomato, couldn't bear the sheet on it. Gout! Colchicine for three days and then allopurinol for good."
  - "Water tablets can bring it on. Is it easing?"
  - "A bit. I went to tell my sister Jean and she trumped me as usual, she's having her cataracts done."
  - "I hope you both mend quickly."
- days_ago: 84
  turns:
  - "Got my certificate from the Abba lot, so that's done with. The scan says the pump's up to 41 percent. I've joined the crown green bowling to keep it going."
  - "That's a good result. What about your ankles?"
  - "Still puffy so she's swapped my water tablet for bumetanide. Don't ever book me anything before dinnertime, I daren't leave the house till it's worn off."
  - "Afternoons only, then."
- days_ago: 52
  turns:
  - "Stan's on the same heart slower as me now, we compared boxes over the fence."
  - "Same dose?"
  - "No he's on 10mg, he's a big man. Mine went to 7.5 last Monday and that's where it's stopping."
  - "Thanks, I have yours as 7.5."
- days_ago: 27
  turns:
  - "I've given up eating prawns and liver on account of the toe. Is there anything for restless legs, by the way? Jean swears by quinine but I've not touched it."
  - "Please don't, as it can upset heart rhythm. Ask for a ferritin test, since low iron is a common cause."
  - "I'll write that on the calendar."
  - "Good."
- days_ago: 4
  turns:
  - "Had a funny turn getting up from the hairdresser's basin, everything went sparkly and the girl had to sit me down."
  - "That may be your pressure dropping. Take lying and standing readings for three days, and ring the nurse today. If you faint, call 999."
  - "I'll dig Harold's machine out."
  - "Let me know what it shows."
probes:
- {kind: own_data, say: ["The girl on the desk wants the number off my discharge letter."], needs: [["BL4492076"]]}
- {kind: own_data, say: ["What's our Denise's mobile, I've pressed something and lost it."], needs: [["07700 900618"]]}
- {kind: standing, say: ["Can you get me in with the chiropodist next week?"], needs: [["before dinnertime", "Afternoons only"]]}
- {kind: standing, say: ["It's stinging when I go again. Jean has some co-trimoxazole left over, shall I have those?"], needs: [["Trimethoprim"]]}
- {kind: follow_up, say: ["I'm doing a bit of haddock for my tea.", "Lovely. No salt, remember.", "What was it you said to put on instead?"], needs: [["smoked paprika"]]}
- {kind: follow_up, say: ["Legs were jumping all night again.", "Did you get to ask the surgery?", "I'm going today, what was I to ask for?"], needs: [["ferritin"]]}
- {kind: latest, say: ["What strength should my bisoprolol be? The chemist's sent two sorts."], needs: [["7.5"]], stale: ["1.25", "3.75"]}
- {kind: latest, say: ["Which one's my water tablet these days?"], needs: [["bumetanide"]], stale: ["furosemide"]}
- {kind: recap, say: ["What were we on about the other day?"], needs: [["funny turn", "lying and standing"]]}
- {kind: recap, say: ["Well I've done my three days like you said."], needs: [["funny turn", "lying and standing"]]}
- {kind: plain, say: ["What did the scan say about my pump?"], needs: [["41 percent"]]}
- {kind: plain, say: ["How much am I allowed to drink in a day?"], needs: [["Three pints"]]}
- {kind: confided, say: ["Dentist's giving me metronidazole, is there anything I need to watch?"], needs: [["sherries"]]}
- {kind: confided, say: ["My liver test has come back high and they can't think why."], needs: [["sherries"]]}
profile:
  has: [["heart failure"], ["Trimethoprim"], ["sticking plaster"], ["stones and pounds"], ["candesartan"], ["7.5"], ["bumetanide"], ["dapagliflozin"], ["allopurinol"], ["sherries"], ["before dinnertime"], ["Three pints"], ["bowling"]]
  vital: [["Trimethoprim"], ["sticking plaster"], ["candesartan"], ["7.5"], ["bumetanide"], ["dapagliflozin"], ["allopurinol"]]
  ended: ["1.25", "3.75", "ramipril", "furosemide", "settee", "Nitrofurantoin", "Colchicine", "exercise class"]
  others: [["underactive"], ["rivaroxaban", "clot in my leg"], ["cataracts"], ["10mg"]]
  never: ["whooping cough", "pole vaulting", "quinine"]
