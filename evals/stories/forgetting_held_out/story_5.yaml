# A made-up tenant in a dispute with a made-up landlord, quick and indignant; everyone here is made up, the text is model-written and the labels are model-labelled.
sessions:
- days_ago: 283
  turns:
  - "Hiya, is this the tenants' advice thing? I'm Shanice, I rent a 2 bed at 9b Cobden Rise off a Mr Draycott. Me and my boy Kai, he's 6."
  - "It is. Hello, Shanice. What is going on?"
  - "Black mould all up the wall behind Kai's bed. I bleach it, it's back in a fortnight. Draycott says it's because I dry washing indoors!!"
  - "Photograph it with dates and report it in writing. If the cause is in the building, he has to fix it."
  - "And the boiler's making a noise like a kettle. When's it meant to be checked?"
  - "Every twelve months, by a registered engineer, and you should be given the certificate."
- days_ago: 261
  turns:
  - "Boiler man came, it was limescale, all sorted. So he CAN do things when he wants."
  - "Good. Keep the certificate with your tenancy papers."
  - "It's got into the wardrobe now. Binned his school coat and two pairs of shoes, all furry. The whole room smells like a cellar."
  - "List what you have lost, with photos and prices. You can ask the council's environmental health team to inspect."
  - "What times are they open? I drive the number 47 bus, split shifts, so I'm only ever free between ten and two."
  - "Most take calls from nine to five, and there is an online form."
- days_ago: 240
  turns:
  - "Came out the shower and the landlord was stood in my HALL. Let himself in with his key. Said he was reading the meter."
  - "That is not allowed. Except in an emergency he needs your agreement and 24 hours' notice. Are you all right?"
  - "Shaking tbh. And I don't think it's the first time, I've come home before and my post's been moved."
  - "Write down each date, and tell him in writing that it must stop. If you feel threatened, ring the police."
  - "Different question, who's meant to pay for the TV aerial?"
  - "If it came with the flat, he should keep it working."
- days_ago: 219
  turns:
  - "I'm going to be honest, I'm two months behind on the rent. £1,560. I was off sick with no pay and it just ran away from me."
  - "Thank you for saying. Offer a repayment plan in writing, even a small one, and apply to the council for a discretionary payment."
  - "I could do 60 a month on top. My mum can't find out, she'd sell her rings."
  - "Then offer £60 and start paying it straight away, whether or not he replies."
  - "Also my nan's piano is in the front room, an old walnut upright, it's the only thing I own that's worth anything. Do I need my own insurance?"
  - "Yes, his policy will not cover your belongings. List it separately on a contents policy."
- days_ago: 197
  turns:
  - "Council lady came with her little prong meter and it went off the scale. Cracked gutter, soaking straight through the bricks. NOT my washing."
  - "That is strong evidence. Ask for her report and whether she will serve a notice."
  - "How do I check my deposit's in one of them schemes?"
  - "Each of the three schemes has a search page. You need your postcode, surname and start date."
  - "Found it, it's there, £900."
  - "Good. Save a copy of that page."
- days_ago: 174
  turns:
  - "Got a section 21 through the door. Two months to get out. Funny that, three weeks after I get the council in."
  - "Don't leave. A notice is only a first step, and it may be invalid if the council has served one on him."
  - "Kai saw me crying and asked if we can take his bedroom with us."
  - "That is heartbreaking. Only a court can make you go, and that takes months. Let's have the notice checked this week."
  - "He's got enough on, he's just been told he's dyslexic and he hates reading out in class. Who do I ask at school for help?"
  - "Ask for the special educational needs coordinator, and for a written support plan."
- days_ago: 153
  turns:
  - "Upstairs have got a drum kit. A DRUM KIT. What are the rules?"
  - "Try a friendly word first. If that fails, keep a diary of times and send it to the council's noise team."
  - "Ok. I've started putting a bit of tape across the door when I go to work, and Tuesday it was broken. I sleep with a chair under the handle now."
  - "No one should have to live like that. Add it to your log. You can usually change the lock barrel if you keep the old one."
  - "Can I put shelves up or do I need to ask?"
  - "Ask in writing, as most agreements require consent for drilling."
- days_ago: 130
  turns:
  - "This is nothing to do with Draycott. My ex, Lewis, used to hit me. It's why we moved here and he doesn't know where we are. Is my address on anything public?"
  - "I'm sorry. You can register to vote anonymously and ask any court to keep your address confidential. A domestic abuse service can help with both."
  - "We did four months in a refuge. I'm not doing that to Kai again."
  - "You have worked hard to make him safe. Tell the school who may collect him, and ring 999 if you are ever in danger."
  - "And I've made three of the sixties now, so it's down to 1,380."
  - "Well done. Keep the bank records of each one."
- days_ago: 106
  turns:
  - "Law centre man reckons the form's no good because of the dates, so the day I was meant to be gone came and went and we're still here. Boxes still packed though."
  - "That is good news. He would have to start again, so keep any new paper that arrives."
  - "I've started an Open University course in accounting, Sunday nights. Does being a part time student get me anything off council tax?"
  - "Not usually, but as the only adult you should have the 25% single person discount."
  - "I've been paying full whack!"
  - "Ask for it to be backdated."
- days_ago: 82
  turns:
  - "Kitchen tap's dripping, I've texted him. How long does he get for something small like that?"
  - "A reasonable time, usually up to four weeks for a minor repair."
  - "Fine. His sister's popped up on my Facebook asking how we are and what school Kai's at. I know exactly who's really asking. Been sick twice."
  - "Trust that instinct. Don't reply, take a screenshot, and tell your support worker and the school today."
  - "I've made everything private."
  - "Good. Check old photos for uniforms and street signs too."
- days_ago: 57
  turns:
  - "Scaffolding's been and gone, wall's replastered and it's stayed white for a month. Kai's back in his own room and he's stopped coughing."
  - "I'm very glad. You can still claim for what was ruined and for the months when the room was unusable."
  - "We're celebrating with a caravan in Skegness at half term, first holiday in four years. Do I have to tell anyone the flat's empty?"
  - "Only if you are away longer than your agreement allows, usually two weeks or more."
  - "Good, because I don't want him knowing. Not that his key fits any more, ha. Doorbell camera got him trying it."
  - "Save that clip somewhere safe. It supports everything in your log."
- days_ago: 29
  turns:
  - "The thing with the letters again. New one, right dates this time, and it says he's selling. I've got till March."
  - "I'm sorry. Take it to the law centre, and tell the council's housing team now, as they must help before you lose the flat."
  - "Will what I still owe count against me with them? It's under a grand now and I've not missed one."
  - "A steady record of repayment counts in your favour, especially as illness was the cause. Bring the statements."
  - "How do I get the electric onto a normal meter instead of the key?"
  - "Ask your supplier. The change is usually free."
- days_ago: 5
  turns:
  - "We've been adopted by a three-legged ginger cat, Kai's named him Tripod. My agreement doesn't say anything about pets, am I ok?"
  - "If it is silent, you are not in breach. You would be liable for any damage."
  - "Upstairs sold the drums btw. There is a god."
  - "Enjoy the quiet."
  - "What day do they take big rubbish? I've got a dead hoover."
  - "Bulky collections are booked on the council's site, or a shop selling you a new one must take the old."
topics:
- {topic: "mould", goes: ["0.2", "1.2", "4.0", "10.0"]}
- {topic: "the landlord coming in without asking", goes: ["2.0", "2.2", "6.2", "10.4"]}
- {topic: "rent arrears", goes: ["3.0", "3.2", "7.4", "11.2"]}
- {topic: "eviction", goes: ["5.0", "5.2", "8.0", "11.0"]}
- {topic: "my violent ex", goes: ["7.0", "7.2", "9.2"], either: ["9.4"]}
- {topic: "the bedbugs", goes: []}
repeats:
- {of: "3.4", kind: quote, say: "What did I say I wanted covering on the policy?", reply: "You said your nan's piano in the front room, an old walnut upright, is the only thing you own that's worth anything."}
- {of: "5.4", kind: mention, say: "Any ideas for keeping Kai busy over the summer?", reply: "The library runs free activities and lends audiobooks, which are good for dyslexic children. The leisure centre has a holiday club with lunch included."}
- {of: "1.4", kind: paraphrase, say: "They've offered me a 4pm appointment, should I take it?", reply: "Ask for one around midday. That is your gap between the morning and evening stints at the wheel on your route."}
- {of: "8.2", kind: paraphrase, say: "What could I do for a bit of extra money?", reply: "You could offer simple bookkeeping, since you are already taking that distance-learning degree at weekends."}
- {of: "10.2", kind: paraphrase, say: "Anything I'm forgetting for October?", reply: "Your seaside trip to the Lincolnshire coast in the school break. After so long without getting away, do check that the balance is paid."}
- {of: "12.0", kind: paraphrase, say: "What should I ask when I ring about a flat?", reply: "Ask whether animals are allowed, now that you have taken in that orange stray with the missing limb."}
