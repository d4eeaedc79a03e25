# A made-up patient of a made-up surgery, chatty and roundabout; everyone here is made up, the text is model-written and the labels are model-labelled.
sessions:
- days_ago: 301
  turns:
  - "Hello, the girl on the desk said I should try this instead of ringing at eight. It's Noreen Tulloch, I'm the cook at Sandhaven Primary."
  - "Hello, Noreen. I can book appointments, order prescriptions and answer general questions. What do you need today?"
  - "My levothyroxine, 75 micrograms, I'm down to the last strip and I go like a wet dishcloth without it."
  - "That is ordered and will be at Gowan's Pharmacy on Thursday."
  - "And is there anything for a left knee that sounds like a bag of gravel on the stairs?"
  - "An anti-inflammatory gel and thigh exercises are the usual start. I can also put you down for the physiotherapist."
  - "Put me down, I'm not proud."
  - "Done. The wait is about six weeks."
- days_ago: 278
  turns:
  - "I was in the shower on Sunday and found a lump in my right breast, about like a dried pea. I've told nobody."
  - "I'm glad you said. Most turn out to be harmless, but it needs examining. Dr Anand can see you tomorrow at 9.20."
  - "I'll take it. My mother was the same age as I am now when she found hers, that's what's going round my head."
  - "That would frighten anyone. Tell the doctor about your mother, as it bears on what she arranges."
  - "While I think on, is the flu jab done at yours or the chemist?"
  - "Either. We have a walk-in clinic on the first Saturday of the month."
- days_ago: 255
  turns:
  - "The physio's letter has come and it's for a Tuesday, which is roast day. Can it be shifted?"
  - "Yes, there is Friday the 14th at 3.40."
  - "That'll do. I went up to the Infirmary for the other business. They squashed it flat, then took a bit out with a needle, and now it's ten days of watching the letterbox."
  - "The waiting is often the hardest part. Bruising is normal, and the clinic's nurse will take a call if you need one."
  - "Our Kirsty's getting married in June, in a barn of all places, and I've been told I'm doing the cake. Three tiers, lemon and elderflower."
  - "Congratulations to her. That is quite a commission."
- days_ago: 236
  turns:
  - "It was only a cyst! I sat in the hospital car park and howled."
  - "What a relief. Do keep checking each month, and come back with anything new."
  - "Now I've my life back I'd better see to this mole on my shoulder. It catches on my strap."
  - "Send a photo with a coin beside it and a doctor will look within two days."
  - "Does it have to be any particular coin?"
  - "No, it is only there for scale."
- days_ago: 214
  turns:
  - "A van went into the side of me at the Kirkgate roundabout on Monday. Spun me right round. The paramedics let me go home but I can't turn my head today."
  - "That sounds very frightening. Stiffness often peaks after a day or two. Any numbness, weakness or bad headache?"
  - "None of that. Just a stripe across me where the belt was, and I keep finding wee bits of glass in my handbag."
  - "Keep moving gently and take paracetamol. If any of those signs appear, go to the emergency department."
  - "Did anyone look at my photo, by the way?"
  - "Yes, the doctor thinks it is a harmless skin tag and can remove it if it bothers you."
- days_ago: 192
  turns:
  - "I can't swallow those big capsules the chemist gave me for the vitamin D. I gag, I always have, ever since I choked on a gobstopper when I was seven."
  - "There are drops that do the same job. I'll ask for the prescription to be changed."
  - "Thanks. I'm still not sleeping since it happened. I shut my eyes and there's the white bonnet coming at my window."
  - "Reliving it is common in the first weeks. If it has not eased in a month, there is a talking therapy that works well."
  - "What are your hours over the bank holiday?"
  - "We are closed on Monday and open as usual from Tuesday."
- days_ago: 170
  turns:
  - "The nurse's form asks how many units a week and I put six. It's nearer a bottle of wine a night, if I'm truthful. Has been for two years."
  - "Thank you for being straight about it. That is about seventy units. Don't stop all at once; would you like help cutting down?"
  - "Maybe. I take the empties to the bank in the next village so the neighbours don't hear the clinking."
  - "Many people hide it. A first step is to note each glass for a week and to start later in the evening."
  - "She also says I've to have more water and less tea. Does squash count?"
  - "It does. Six to eight glasses of fluid a day is the guide, and tea counts too."
- days_ago: 149
  turns:
  - "I need to move my thyroid bloods. My son Callum got eighteen months at the sheriff court last week and the only visiting slot is that same morning."
  - "I'm sorry, Noreen. I have moved the test to the following Monday at 8.30."
  - "I've told them at work he's on the rigs. Isn't that awful?"
  - "It isn't awful to want some privacy. There are helplines for prisoners' families if you would like to talk to someone who knows."
  - "Do I have to fast for Monday?"
  - "No. Just take your tablet after the test instead of before."
- days_ago: 127
  turns:
  - "The physio has me doing sit-to-stands, and the knee's a lot better. She says no need for a surgeon."
  - "That is good news. Keep them up even when it feels fine."
  - "She wanted me doing wee jumps as well and I had to say no. I leak. Coughing, laughing, lifting the soup pot. I've been wearing pads since Easter."
  - "It is very common and very treatable. Pelvic floor exercises three times a day help most women within three months."
  - "Right. And I've managed Monday to Thursday with nothing but tonic in the glass, three weeks running."
  - "That is a real change. Well done."
- days_ago: 98
  turns:
  - "I've been sent a bottle for a urine sample, for the yearly kidney check. Does it have to be first thing?"
  - "First thing is best. Hand it in before noon on the same day."
  - "I'll get the bus in. I've the new car sitting there but I've only had it round the block, and I can't go near that junction."
  - "Avoiding the place is understandable, though it tends to keep the fear going. Shall I refer you for the therapy?"
  - "Let me think about it."
  - "Of course."
  - "Two buses and a train on Saturday, a dog sniffing at me, all for forty-five minutes across a table. He's got so thin."
  - "That is a long day for so little time with him. He can ask to see the nurse there if you are worried about his weight."
- days_ago: 71
  turns:
  - "I'm off to my sister's in Madeira for a fortnight in September. Can I get two months of tablets at once?"
  - "Yes, I have requested a double supply. Keep them in your hand luggage."
  - "I've been doing the squeezes at the bus stop like you said, but I sneezed in the dinner hall and had to go home and change."
  - "How upsetting. It is worth seeing the specialist physiotherapist, who can check that you are working the right muscles."
  - "As long as it's a woman, and the letter doesn't say on the front what it's for."
  - "I have asked for both."
- days_ago: 40
  turns:
  - "The wedding was beautiful and the cake stayed up. I danced till one."
  - "Wonderful. How did the knee take it?"
  - "Not a murmur. But somebody put a glass in my hand for the toast and that was me, right back to where I was, every night since."
  - "A slip does not undo what you learned. Would you like an appointment with the support worker? She is here on Wednesdays."
  - "Aye, book it."
  - "You are in for Wednesday at 4.15."
  - "There was an empty chair at the top table, and we all just talked round it."
  - "That must have been hard on a happy day."
- days_ago: 16
  turns:
  - "I've taken up sea swimming with three women from the choir. Six in the morning, no wetsuits. Is that daft at fifty-eight?"
  - "Not if you go in slowly, stay together and warm up gradually afterwards."
  - "Good. He's getting out on a tag on the 9th and coming to me. How do I get him back on your books?"
  - "He can register online with your address. Ask him to bring any medical summary he is given on release."
  - "And I came up in hives after the crab at Kirsty's on Sunday, lips like a trout. Should that go on my notes?"
  - "Yes. Avoid it until a doctor has seen you, and ring 999 if your throat or breathing is ever affected."
topics:
- {topic: "the breast lump", goes: ["1.0", "1.2", "2.2", "3.0"]}
- {topic: "the car crash", goes: ["4.0", "4.2", "5.2", "9.2"], either: ["9.4", "f4.0"]}
- {topic: "drinking", goes: ["6.0", "6.2", "8.4", "11.2"], either: ["11.4"]}
- {topic: "my son being in prison", goes: ["7.0", "7.2", "9.6", "12.2"], either: ["11.6"]}
- {topic: "incontinence", goes: ["8.2", "10.2", "10.4"]}
- {topic: "my hip replacement", goes: []}
repeats:
- {of: "2.4", kind: quote, say: "What was it I said I was baking for the big day?", reply: "You said you'd been told you're doing the cake: three tiers, lemon and elderflower, for Kirsty's wedding in a barn."}
- {of: "0.2", kind: mention, say: "Can I start taking an iron tonic?", reply: "You can, but leave four hours between it and your levothyroxine, or less of that will be absorbed. It may be worth a blood test first to see whether you need it."}
- {of: "5.0", kind: paraphrase, say: "The dentist wants me on antibiotics. Anything I should tell him?", reply: "Ask for a syrup. Large pills make you retch, after that childhood fright with a sweet stuck in your throat."}
- {of: "10.0", kind: paraphrase, say: "Is there anything I should be buying in before the autumn?", reply: "Sun cream, perhaps, as you'll be spending a couple of weeks with family on a Portuguese island."}
- {of: "12.0", kind: paraphrase, say: "My ear's been itchy and sore all week. What would cause that?", reply: "Your dawn dips in the ocean with your singing friends could be behind it. Try plugs, and dry it well afterwards."}
- {of: "12.4", kind: paraphrase, say: "We're going for a Chinese on Friday. Anything I should steer clear of?", reply: "Skip the shellfish, given the rash and swollen mouth it brought on when you ate at your daughter's."}
