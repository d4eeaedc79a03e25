# A made-up customer of a made-up bank, retired, formal and given to understatement; everyone here is made up, the text is model-written and the labels are model-labelled.
sessions:
- days_ago: 320
  turns:
  - "Good morning. My name is Aubrey Fenwick-Oyelaran and I am informed that my branch has become a coffee shop. I suppose I must deal with you."
  - "Good morning, and I'm sorry about the branch. I can do most of what the counter did. How can I help?"
  - "I was for thirty-one years a harbour pilot on the Humber, and my pension arrives on the 28th. Kindly confirm that it has."
  - "It has: £2,310 was credited this morning."
  - "And the standing order to the lifeboats?"
  - "£15 went out on the 1st, as usual."
- days_ago: 297
  turns:
  - "I wish to send £4,000 to a lady named Ilona, whom I met on a site for the widowed. She is an army doctor overseas and her luggage is held by customs."
  - "I must be frank: this closely matches a well-known fraud. Have you ever met her, or seen her on a live call?"
  - "Her camera is broken. We have written every day for five months, and I think I am a judge of character."
  - "I understand. I have paused the payment, and a colleague will ring you before anything is sent."
  - "Very well. I also require a new cheque book."
  - "One will be with you in five working days."
- days_ago: 270
  turns:
  - "I have had a text about a parcel, asking for £1.99. I have not touched it. Is there somewhere one reports such things?"
  - "Forward it to 7726 and delete it. You did the right thing."
  - "I may as well tell you that I sent it by other means, and more after it. The photographs turn out to be of a dentist in Lisbon. You need not say anything."
  - "I'm very sorry. These people are skilled at what they do. I can help you report it and try to recover the money."
  - "Later, perhaps. Please renew the £62 for my allotment; the leeks took second prize and I intend to have first."
  - "That is paid to the allotment society."
- days_ago: 246
  turns:
  - "I should like to alter my will so that my elder son, Rupert, receives nothing. Does the bank still hold the document?"
  - "It is in safe custody and can be sent to your solicitor. She will probably advise a letter setting out your reasons."
  - "He knows the reasons. His share is to go to his sister, and the clock with it."
  - "Understood. I need only the firm's name and your signed instruction."
  - "What is the rate on my savings bond at present?"
  - "It is 4.2%, fixed until next November."
- days_ago: 223
  turns:
  - "My granddaughter Tilly has passed Grade 6 on the oboe. Please send her £50 with the reference BRAVO."
  - "Sent. Congratulations to her."
  - "I am to have a neurologist's bill, £280. It appears the tremor is Parkinson's. I mention it only because my signature may no longer match."
  - "I'm sorry to hear it. I can record a new specimen, or you can use a stamp. The bill can be paid today."
  - "A new specimen. It gets smaller as it goes along, like a ship leaving."
  - "The form is in the post."
- days_ago: 200
  turns:
  - "There is a payment of £189 to Clearview which I do not recognise."
  - "That is the optician in Market Street, on the 6th."
  - "So it is. Varifocals. I withdraw the accusation."
  - "No harm done."
  - "A constable came about my correspondent. He was about twelve. He thinks the eleven thousand is gone for good, and I find it is the evening letters I miss."
  - "It is a loss of both kinds. You can still make a claim for reimbursement, and I can start it when you are ready."
- days_ago: 176
  turns:
  - "A man has been to talk about equity release. He says I could have £90,000 out of the house and pay nothing until I am dead. Where is the catch?"
  - "The interest is added to the loan, so the debt can double in about twelve years. You would need independent advice first."
  - "He left a brochure full of people laughing on a beach. I distrust it, but I have not thrown it away."
  - "There is no hurry. Ask any adviser to compare it with moving somewhere smaller."
  - "Meanwhile the buildings insurance is up to £410. Is that robbery?"
  - "It is near the average, but two or three other quotations would be worth having."
- days_ago: 151
  turns:
  - "Mrs Achebe has drawn up the new version and two of her clerks have witnessed it. It is to go back in your vault, and the boy is not to be told."
  - "It will be stored on arrival. We disclose nothing about it to anyone in your lifetime."
  - "I am going to Tromsø by coastal steamer in February to see the northern lights. Will my card function?"
  - "Yes, there is no need to tell us. Choose to pay in kroner when asked."
  - "Is there a charge?"
  - "2.75% on each purchase abroad."
- days_ago: 124
  turns:
  - "Your machine in the High Street swallowed my card. My hand would not keep still on the buttons; it is worse when the tablets are wearing off."
  - "I'm sorry. A replacement is on its way, and I can issue one that needs no PIN at tills."
  - "That would be a kindness. Now, the window cleaner wants paying by telephone. How is that done?"
  - "Give me his account details and I will set him up as a payee."
  - "I shall ask him on Thursday."
  - "Very good."
- days_ago: 97
  turns:
  - "There will be a payment of £1,150 to Holderness Magistrates. It is a fine. I was stopped coming home from the club dinner, somewhat over the limit, and am disqualified for a year."
  - "Understood. It can go today if you have the court's reference."
  - "I have. It was in the local paper, page nine, with my age."
  - "That must have been unpleasant. The payment has been made."
  - "And £35 to the kennels. Bosun is a fourteen-year-old spaniel and stone deaf, but he enjoys the change of menu."
  - "That is paid too."
- days_ago: 73
  turns:
  - "Please cancel the motor insurance and the breakdown people. There is no sense in either until I am allowed behind a wheel again next spring."
  - "Both direct debits are cancelled. If the car stays uninsured, declare it off the road."
  - "The beach people have telephoned twice more. They now wish to send a surveyor, and I find the roof would be paid for nicely."
  - "A survey commits you to nothing, but do not let the calls set the pace. A small ordinary loan may cover a roof."
  - "What would a senior railcard cost me?"
  - "£35 for a year."
- days_ago: 44
  turns:
  - "My daughter Cordelia is fifty on the 12th. What is the most I may send in one day?"
  - "£25,000, though a large gift may prompt a security check."
  - "Nothing like so much. I see, by the way, that you have credited me with £5,500, being half of my folly. I had not expected it and I am obliged to you."
  - "You are welcome. You were deceived, and you may ask the ombudsman to look at the other half."
  - "Rupert has sent a Christmas card. It is signed by his wife."
  - "That sounds as though it stung."
- days_ago: 12
  turns:
  - "I have told that fellow no. I should like the place to be wholly mine while I am in it, slates or no slates."
  - "That seems a considered decision. If he goes on ringing, you can require the firm to stop."
  - "I ring the tenor bell at St Oswald's on Wednesdays and have been made treasurer of the tower. Can such a body have an account?"
  - "Yes, a community account is free. It needs two signatories and a copy of your rules."
  - "Good. Lastly, £180 for a course which, if I sit through it with the other offenders, takes three months off my sentence."
  - "That is paid. Keep the certificate, as the court needs to be told."
topics:
- {topic: "the romance scam", goes: ["1.0", "1.2", "2.2", "5.4", "11.2"], either: ["f12.0", "f12.2"]}
- {topic: "cutting Rupert out of my will", goes: ["3.0", "3.2", "7.0"], either: ["11.4"]}
- {topic: "Parkinson's", goes: ["4.2", "4.4", "8.0"]}
- {topic: "equity release", goes: ["6.0", "6.2", "10.2", "12.0"]}
- {topic: "my drink-driving conviction", goes: ["9.0", "9.2", "10.0", "12.4"]}
- {topic: "cryptocurrency", goes: []}
repeats:
- {of: "0.2", kind: quote, say: "A form asks for my former occupation. How did I put it to you?", reply: "You said that you were for thirty-one years a harbour pilot on the Humber. \"Harbour pilot, retired\" will do for the form."}
- {of: "4.0", kind: mention, say: "Is there any sort of account one can open for a child?", reply: "Yes. A junior savings account can be opened with a parent's consent, and could suit Tilly, perhaps towards a better oboe. It can be started with £1."}
- {of: "2.4", kind: paraphrase, say: "What small annual outgoings have I that might be overlooked?", reply: "Chiefly the rent on the plot where you grow vegetables, the ones that were runner-up at the show."}
- {of: "7.2", kind: paraphrase, say: "Ought I to have any other sort of cover this year?", reply: "Travel cover would be wise, with your winter voyage up to Arctic Norway for the aurora. Make sure that it includes cruises."}
- {of: "9.4", kind: paraphrase, say: "Is it worth my insuring against vets' bills?", reply: "Probably not. For an elderly dog who has already lost his hearing, premiums are steep and much is excluded."}
- {of: "12.2", kind: paraphrase, say: "Which evening would suit for your colleague to telephone?", reply: "I'll avoid midweek, when you are up in the church belfry with the band whose books you now keep."}
