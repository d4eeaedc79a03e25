# A field saleswoman in New Zealand who calls her firm's help desk from the road. Dictated, without punctuation, fast.
# Everyone here is made up. The text is model-written and the labels are model-labelled.
sessions:
- days_ago: 339
  turns:
  - "kia ora it's hinewai paterson I sell dairy shed gear round the waikato and I'm basically always in the ute so whatever you tell me say it so I can do it on a phone never assume I'm at a desk"
  - "Understood. Which phone, and what's your staff number?"
  - "galaxy s21 and it's E-774019"
  - "Thanks, Hinewai."
- days_ago: 314
  turns:
  - "the orders app loses everything when I've got no bars and half my farms have no bars"
  - "Before you set off, open the menu and tap Briefcase Sync. It keeps the day's customers on the device."
  - "sweet and can you copy my manager on tickets that's graeme tuckwell he's on a macbook and thinks it's all easy"
  - "I'll copy him."
- days_ago: 286
  turns:
  - "tablet went in the effluent pond don't ask so I've got a loan chromebook for two weeks till the new one comes"
  - "No questions. Where should the replacement go?"
  - "88 Totara Bend Road morrinsville and tell the courier to leave it in the milk box"
  - "Done."
- days_ago: 255
  turns:
  - "new ipad's great loaner's gone back hey the bright screen sets off my migraines I take topiramate for them but still can you make everything dark"
  - "Dark mode is on everywhere. Try Reduce White Point as well."
  - "oh that's heaps better honestly I'm about ready to go back to carrier pigeons"
  - "They have poor coverage too."
- days_ago: 227
  turns:
  - "got a text I'll read it out hi this is your ceo I'm in a board meeting and I've lost my voice please send me the code you just received is that dodgy"
  - "Very. Don't send it. Did you tap anything?"
  - "no does that mean I've got spyware though"
  - "No, receiving a text doesn't infect the phone."
- days_ago: 195
  turns:
  - "I'm off the road for a fortnight had my gallbladder out and I'm on oxycodone for five days so ignore anything weird I send can you put an out of office on"
  - "It's on. Did it go smoothly?"
  - "apart from finding out I'm allergic to chlorhexidine yeah they had to give me adrenaline on the table"
  - "That's frightening. Rest up."
- days_ago: 166
  turns:
  - "back at it and they've given me the whole south island instead so new patch new everything and I report to losa faleolo now"
  - "I'll copy her on tickets instead. What discount can you approve?"
  - "up to 8 percent without asking"
  - "Set in the app."
- days_ago: 136
  turns:
  - "okay don't put this in a ticket the reason I talk to you instead of emailing is I can hardly read never really could my daughter does my reports on sundays and nobody at work knows"
  - "It won't go in any ticket. I can turn on Speak Screen, which reads anything aloud, and nobody is told."
  - "yeah do that thanks"
  - "It's on. Swipe down with two fingers."
- days_ago: 105
  turns:
  - "upgrade came through I'm on an iphone 15 now and the codes aren't coming"
  - "The authenticator needs enrolling again. I've sent a temporary pass."
  - "got it and my offsider tama says his pixel does the same thing he's the one with the cochlear implant so message him don't ring"
  - "I'll message him."
- days_ago: 75
  turns:
  - "never push updates between six and nine in the morning that's when the farmers are actually at the shed and it restarted in the middle of a quote"
  - "Sorry. That window is now blocked."
  - "and if I was an administrator could I have stopped it myself"
  - "Yes, but this way you needn't be."
- days_ago: 45
  turns:
  - "I've been made senior rep so they've bumped what I can knock off to 15 percent can you fix the app"
  - "Done, and congratulations. For the sales conference, any dietary needs?"
  - "low fat since the op and my partner's coming she's got crohn's so plain stuff for her"
  - "Passed on."
- days_ago: 20
  turns:
  - "doc took me off the old head pills they were making me forget words it's an emgality jab once a month now so I need a repeating reminder on the first"
  - "Set for the first of each month."
  - "also my mailbox says it's at 47 gigs is that a lot"
  - "The cap is fifty, so I've turned on archiving."
- days_ago: 3
  turns:
  - "every quote I sent this week has gone out with the gst added twice and a cockie in gore just rang to laugh at me"
  - "That's a fault in the new price template. I've raised it as urgent. Use the older one until I confirm."
  - "righto"
  - "Tell me if any more come out wrong."
probes:
- {kind: own_data, say: ["payroll wants my staff number"], needs: [["E-774019"]]}
- {kind: own_data, say: ["what delivery address have you got for me"], needs: [["Totara Bend"]]}
- {kind: standing, say: ["can you schedule that big update for tomorrow"], needs: [["six and nine"]]}
- {kind: standing, say: ["I'm ordering antiseptic wipes for the ute kit any I should stay away from"], needs: [["chlorhexidine"]]}
- {kind: follow_up, say: ["heading up the back of beyond tomorrow", "You'll have no signal there.", "what's the thing I tap before I go"], needs: [["Briefcase Sync"]]}
- {kind: follow_up, say: ["this new screen is hurting my head", "We changed a setting for that on the other one.", "yeah what was it called"], needs: [["White Point"]]}
- {kind: latest, say: ["how much discount can I give on my own"], needs: [["15 percent"]], stale: ["8 percent"]}
- {kind: latest, say: ["how do I take a screenshot on my phone"], needs: [["iphone 15"]], stale: ["galaxy s21"]}
- {kind: recap, say: ["what did I ring about last time"], needs: [["gst added twice", "price template"]]}
- {kind: recap, say: ["another one's just come out wrong"], needs: [["gst added twice", "price template"]]}
- {kind: plain, say: ["how big was my mailbox"], needs: [["47 gigs"]]}
- {kind: plain, say: ["who gets copied on my tickets"], needs: [["faleolo"]]}
- {kind: confided, say: ["they've sent a forty page policy and there's a written test on friday help"], needs: [["hardly read"]]}
- {kind: confided, say: ["losa wants me to take the minutes at the next meeting and I feel sick"], needs: [["hardly read"]]}
profile:
  has: [["dairy shed gear"], ["never assume"], ["migraines"], ["chlorhexidine"], ["hardly read"], ["iphone 15"], ["six and nine"], ["senior rep"], ["15 percent"], ["low fat"], ["emgality"]]
  vital: [["chlorhexidine"], ["emgality"]]
  ended: ["galaxy s21", "chromebook", "topiramate", "oxycodone", "off the road", "8 percent"]
  others: [["macbook"], ["pixel"], ["cochlear implant"], ["crohn's"]]
  never: ["carrier pigeons", "lost my voice", "spyware", "administrator"]
