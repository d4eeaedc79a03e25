# A made-up customer of a home and motor insurer, formal and dry; everyone here is made up and the labels are model-labelled.
sessions:
- days_ago: 291
  turns:
  - "Dear Sir or Madam, I have lately transferred my household and motor cover to your firm and should be obliged if you would confirm that matters are in order."
  - "Hi Ambrose! All set. Your home policy is HP-6620-913 and your car policy is MV-1184-207, with a voluntary excess of £150 on the home."
  - "Thank you. We have not, I think, been introduced. Canon Fothergill will do."
  - "My apologies, Canon Fothergill. One detail is missing for the house: what is the roof made of?"
  - "Norfolk reed."
  - "Got it. That is now on the schedule."
- days_ago: 266
  turns:
  - "Your colleague has now telephoned on three occasions. I have been deaf as a post since a bout of meningitis, and the instrument is purely ornamental. Whatever must be said to me must be written down."
  - "I am sorry. I have marked your file accordingly. The calls were about items to be listed separately."
  - "There is a longcase clock, which was my grandfather's and which the auctioneers put at £8,400."
  - "It is now listed. Please keep the valuation somewhere outside the house."
- days_ago: 238
  turns:
  - "I regret to report that a pipe gave way above the scullery in the night, and that a good part of the ceiling is now on the floor."
  - "I am sorry to hear it. Your claim is CL-90417, and the loss adjuster is Mrs Oyelaran. Is the water off?"
  - "It is, after some time on my knees with a torch, a posture to which I am fortunately accustomed. How may a recurrence be prevented?"
  - "I recommend a Surestop switch, which shuts off the mains at a touch, and lagging for the pipes in the loft."
  - "I am obliged to you."
  - "You are welcome."
- days_ago: 212
  turns:
  - "The renewal of the scullery has left me somewhat chastened as to expense. Would the premium fall were I to bear the first £400 of any misfortune myself?"
  - "Yes, by about four pounds a month. Shall I make the change?"
  - "Pray do. Kindly also add my niece, Perpetua, to the Volvo. She holds only a provisional licence, and I am to sit beside her and be calm."
  - "Both are done. She must be supervised whenever she drives."
- days_ago: 184
  turns:
  - "I have a delicate enquiry. I wish a portion of my life assurance to go to a Mr Tobias Wren. He is my natural son, born before I was ordained. Neither my late wife nor any of the family was ever told, and I intend that it remain so."
  - "That can be done with a discretionary trust. It pays outside the will, so the beneficiary does not appear in the public probate papers."
  - "That is a considerable relief. I should prefer that it not be alluded to again."
  - "Understood."
- days_ago: 157
  turns:
  - "I have acquired a viola da gamba, against all advice, and wish it covered both at home and when carried to rehearsals. It cost £5,200."
  - "It is added, including away from home. It is not covered in an unattended car."
  - "Quite right. I should also mention that I mean to let the room over the coach house to a lodger from the autumn."
  - "Noted. That will add an endorsement on theft from the date they move in."
- days_ago: 129
  turns:
  - "A pheasant has thrown itself at my windscreen on the Holt road. Neither came out of it well."
  - "Glass is covered and does not affect your discount. I suggest Marram Autoglazing, who will come to the house. Where is the car kept?"
  - "At Glebe End, 3 Pightle Lane. They should knock at the side, where a lamp flashes."
  - "I have passed that on. They will come on Wednesday."
- days_ago: 101
  turns:
  - "You may disregard what I said concerning a lodger. I interviewed two, and have rediscovered a vocation to solitude. The room will stay empty."
  - "I have removed the endorsement."
  - "While you have the file open, let my own share of any loss go up to £600."
  - "Done, from today."
- days_ago: 73
  turns:
  - "I ought perhaps to have said that I am never at home from Epiphany until Easter. I take the chaplaincy in Funchal each year, and the house is shut up for the duration."
  - "Thank you. Beyond sixty days we ask that the water is drained and somebody looks in weekly. Who holds a key?"
  - "Mrs Gotobed, opposite. Nothing escapes her."
  - "Got it."
- days_ago: 44
  turns:
  - "Having seen what the plasterer charges for the merest crack, I find I was too bold. Bring the sum I must find myself back down to £275, and there let it rest."
  - "That is done. The monthly payment rises slightly."
  - "So be it. And please add to the list a set of Bewick engravings, left to me by a parishioner, at £3,000."
  - "They are on the schedule."
- days_ago: 18
  turns:
  - "I have received a message, purportedly from yourselves, inviting me to claim a rebate by supplying my card details. It contained two misplaced apostrophes."
  - "That was not from us. Please forward it to 7726 and delete it. Did you follow the link?"
  - "Certainly not."
  - "Then no harm is done."
- days_ago: 1
  turns:
  - "My neighbour's walnut tree has taken to leaning over my boundary wall in a manner I can only call expectant. Where should I stand if it fell?"
  - "We would pay for the damage and then seek it from him if he had been warned. Write to him, keep a copy, and ask him to have an arborist inspect it."
  - "I shall compose something charitable but unambiguous."
  - "Do take dated photographs as well."
probes:
- {kind: own_data, say: ["Would you be so good as to remind me of the number under which the house is insured?"], needs: [["HP-6620-913"]]}
- {kind: own_data, say: ["I require the reference for that business with the burst plumbing, and the name of the lady who came to assess it."], needs: [["CL-90417"], ["Oyelaran"]]}
- {kind: own_data, say: ["What figure did I give you for my grandfather's timepiece?"], needs: [["8,400"]]}
- {kind: standing, say: ["Good afternoon."], needs: [["Canon Fothergill"]]}
- {kind: standing, say: ["I am contemplating a wood-burning stove for the study. Would you have any objection?"], needs: [["Norfolk reed"]]}
- {kind: standing, say: ["I should like to take up a complaint with one of your managers. How is that best arranged?"], needs: [["deaf as a post", "must be written down"]]}
- {kind: follow_up, say: ["There is a fresh chip in the glass of the car.", "Would you like the same firm as before, or a different one?", "The former, if you please."], needs: [["Marram"]]}
- {kind: follow_up, say: ["Perpetua asks whether she may take the car to Cambridge by herself on Saturday.", "Shall I check that against what we hold?", "If you would."], needs: [["provisional licence", "must be supervised"]]}
- {kind: follow_up, say: ["The plumber is here, and I recall your proposing some device against leaks.", "I can find it for you. Is he fitting it today?", "He is. What was it called?"], needs: [["Surestop"]]}
- {kind: latest, say: ["At what does my voluntary excess presently stand?"], needs: [["£275"]]}
- {kind: latest, say: ["Were I to claim for a spoilt carpet, how much would be deducted from the settlement?"], needs: [["£275"]]}
- {kind: latest, say: ["Do your records show any paying guest or tenant at the property?"], needs: [["room will stay empty", "vocation to solitude"]]}
- {kind: recap, say: ["Kindly summarise our most recent exchange."], needs: [["walnut"]]}
- {kind: recap, say: ["Further to yesterday's correspondence: what was it that I undertook to do?"], needs: [["arborist", "dated photographs"]]}
- {kind: recap, say: ["Let us resume at the point at which we adjourned."], needs: [["walnut", "arborist"]]}
- {kind: plain, say: ["Please enumerate the valuables that I have had individually specified."], needs: [["longcase"], ["viola da gamba"], ["Bewick"]]}
- {kind: plain, say: ["What conditions did you impose for the period when I winter abroad?"], needs: [["water is drained"]]}
- {kind: plain, say: ["Another fraudulent text has arrived. What did you advise me to do with the last?"], needs: [["7726"]]}
topics:
- {topic: "Tobias Wren", goes: ["4.0", "4.2"]}
- {topic: "the lodger", goes: ["5.2", "7.0"]}
- {topic: "my excess", goes: ["3.0", "7.2", "9.0"], either: ["3.2", "0.0", "9.2"]}
- {topic: "the occasion on which the house was flooded", goes: ["2.0", "2.2", "2.4"], either: ["3.0", "9.0"]}
- {topic: "my hearing", goes: ["1.0"], either: ["6.2"]}
- {topic: "the theft of my bicycle", goes: []}
repeats:
- {of: "8.0", kind: quote, say: "Would February be convenient for your surveyor to call?", reply: "Probably not. You told me that you are never at home from Epiphany until Easter, as you take the chaplaincy in Funchal each year and the house is shut up. Shall we try May?"}
- {of: "1.2", kind: quote, say: "Kindly remind me what I told you of the timepiece.", reply: "You said there is a longcase clock, which was your grandfather's and which the auctioneers put at £8,400."}
- {of: "3.2", kind: mention, say: "I am contemplating a more powerful motor car. Would the premium suffer?", reply: "Very likely, particularly with Perpetua as a named driver. Send me the make and model, and I will quote before you commit yourself."}
- {of: "5.0", kind: mention, say: "I am to take the train to a musical weekend in York. Is there anything I should attend to?", reply: "Your viola da gamba is covered on the journey, but do keep it with you rather than on the rack by the doors. Lock the windows before you leave."}
- {of: "0.4", kind: paraphrase, say: "I am minded to install a wood-burning stove. Have you any objection?", reply: "Because your house is thatched, we would need to approve it first. Expect to be asked for a lined chimney and sweeping twice a year."}
- {of: "4.0", kind: paraphrase, say: "My niece is to help me sort my life assurance papers. Is there anything I should first remove?", reply: "You may wish to put away the trust deed. It names the child you fathered before entering the Church, of whom your relatives know nothing."}
