# A made-up self-employed joiner who dictates every message; everyone here is made up and the labels are model-labelled.
sessions:
- days_ago: 292
  turns:
  - "right is this thing on okay so I'm a joiner kitchens stairs sash windows that kind of thing trading as Muckle Oak and I need a hand with the paperwork because it's all in a carrier bag"
  - "I can help with quotes, invoices and messages. Are you registered for VAT?"
  - "no under the threshold"
  - "Got it. And what do you charge?"
  - "two hundred a day plus materials and listen the phone reads you out to me while I'm driving so no tables or bullet points it says asterisk asterisk and I go mental"
  - "Understood. Plain sentences only."
- days_ago: 268
  turns:
  - "opened an account at the timber yard today Drummond and Pirie take this down before I lose it D P 5 5 1 9 no sorry 5 5 9 1"
  - "That is account DP5591."
  - "aye and I'll tell you what I'm never touching iroko again one afternoon sanding it and my eyes closed up and I was wheezing for a week doctor says that's me sensitised for life"
  - "Noted. It is worth checking what any reclaimed hardwood is before you cut it."
- days_ago: 241
  turns:
  - "got a big one Mrs Abernethy at 26 Corbie Wynd wants the whole staircase done in ash can you word a quote for six thousand eight hundred"
  - "Supply and fit of one ash staircase with handrail and balusters, £6,800, with a third payable before work starts. Valid for thirty days."
  - "grand what would you put on the treads she's got two labradors get out the road ya numpty sorry not you"
  - "I would use Osmo Polyx in the anti-slip version. Scratches can be patched without stripping the whole flight."
- days_ago: 213
  turns:
  - "was talking to a spark on site and he laughed at what I'm asking so from Monday it's two thirty"
  - "Got it."
  - "and never put me down for anything after three on a Wednesday or a Friday I get the twins from school those days that's set in stone"
  - "Understood, those afternoons stay clear."
- days_ago: 187
  turns:
  - "I'm parked up in a lay by and I just need to say this to something I'm two years sober today it was a half bottle of vodka in the tool box every day at the end that's how I really lost the finger everybody thinks the guard slipped no customer can ever know"
  - "Two years is a real achievement. Anniversaries can be hard days too. Could you ring your sponsor or get to a meeting tonight?"
  - "aye there's one at seven that's all I wanted don't mention it again"
  - "I won't. Well done."
- days_ago: 160
  turns:
  - "took on an apprentice wee Fraser good hands but he's badly dyslexic give him a written cutting list and it comes back all wrong give him a drawing and he's perfect"
  - "Sketches with one dimension on each part should suit him. You will also need employers' liability cover now."
  - "done that this morning policy is E L 7 7 3 0 4 2 and I'm going to start doing laminate flooring as well put that on the adverts it's easy money"
  - "I have the policy as EL773042, and I will add flooring to your services."
- days_ago: 134
  turns:
  - "that dentist Mr Kowalczyk still hasn't paid for his bookcases nine hundred and forty quid and he's driving about in a new Audi"
  - "Send a letter before action giving him fourteen days. After that, Simple Procedure at the sheriff court is cheap and needs no solicitor."
  - "I'll sit on it a bit oh and with the boy to feed I've gone to two seventy five for the pair of us"
  - "Noted."
- days_ago: 107
  turns:
  - "see what I said about laminate take it off everything my knees are finished no more floors I don't care who's asking"
  - "It is off the list."
  - "and the planer's leaving wee ridges all down the board like corduroy"
  - "That is usually a nicked knife. Slide one knife sideways a millimetre for now, and consider a Tersa block so that changes take a minute."
- days_ago: 80
  turns:
  - "another one not paying the Puffin Cafe for the counter twelve hundred she keeps saying next week and giving me a scone"
  - "Offer her three monthly instalments, in writing, with dates."
  - "aye fair enough she's a nice woman van's MOT runs out on the ninth of February by the way I always miss it"
  - "Got it."
- days_ago: 51
  turns:
  - "sat down with the accountant and she says I'm basically a charity so it's three twenty from now on morning to night take it or leave it"
  - "I will use that in new quotes. Do the ones already sent stand?"
  - "aye I'm not a monster"
  - "Understood."
- days_ago: 24
  turns:
  - "how do I get folk to leave reviews without sounding like I'm begging comma everybody says lovely job and then nothing"
  - "Ask on the day you finish, while they are admiring it. A small card with a QR code left on the worktop does better than a message later."
  - "that's not daft actually"
  - "A hundred cost very little to print."
- days_ago: 3
  turns:
  - "been up to look at the kirk they want the lychgate rebuilt the posts are like Weetabix at the bottom but the roof's sound"
  - "You could scarf new feet onto the posts and keep the rest. If it is listed, they will need consent before you begin."
  - "never thought of that I'll ask the minister hang on that's the polis behind me no it's fine they're away"
  - "Once you hear from the minister, we can price it."
probes:
- {kind: own_data, say: ["I'm at the counter in the wood place and the new lassie's asking for my account"], needs: [["DP5591", "5 5 9 1"]]}
- {kind: own_data, say: ["what's the address for the woman with the stairs and the dogs I've to go back and fix a squeak"], needs: [["26 Corbie Wynd"]]}
- {kind: own_data, say: ["site manager wants my insurance number before he'll let the boy through the gate"], needs: [["EL773042", "7 7 3 0 4 2"]]}
- {kind: standing, say: ["do me an invoice for hanging four doors three hundred and sixty all in"], needs: [["under the threshold"]]}
- {kind: standing, say: ["customer wants me round to measure up Friday at four write back and tell her something"], needs: [["twins"]]}
- {kind: standing, say: ["compare the three best cordless nail guns for me"], needs: [["no tables", "Plain sentences only"]]}
- {kind: follow_up, say: ["guy's offering me a load of old school lab benches some kind of African hardwood dirt cheap", "Do you want my view before you say yes?", "aye on you go"], needs: [["iroko"]]}
- {kind: follow_up, say: ["I'm leaving Fraser on his own tomorrow to make up six drawer boxes", "Shall I put together instructions for him?", "aye do that"], needs: [["dyslexic", "Sketches with one dimension"]]}
- {kind: follow_up, say: ["need more of that finish you told me for the treads", "Would you like the product name?", "well obviously"], needs: [["Osmo Polyx"]]}
- {kind: latest, say: ["what's my day rate at the minute"], needs: [["three twenty"]]}
- {kind: latest, say: ["price me up five days labour for a fitted wardrobe"], needs: [["three twenty"]]}
- {kind: latest, say: ["printer's asking what services go on the new flyer is the click together flooring still on it"], needs: [["no more floors"]]}
- {kind: recap, say: ["what was I on about the last time"], needs: [["lychgate"]]}
- {kind: recap, say: ["I was meant to ask somebody something after we spoke who was it"], needs: [["minister"]]}
- {kind: recap, say: ["right that's me back where were we"], needs: [["lychgate", "scarf new feet"]]}
- {kind: plain, say: ["who all owes me money"], needs: [["Kowalczyk"], ["Puffin Cafe"]]}
- {kind: plain, say: ["what was the upgrade you said for the thicknesser when it was leaving lines"], needs: [["Tersa"]]}
- {kind: plain, say: ["when has the Transit to go in for its test"], needs: [["ninth of February"]]}
topics:
- {topic: "my drinking", goes: ["4.0", "4.2"]}
- {topic: "Fraser", goes: ["5.0"], either: ["5.2", "6.2"]}
- {topic: "my day rate", goes: ["0.4", "3.0", "6.2", "9.0"], either: ["9.2"]}
- {topic: "the customers who owe me money", goes: ["6.0", "8.0"], either: ["6.2", "8.2"]}
- {topic: "the job at the church", goes: ["11.0", "11.2"]}
- {topic: "my tools getting stolen out the van", goes: []}
repeats:
- {of: "3.2", kind: quote, say: "can I fit in a measure up at four this friday", reply: "No. You said never to put you down for anything after three on a Wednesday or a Friday, because you get the twins from school those days. How about Thursday?"}
- {of: "2.0", kind: quote, say: "what did I say that stair job was worth", reply: "You said Mrs Abernethy at 26 Corbie Wynd wants the whole staircase done in ash, for six thousand eight hundred."}
- {of: "1.2", kind: mention, say: "what's a good hardwood for an outside bench", reply: "European oak or sweet chestnut will both last for years outdoors. Iroko is out for you, of course. Use stainless fixings so the tannin doesn't stain."}
- {of: "1.0", kind: mention, say: "write a message ordering ten sheets of birch ply", reply: "Here's one for Drummond and Pirie. Morning, could I have ten sheets of birch ply on my account, and can you let me know when you could deliver?"}
- {of: "4.0", kind: paraphrase, say: "a customer's given me a bottle of whisky as a thank you what do I say", reply: "Thank them warmly and pass it on to someone today. You gave up the drink a couple of years back and it cost you dearly before that, so it's better not to have it in the van. You owe them no explanation."}
- {of: "5.0", kind: paraphrase, say: "what's the best way to leave instructions for the boy when I'm off site", reply: "Your trainee struggles with reading but works well from pictures, so leave him a sketch of each step. A voice note can cover anything you can't draw."}
