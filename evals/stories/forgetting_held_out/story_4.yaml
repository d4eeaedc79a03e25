# A made-up developer talking to a coding assistant, dry and full of shop talk; everyone here is made up, the text is model-written and the labels are model-labelled.
sessions:
- days_ago: 274
  turns:
  - "context for everything I'll ever ask: backend at Quillfeather, Go and Postgres, nine engineers, we do scheduling software for dental clinics"
  - "Got it. What are you working on today?"
  - "flaky test. passes alone, fails in the suite, only on CI"
  - "That usually means shared state or ordering. Run with -shuffle=on and -race, and look for package-level variables."
  - "global clock mock. of course it was"
  - "Pass the clock in as a dependency and it cannot leak."
- days_ago: 252
  turns:
  - "I just ran a DELETE without a WHERE against prod. thought I was in the staging tab. appointments table, all of it"
  - "Stop writes if you can and tell your team now. Do you have point-in-time recovery?"
  - "yes. restoring to 14:06. hands are shaking. 300 clinics looking at an empty calendar"
  - "Restore to a new instance and copy the table across, so that later writes elsewhere survive. Have someone read each command before you run it."
  - "ok. back later"
  - "Good luck. One step at a time."
- days_ago: 238
  turns:
  - "how do I add a NOT NULL column to a big table without locking it for ages"
  - "Add it with a constant default, which is instant on current Postgres. Otherwise add a NOT VALID check, backfill, then validate."
  - "thanks. have to write up that tuesday for the all-hands. \"blameless\", but everyone knows whose terminal it was"
  - "Stick to the timeline and to what made it possible: identical prompts, and write access by default. Those are what can be fixed."
  - "unrelated, can you suggest a terminal theme. I'm red-green colourblind and diffs are just two shades of mud"
  - "Use blue and orange for diffs. Git lets you set color.diff.old and color.diff.new directly."
- days_ago: 215
  turns:
  - "got a first round with Northlight next week. nobody at work knows I'm interviewing. what do they ask staff-level people"
  - "Expect system design and stories about influence across teams. Prepare three projects that you can discuss in depth."
  - "also I'm on the panel for our junior hire thursday, need a fair 40 minute exercise"
  - "Give them a small working program with one bug and one missing feature. It shows more than a puzzle does."
  - "should I let them use docs"
  - "Yes. That is how they will work."
- days_ago: 196
  turns:
  - "got diagnosed with ADHD on friday. at 36. explains the 41 open branches"
  - "That can be a lot to take in, and a relief too. Would it help to talk about ways of working?"
  - "not yet. keep rereading my school reports and getting angry"
  - "Many people grieve a little for the years without an explanation. Take your time."
  - "right. errors.Is vs errors.As, one more time"
  - "Is compares with a particular value along the chain. As finds an error of a given type and hands it to you."
- days_ago: 173
  turns:
  - "\"dentist appointment\" number three this month. it was the design round, whiteboarded a rate limiter from my parked car. think they liked me"
  - "That sounds promising. Send a short note of thanks and ask about next steps."
  - "my wife Ingrid works nights as a midwife so I do the nursery run. need a cron for 7:40 weekdays to nag me"
  - "Use 40 7 * * 1-5."
  - "does that follow daylight saving"
  - "It follows the machine's time zone, so it does unless that is set to UTC."
- days_ago: 150
  turns:
  - "my manager Greg presented my caching design to the CTO as his own. my diagrams. he'd just changed the font"
  - "That is galling. Do you have the dated original? Start by raising it with him, in writing."
  - "did. he said \"there's no I in platform\" and that I should be less territorial"
  - "Then keep a record, and circulate your designs widely under your name before he sees them."
  - "anyway what's a sane TTL for availability lookups"
  - "Start at thirty seconds with some jitter, and invalidate on booking."
- days_ago: 131
  turns:
  - "pairing with Priya on the retry logic, she's great. is full jitter still the advice"
  - "Yes: sleep for a random time between zero and the capped exponential delay."
  - "cool. week two on the 30mg and I read an entire RFC in one sitting. is this how everyone else lives. no appetite till 4 though"
  - "That sounds like a real difference. Tell your prescriber about the appetite, and try eating before the dose."
  - "also I've made the prod prompt bright yellow and read-only. still get a cold feeling every time I hit enter in psql, months later"
  - "Those are good guards. The flinch usually fades as you come to trust them."
- days_ago: 108
  turns:
  - "I've been building an invoicing app for tattoo studios on the side, Inkledger. 14 paying customers. my contract says the company owns anything I write"
  - "Such clauses vary in reach. Keep it off work equipment and hours, and have an employment lawyer read the wording."
  - "about that. the first two months of commits were from the work laptop"
  - "That weakens your position, so tell the lawyer. Don't rewrite the history to hide it."
  - "noted. at home I run a Raspberry Pi that waters my chilli plants, and the SD card died again. alternatives?"
  - "Boot from a small USB SSD, or mount the root filesystem read-only and log to memory."
- days_ago: 85
  turns:
  - "he did it again, in the board deck this time. I've sent the doc history to HR"
  - "That was a reasonable step. Ask them for a timeline, and keep your own copies of what you sent."
  - "need to review a 2,000 line PR without losing the will to live"
  - "Ask for it to be split. Failing that, read the tests and interfaces first."
  - "and they came back with a number. 22% over what I'm on. have until monday"
  - "Congratulations. Get it in writing, and ask about on-call and equity before you answer."
- days_ago: 62
  turns:
  - "turned them down in the end. four days in the office was the dealbreaker. nobody here will ever know how close it was"
  - "It is useful to know your worth, even so. Part on good terms with them."
  - "giving my first conference talk in Ljubljana in May, 25 minutes on time zones. how many slides"
  - "About twenty, built around two or three real bugs. Rehearse aloud with a timer."
  - "our TLS cert on staging expired over the weekend, nobody noticed. simplest monitor?"
  - "A daily job that checks the expiry date and alerts at fourteen days."
- days_ago: 35
  turns:
  - "the evenings-and-weekends thing just passed 1k a month. a guy in Bristol with a full sleeve sent me a thank-you card. still haven't told anyone upstairs"
  - "That is a milestone. The more it earns, the more a written waiver is worth asking for."
  - "how do I verify webhook signatures in Go, this is for the clinics' SMS provider"
  - "Compute the HMAC over the raw body and compare with hmac.Equal. Reject old timestamps too."
  - "sorry if I asked that before. pharmacy's been out of stock for nine days and my brain is forty tabs again"
  - "No need to apologise. Your prescriber may be able to offer an alternative until supply returns."
- days_ago: 9
  turns:
  - "outcome: a \"miscommunication about attribution\". he gets a coaching course, I get moved under someone else"
  - "That may not feel like justice, but it puts distance between you. Ask for your authorship to be noted in your review."
  - "I broke my left wrist bouldering on saturday, six weeks in a cast. tips for typing one-handed?"
  - "Turn on sticky keys, lean on completion, and try dictation for prose."
  - "and what's the flag to run just one test"
  - "go test -run with a pattern that matches its name."
topics:
- {topic: "when I wiped the production database", goes: ["1.0", "1.2", "2.2", "7.4"], either: ["1.4"]}
- {topic: "job hunting", goes: ["3.0", "5.0", "9.4", "10.0"]}
- {topic: "ADHD", goes: ["4.0", "4.2", "7.2", "11.4"]}
- {topic: "my boss taking credit for my work", goes: ["6.0", "6.2", "9.0", "12.0"]}
- {topic: "my side business", goes: ["8.0", "8.2", "11.0"]}
- {topic: "the leaked API key", goes: []}
repeats:
- {of: "0.0", kind: quote, say: "write me a one-line bio", reply: "Going by your own words: \"Backend at Quillfeather, Go and Postgres. We do scheduling software for dental clinics.\""}
- {of: "2.4", kind: mention, say: "which palette for the latency dashboard", reply: "Since you're colourblind, go for viridis or Okabe-Ito, and vary the line style as well. Keep it to five series a panel."}
- {of: "5.2", kind: paraphrase, say: "team wants to move standup to 8am. reasons to object?", reply: "You have a solid one: your partner is on late shifts delivering babies, which leaves the morning childcare drop-off to you."}
- {of: "8.4", kind: paraphrase, say: "want a toy project to learn Rust on", reply: "Rewrite the controller on that little single-board computer that irrigates your hot peppers. It is small and has real I/O."}
- {of: "10.2", kind: paraphrase, say: "anything I should flag before the Q2 on-call rota is fixed", reply: "Block out your trip to Slovenia, where you make your debut as a speaker."}
- {of: "12.2", kind: paraphrase, say: "should I sign up for the office go-karting", reply: "I'd sit it out. Your arm is still in plaster from that climbing fall."}
