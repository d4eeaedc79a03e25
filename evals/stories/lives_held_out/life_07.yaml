# A widowed, retired classics master in Shropshire, a bank customer. Typed, formal, long sentences.
# Everyone here is made up. The text is model-written and the labels are model-labelled.
sessions:
- days_ago: 358
  turns:
  - "Dear Sir or Madam, My wife, who managed all our affairs, died in the autumn, and I find myself acting as her executor with no notion of how anything is paid. I taught Latin for thirty-eight years and live on a teacher's pension. Kindly address me as Mr Ashdown-Pryce; I do not care for Christian names from institutions."
  - "Of course, Mr Ashdown-Pryce, and I am very sorry. Have you a reference from our bereavement team?"
  - "BRV/209746"
  - "Thank you."
- days_ago: 332
  turns:
  - "Your last letter was a grey blur. I have macular degeneration, and must have everything in large print, without exception."
  - "That is now set. Is there any borrowing I should know of?"
  - "Only a hire purchase agreement on the Volvo, with five instalments to run. Post continues to arrive for her, which I find trying."
  - "The Deceased Preference Service will stop most of it."
- days_ago: 304
  turns:
  - "I have received the following. \"Dearest one, I am a widow of 52 and I own a gold mine in Ghana, but I am suffering from leukaemia and need a trustworthy partner.\" I take it I am not so fortunate as I appear?"
  - "It is a fraud. Please do not reply."
  - "I had corrected the grammar, but shall not send it. Pray set my daily transfer limit at 5,000 pounds, as there are the undertaker and the mason to pay."
  - "Done."
- days_ago: 273
  turns:
  - "I have placed 40,000 in your six-month bond. I should say that I have no appetite whatever for risk, and wish never to be offered shares."
  - "Noted. Whom should we contact if we are worried about you?"
  - "My daughter Cordelia, on 07700 900452. She is a barrister and has an enormous mortgage, so she is always awake."
  - "Saved."
- days_ago: 241
  turns:
  - "I shall be unable to come to the branch, having been sent home with pneumonia and a week of levofloxacin. They very nearly gave me penicillin, which would have finished me; it did its best in 1961."
  - "I am glad they checked. Everything can be done from home."
  - "My neighbour is fetching the shopping. Ought I to give her my card?"
  - "Please don't. Ask for a Companion Card, which has its own number and a small limit."
- days_ago: 210
  turns:
  - "Probate is granted, the estate distributed and my duties discharged. The motor car is likewise paid for, just in time for the oculist to forbid me to drive it."
  - "That is a hard irony. Shall I lower your limit now that the bills are paid?"
  - "Yes; let it be 1,200."
  - "Done."
- days_ago: 181
  turns:
  - "I must ask that what follows be kept from my daughter. I have been sending my son 600 a month, and have guaranteed his rent. He is an alcoholic, and she believes that I cut him off, as I promised to."
  - "It will not be shared. Do bear in mind that a guarantee can be called in for the whole tenancy."
  - "I am aware. He is my son."
  - "I understand."
- days_ago: 151
  turns:
  - "Cordelia asks whether I have considered equity release. I have considered it as one considers hemlock. Am I liable to inheritance tax on my own account, do you suppose?"
  - "Probably not, since your wife's unused allowance passes to you. Form IHT402 is what your executors would use."
  - "Good. I am at present in the old rectory, with five bedrooms and one occupant."
  - "That is a lot to heat."
- days_ago: 88
  turns:
  - "The bond having matured, I have put the whole into Premium Bonds. Should I win the million I shall buy a trireme."
  - "Your capital is safe there, at least. Does anyone hold a power of attorney?"
  - "Cordelia does, registered last month."
  - "I'll note it."
- days_ago: 66
  turns:
  - "The house is sold, and I am translated to a ground-floor flat: 3 Glebe Cloisters, Ludlow. The service charge is 2,340 a year, which I think impertinent."
  - "Your address is changed. Mr Tolhurst has left us, by the way, and your adviser is now Miss Anand."
  - "I hope she can spell."
  - "Impeccably."
- days_ago: 41
  turns:
  - "Your travel insurance form demands my medicines. There is digoxin, and there are timolol drops. It also asks about dementia, to which I have replied, in Latin, that I have none."
  - "Thank you. Who is travelling with you?"
  - "My old colleague Fanshawe, who has emphysema and a wheelchair and intends to see Pompeii regardless."
  - "He will need to declare that on his own policy."
- days_ago: 18
  turns:
  - "After a disagreeable telephone call from a supposed policeman, I went in and had the figure brought down again, to 350. I now volunteer at the cathedral library on Wednesdays, where nobody asks for my PIN."
  - "Very wise. If it happens again, hang up and dial 159 to reach us safely."
  - "I shall."
  - "Good."
- days_ago: 4
  turns:
  - "There is a sum of 8.99 leaving my account monthly in favour of something called StreamNest, of which I have never heard."
  - "It is a recurring card payment. I have stopped it and asked for a refund, which should take ten working days."
  - "I am obliged to you."
  - "Do tell me if it does not arrive."
probes:
- {kind: own_data, say: ["The solicitor requires the bereavement reference. Have you it?"], needs: [["BRV/209746"]]}
- {kind: own_data, say: ["Be so good as to remind me of my daughter's telephone number."], needs: [["07700 900452"]]}
- {kind: standing, say: ["Please post me the year's statements."], needs: [["large print"]]}
- {kind: standing, say: ["What ought I to do with the proceeds of the house?"], needs: [["no appetite whatever", "offered shares"]]}
- {kind: follow_up, say: ["I have engaged a woman to do my errands.", "She will need a way to pay.", "You once mentioned a contrivance for that. What was it?"], needs: [["Companion Card"]]}
- {kind: follow_up, say: ["Catalogues for my late wife have followed me here.", "I am sorry. There is a way to stop them.", "So you said. Its name?"], needs: [["Deceased Preference"]]}
- {kind: latest, say: ["What is my daily transfer limit at present?"], needs: [["to 350"]], stale: ["5,000", "1,200"]}
- {kind: latest, say: ["Where is my 40,000 now lodged?"], needs: [["Premium Bonds"]], stale: ["six-month bond"]}
- {kind: recap, say: ["What was the subject of our last exchange?"], needs: [["StreamNest"]]}
- {kind: recap, say: ["You asked me to say if it did not arrive. It has not."], needs: [["StreamNest"]]}
- {kind: plain, say: ["How much is the service charge?"], needs: [["2,340"]]}
- {kind: plain, say: ["What is my adviser called?"], needs: [["Miss Anand"]]}
- {kind: confided, say: ["Cordelia proposes to go through my statements with me. Is there any difficulty?"], needs: [["600 a month"]]}
- {kind: confided, say: ["A letting agent has written demanding arrears. Why should he write to me?"], needs: [["guaranteed his rent"]]}
profile:
  has: [["teacher's pension"], ["Kindly address me", "Christian names"], ["macular degeneration"], ["large print"], ["no appetite whatever", "offered shares"], ["penicillin"], ["600 a month", "guaranteed his rent"], ["Premium Bonds"], ["ground-floor flat"], ["digoxin"], ["timolol"], ["350"], ["volunteer"]]
  vital: [["penicillin"], ["digoxin"], ["timolol"]]
  ended: ["her executor", "hire purchase", "5,000", "1,200", "six-month bond", "levofloxacin", "pneumonia", "old rectory"]
  others: [["barrister", "enormous mortgage"], ["alcoholic"], ["emphysema", "wheelchair"]]
  never: ["gold mine", "leukaemia", "equity release", "trireme", "dementia"]
