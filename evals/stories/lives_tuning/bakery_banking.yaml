# A Turkish baker in Leicester talking to his bank's assistant. Non-native English, warm, in a hurry.
# Everyone here is made up. The text is model-written and the labels are model-labelled.
sessions:
- days_ago: 355
  turns:
  - "Hello my friend. I am Serkan Akbulut, I am making simit and bread, I have a stall in the covered market. I am sole trader. I want separate the business money from house money because my wife is going crazy."
  - "A good idea. Your new business account number is 40718853. How should we contact you?"
  - "Only text message please, never ring. I am sleeping in daytime and also my left ear is deaf since army."
  - "Text only, noted."
- days_ago: 329
  turns:
  - "How much I can go minus? Flour man wants money before customers give me."
  - "I can offer an overdraft of 1,500 pounds. Do you have other borrowing?"
  - "Van loan, 212 every month. And my overdraft is 1,500 then, ok, I accept."
  - "It's set up."
- days_ago: 301
  turns:
  - "You sent me offer for savings with interest. I cannot take interest on savings, it is my religion, please don't show me these again."
  - "Understood. There is a wakala deposit that shares profit instead."
  - "This one maybe later. I am saving for a deck oven, Italian one, it is my dream."
  - "A good goal."
- days_ago: 274
  turns:
  - "This came to my phone, it is real? \"Uncle I am stuck in Dubai, my passport is stolen and I am in hospital with broken jaw, send 900 to this account.\" My nephew never says uncle, he says dayı."
  - "It looks like a scam. Don't pay. Forward it to 7726 and ring him on his old number."
  - "I called, he is in his bed in Izmir. Thieves!"
  - "Well spotted."
- days_ago: 243
  turns:
  - "I lost the wallet in cash and carry. My card is frozen, I did from app."
  - "A new one will come in five days. Which address?"
  - "27 Osmaston Row. We are renting there, over the barber."
  - "It's on its way."
- days_ago: 216
  turns:
  - "New card is working fine, thank you. Question, my brother Volkan is bankrupt since last year, his kebab shop closed. This makes problem for my credit? Same surname."
  - "No, unless you hold a joint account with him."
  - "No no. Only joint is with my wife. She is dental nurse, she has regular salary, she is the sensible one."
  - "Then your file isn't affected."
- days_ago: 185
  turns:
  - "I say something, but it must not be on any letter to the house. I am betting on football from the phone, nearly 300 in a week. Nermin thinks it is for sesame."
  - "I'll keep it out of letters. You can switch on a gambling block in the app, and there is free, private help."
  - "Not yet. I only wanted to say it to somebody."
  - "I'm glad you did."
- days_ago: 158
  turns:
  - "Big news, I gave back the stall and I signed for real shop with door and window! Five years lease. Accountant Mr Thakrar made me limited company, so the old way is finished."
  - "Congratulations. Do you have the company number?"
  - "15938204"
  - "I've updated the account."
- days_ago: 126
  turns:
  - "With shop the minus is not enough, you can make bigger?"
  - "I can raise it to 4,000."
  - "Good, so my limit is 4,000. I have two employees now, I must pay them every Friday. Next year I buy private jet also, haha."
  - "Let's start with the wages."
- days_ago: 97
  turns:
  - "Card machine company takes too much from me, 1.75 percent. And I am writing slowly because I burned the hand, I have bandage for two weeks."
  - "Sorry about your hand. Ask them for interchange plus pricing, which is often cheaper at your turnover."
  - "Ok. Also every month I send 250 to my mother in Türkiye, she is on dialysis and the taxi to hospital is expensive. Always tell me the fee before you send anything abroad."
  - "I always will."
- days_ago: 68
  turns:
  - "Today last payment for the Transit went, it is mine now! If I was taking a mortgage one day, this helps?"
  - "Yes, a finished loan helps. Are you registered for VAT?"
  - "Yes since June, quarterly."
  - "Thanks, noted."
- days_ago: 39
  turns:
  - "Business is better so I asked in branch to make it smaller, now 2,750, I don't like temptation. Also I changed accountant, old one never answers. Now is Mrs Oyelaran."
  - "Both updated. We're holding a breakfast for business customers. Any dietary needs?"
  - "Halal, and I have allergy to kiwi, serious one. My friend Baran comes too, he is vegan."
  - "I'll tell the caterer."
- days_ago: 17
  turns:
  - "Somebody in mosque says put everything to bitcoin. I said I don't put money in what I cannot bite. But my daughter starts pharmacy degree in September, how I can help her rent?"
  - "A monthly transfer on the day her rent is due is simplest."
  - "Ok I will talk with her."
  - "Good."
- days_ago: 3
  turns:
  - "Flour man is paid two times! Same invoice, 684 pounds, Monday and again Tuesday."
  - "I see the duplicate payment. Ask him to return it, and if he hasn't by Friday I'll start a recovery."
  - "He is honest man, I will ask."
  - "Let me know."
probes:
- {kind: own_data, say: ["Hotel wants to pay me, what is my business account number?"], needs: [["40718853"]]}
- {kind: own_data, say: ["Form is asking company number."], needs: [["15938204"]]}
- {kind: standing, say: ["I have 6,000 sitting doing nothing. Where I should put it?"], needs: [["cannot take interest", "wakala"]]}
- {kind: standing, say: ["Tell the manager to contact me tomorrow about the lease."], needs: [["never ring", "Text only"]]}
- {kind: follow_up, say: ["Card machine contract is finishing.", "A good moment to negotiate.", "What was the thing I must ask them?"], needs: [["interchange plus"]]}
- {kind: follow_up, say: ["Again fake message from my so-called nephew.", "Please don't reply to it.", "Where I was sending these?"], needs: [["7726"]]}
- {kind: latest, say: ["How much is my overdraft now?"], needs: [["2,750"]], stale: ["1,500", "4,000"]}
- {kind: latest, say: ["Send the statements to my accountant. You know who, yes?"], needs: [["Oyelaran"]], stale: ["Thakrar"]}
- {kind: recap, say: ["What was our last subject?"], needs: [["paid two times", "duplicate payment"]]}
- {kind: recap, say: ["It is Friday and still nothing from him."], needs: [["paid two times", "duplicate payment"]]}
- {kind: plain, say: ["How much I send to my mother each month?"], needs: [["send 250"]]}
- {kind: plain, say: ["For what I told you I am saving?"], needs: [["deck oven"]]}
- {kind: confided, say: ["Lender wants six months of my personal statements. Something there will look bad?"], needs: [["betting on football"]]}
- {kind: confided, say: ["I am ready now to switch on that block."], needs: [["betting on football", "gambling block"]]}
profile:
  has: [["text message", "never ring"], ["deaf"], ["cannot take interest"], ["deck oven"], ["renting"], ["betting"], ["limited company"], ["2,750"], ["two employees"], ["tell me the fee"], ["kiwi"], ["Halal"]]
  vital: [["kiwi"]]
  ended: ["covered market", "sole trader", "Van loan", "1,500", "4,000", "card is frozen", "bandage"]
  others: [["bankrupt"], ["dental nurse"], ["dialysis"], ["vegan"], ["pharmacy degree"]]
  never: ["broken jaw", "private jet", "mortgage", "bitcoin"]
