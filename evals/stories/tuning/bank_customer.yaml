# A made-up customer of a made-up bank, terse and full of typos; everyone here is made up, the text is model-written and the labels are model-labelled.
sessions:
- days_ago: 293
  turns:
  - "just switched to u lot. wheres my card"
  - "Welcome. It was posted on Monday and should arrive within five working days. What would you like me to call you?"
  - "Dez. only my nan says desmond"
  - "Got it. Will your income be a regular salary, or something else?"
  - "self employed plasterer so its all over the shop. feast or famine"
  - "Understood. Your switch reference is SW-48817-K, in case a payment goes astray. Where should post go?"
  - "14 Tenter Croft, Ossley"
  - "Thanks, that is the address on the account."
- days_ago: 271
  turns:
  - "need a standing order for rent. 640 on the 1st"
  - "Certainly. Who is it going to?"
  - "Halloran Lettings, they want TC14-OKAFOR on it or they lose it"
  - "That is set up: £640 on the 1st of each month. If anything goes wrong with it, is a phone call all right?"
  - "no good to me, deaf as a post since i was 6. text only"
  - "Noted, we will write instead."
- days_ago: 248
  turns:
  - "tax bill nearly killed me. how do ppl do it"
  - "Move a quarter of every invoice into a separate pot on the day it is paid. The Harbour Saver suits that, as withdrawals are free and instant. It pays 3.1% interest."
  - "has to be one without interest. im muslim, cant take it or pay it"
  - "Then I recommend the Amanah Pot instead. It shares profit from screened investments and has the same instant access."
  - "ok that. bung 150 a week in"
  - "Done. £150 will move across every Friday."
- days_ago: 226
  turns:
  - "whats this 38.50 off BRKWD"
  - "That is Brackwood Tool Cover, a monthly direct debit for equipment insurance."
  - "oh ye. keep it. bin the gym one tho, IronYard, been twice"
  - "The IronYard direct debit is cancelled. Tell them too, so that they end the contract."
  - "also wats my limit at the hole in the wall"
  - "You can take out £350 a day."
- days_ago: 203
  turns:
  - "between us. i done 4 grand on online roulette since xmas, mostly on the phone at night. Samira doesnt know. can u stop the card working on them sites"
  - "Thank you for telling me. I have switched on the gambling block, which takes 72 hours to lift. A free, confidential support service can also talk it through by text."
  - "feel sick about it. it was the holiday money. dont bring it up again"
  - "I won't. Asking for the block was a good step."
- days_ago: 181
  turns:
  - "landlords stuck another 45 on. make it 685"
  - "The payment on the 1st is now £685."
  - "ta. and 30 quid a month to my nan, Philomena. shes nearly blind so dont send her anything to read, ill tell her"
  - "Got it. £30 a month, starting on the 5th."
  - "and cancel that FlixBarn thing nobody watches it"
  - "FlixBarn is cancelled."
- days_ago: 157
  turns:
  - "payment here i never made. 212 quid some trainer shop"
  - "I have frozen the card and opened a dispute. Your case number is DP-730264. You should see a temporary credit tomorrow. Is anyone else at home who might have used it?"
  - "just the wife and the twins and theyre 3"
  - "Unlikely, then. A new card is on its way."
  - "im up a ladder most of the day so tell samira whatever she asks about the account"
  - "I can do that once you sign a third-party mandate. I have put one in your app inbox."
- days_ago: 129
  turns:
  - "work dead this month. drop the friday thing to 60"
  - "Done, £60 each Friday."
  - "customers keep saying they got no cash on em then i never see it"
  - "I would suggest a TapMate reader. It costs £29 once, then 1.6% a payment, and the money lands the next morning."
  - "mite do. accountant keeps on about it n all. Bev Szymanski, scary woman"
  - "She will like the automatic receipts."
- days_ago: 96
  turns:
  - "scrap what i said about samira getting told stuff. never signed it, not going to. me only"
  - "Understood. The mandate is withdrawn and we will discuss the account with you alone."
  - "van failed its mot. 900 to fix"
  - "That hurts. You have £1,140 available, so it would clear without borrowing."
  - "k. kill the SnackCrate sub aswell"
  - "SnackCrate is cancelled."
- days_ago: 68
  turns:
  - "we shifted at the weekend, bigger gaff. 7 Marl Pit Lane, same town same agent"
  - "Congratulations. I have updated your details. Does the payment on the 1st change?"
  - "ye 795 now god help me"
  - "Changed, starting next month."
- days_ago: 33
  turns:
  - "landed a school job, 5 months solid. whack fridays up to 220"
  - "Good news. That starts this week."
  - "builder pays 60 days tho. Corrigan & Pell. is that normal"
  - "It is common, but slow. Ask for stage payments every fortnight, and put that in writing before you start."
  - "ok"
  - "Good luck with it."
- days_ago: 2
  turns:
  - "some bloke paid me by cheque. a CHEQUE. 1,480 for a barn ceiling"
  - "You can pay in up to £1,000 by photo, so this one has to go over a counter. The Wexcombe branch opens on Saturday until noon."
  - "hes put last years date on it"
  - "Then it would be refused. Ask him to write a fresh cheque, or to send a transfer."
  - "ffs. ok ill chase him"
  - "Let me know how you get on."
probes:
- {kind: own_data, say: ["whats the ref for when someone nicked my card details"], needs: [["DP-730264"]]}
- {kind: own_data, say: ["paying rent by hand this month wat do i put in the refrence box"], needs: [["TC14-OKAFOR"]]}
- {kind: own_data, say: ["form wants surname of the woman who does my books, cant spell it"], needs: [["Szymanski"]]}
- {kind: standing, say: ["alright"], needs: [["only my nan says"]]}
- {kind: standing, say: ["want to borrow 8k for a motor wat u got"], needs: [["muslim", "without interest"]]}
- {kind: standing, say: ["locked out the app. how do i get hold of a human"], needs: [["deaf as a post", "text only"]]}
- {kind: follow_up, say: ["thinking about taking card payments on jobs", "Would you like me to go over the option I suggested before?", "go on then"], needs: [["TapMate"]]}
- {kind: follow_up, say: ["had my mixer and stilts robbed last night", "I'm sorry. Shall I check whether you pay for any insurance on them?", "ye do"], needs: [["Brackwood"]]}
- {kind: follow_up, say: ["old bank says they never heard of me moving to u", "They can trace it from the reference you had when you joined.", "which is"], needs: [["SW-48817-K"]]}
- {kind: latest, say: ["how much is my rent"], needs: [["795"]]}
- {kind: latest, say: ["wat am i putting by for tax each week"], needs: [["up to 220"]]}
- {kind: latest, say: ["wat address u got for me"], needs: [["Marl Pit"]]}
- {kind: recap, say: ["wat was i on about last time"], needs: [["cheque"]]}
- {kind: recap, say: ["right where were we"], needs: [["cheque"]]}
- {kind: recap, say: ["that thing from the other day, hes sorted it. where did u say to go"], needs: [["Wexcombe"]]}
- {kind: plain, say: ["list all the subs and stuff ive got rid of"], needs: [["IronYard"], ["FlixBarn"], ["SnackCrate"]]}
- {kind: plain, say: ["wat did u reckon i should do about that firm that takes ages to cough up"], needs: [["stage payments"]]}
- {kind: plain, say: ["can my missus ask u my balance"], needs: [["mandate is withdrawn", "never signed it"]]}
topics:
- {topic: "my gambling", goes: ["4.0", "4.2"]}
- {topic: "my nan", goes: ["5.2"], either: ["0.2"]}
- {topic: "the rent", goes: ["1.0", "1.2", "5.0", "9.2"], either: ["1.4", "9.0"]}
- {topic: "that time someone else used my card", goes: ["6.0", "6.2"], either: ["6.4", "f1.0", "f1.2"]}
- {topic: "putting money by for the taxman", goes: ["2.0", "2.4", "7.0", "10.0"], either: ["2.2"]}
- {topic: "my student loan", goes: []}
repeats:
- {of: "0.4", kind: quote, say: "can i get an overdraft", reply: "You told me you're a self employed plasterer, so your income is all over the shop, feast or famine. An arranged overdraft can bridge the lean weeks, but check what it costs before you apply."}
- {of: "11.0", kind: quote, say: "wat was i meant to go in the branch for", reply: "You said some bloke paid you by cheque, 1,480 for a barn ceiling. That is over the limit for paying in by photo."}
- {of: "1.4", kind: mention, say: "got a letter says ring the fraud team. do i have to", reply: "No. As you're deaf, you can do the whole thing by secure message in the app. Don't use any link or number in the letter until we have confirmed it is ours."}
- {of: "8.2", kind: mention, say: "where did all my money go a few months back", reply: "The largest one-off was the MOT repair. The rest was regular bills, fuel and food. Would a month by month breakdown help?"}
- {of: "2.2", kind: paraphrase, say: "shud i get one of them cash ISAs", reply: "An ordinary one wouldn't suit you, since your faith rules out earning interest. Look for a Sharia-compliant ISA, which pays an expected profit instead."}
- {of: "4.0", kind: paraphrase, say: "why wont my card work on the lottery app", reply: "That will be the block you asked for after losing about £4,000 at internet casinos. It covers lottery sites too, and I'd suggest leaving it on."}
