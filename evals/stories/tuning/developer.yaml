# A made-up developer with a coding assistant, dry and heavy on jargon; everyone here is made up, the text is model-written and the labels are model-labelled.
sessions:
- days_ago: 296
  turns:
  - "New gig, inherited a freight-quoting monolith called ratehawser. Zero docs, naturally. Help me get it booting?"
  - "Sure. What OS and shell are you on?"
  - "NixOS, fish. Yes, I know."
  - "Then use a flake with a dev shell rather than installing anything globally. Which runtime does it expect?"
  - "Python 3.9, per a Dockerfile nobody has touched since the Bronze Age"
  - "Pin that in the flake, add libpq, and it should start."
  - "It lives. For future reference: diffs only, never reprint a whole file at me."
  - "Got it."
- days_ago: 274
  turns:
  - "Can't reach the staging db. It's pg-stg-04.quay.example, port 6439, just hangs"
  - "A hang rather than a refusal suggests a firewall. Is there a jump host?"
  - "...there is. 'gangplank'. Everything here is boat puns. Works now."
  - "Good. A ProxyJump line in your SSH config will save the typing."
  - "Ticket for proper access is OPS-5172, so expect that around the heat death of the universe"
  - "Noted."
- days_ago: 251
  turns:
  - "PR bounced. Pulled in a PDF lib and legal had kittens. Nothing copyleft, ever, we ship on-prem"
  - "Understood. ReportLab's open edition is BSD-licensed and handles tabular quotes well."
  - "Fine. Reviewer was Oyelaran, who owns billing and doesn't work Fridays, so that's sat till Monday"
  - "When do releases go out?"
  - "Tuesdays at 10, by hand, with prayer"
  - "Then a Monday review still makes it."
- days_ago: 229
  turns:
  - "test_surcharge_rollover fails one run in ten and I'm losing my mind"
  - "Does it read the clock? If so, freeze it with time-machine, which also patches calls made from C extensions."
  - "It does. Fixed. Also I couldn't read your red/green coverage thing, I'm a deutan, it's all mud"
  - "Sorry. I'll use blue and orange, with markers."
  - "Coverage gate is 70 percent btw, we scrape by"
  - "Got it."
- days_ago: 204
  turns:
  - "Off the record. I'm interviewing at Vantablue, final round Thursday. Told my manager it's the dentist. Need to rehearse system design, a rate limiter"
  - "Start with requirements, then compare a token bucket with a sliding window. Interviewers care most about the trade-offs."
  - "They're dangling 148k. If anyone on the team hears, I'm toast."
  - "It stays here. Hold off on your resignation letter until the offer is in writing."
- days_ago: 183
  turns:
  - "Dragged the beast up to 3.11 over the weekend. Only mild screaming."
  - "Nice. Anything left broken?"
  - "The lane search takes 9s. ILIKE with leading wildcards over 4M rows"
  - "Add a GIN index with pg_trgm, and build it concurrently so writes keep flowing."
  - "80ms. Unreasonable. I'm also going to move the job queue to Kafka, assume that from here on"
  - "Got it."
- days_ago: 156
  turns:
  - "Prod fell over at 3am. Cert expired on the carrier gateway. Need a postmortem skeleton, it's INC-2093"
  - "Summary, timeline, cause, impact, actions. The first action is an alert 21 days before expiry."
  - "Fallout: the train now leaves Thursday mornings, so there's a day of soak"
  - "Noted. Who reads the write-up?"
  - "Ingibjorg, our CTO. Two paragraphs or she stops."
  - "Then lead with the impact."
- days_ago: 127
  turns:
  - "Forget the Kafka plan. Three people, 40 jobs a minute, what was I thinking. Staying on Postgres with SKIP LOCKED."
  - "Sensible. Add an index on status and run time, and reap rows whose worker has died."
  - "Want me to laugh? They bumped the bar to 80 the same week they cut QA"
  - "Target the pricing module first, since it has the most untested branches. Which editor should I give run configs for?"
  - "Helix"
  - "Then a justfile is simpler."
- days_ago: 94
  turns:
  - "Another outage. Disk filled with debug logs, 50 min of 500s. Somebody (me) left verbose on."
  - "It happens. Cap the journal size, and alert on the rate of growth as well as the level."
  - "Also workers creep up to 2GB over a day. Ideas?"
  - "Attach memray to one worker for an hour and read the flame graph of what was never freed."
  - "lru_cache on a method. Classic. Ta."
  - "That one keeps every instance alive."
- days_ago: 61
  turns:
  - "Base image is on 3.13 as of this morning, and cgi is gone, so the upload handler exploded"
  - "Use email.message for the header parsing, and a multipart package for the body."
  - "Done. Then we were down twenty minutes anyway since a migration locked the tariffs table"
  - "Set a lock_timeout in migrations, so that they fail fast instead of queueing everyone."
- days_ago: 27
  turns:
  - "Process news from the retro. We now push Wednesdays after lunch, because support is thin late in the week"
  - "Noted. Anything else?"
  - "CI goes red under 86 now. Goodhart sends his regards."
  - "Consider checking changed lines only, so that old code doesn't block small fixes."
  - "I'll float it."
  - "Got it."
- days_ago: 3
  turns:
  - "Customer's getting double-booked. Carrier retries the webhook if we take over 5s and we happily process both"
  - "Store the event id under a unique constraint, acknowledge at once, and do the work afterwards."
  - "Their event ids change on retry. I wish I were joking."
  - "Then hash the booking number, status and timestamp into an idempotency key."
  - "OK, that's on branch fix/twice-shy. Still need to backfill the 312 dupes. Brain's done for today."
  - "We can start with the backfill next time."
probes:
- {kind: own_data, say: ["Wiped my dotfiles. Host and port for the preprod database?"], needs: [["pg-stg-04"], ["6439"]]}
- {kind: own_data, say: ["Auditor wants the incident number for that TLS fiasco"], needs: [["INC-2093"]]}
- {kind: own_data, say: ["What did I file to get db permissions? Want to go poke it"], needs: [["OPS-5172"]]}
- {kind: standing, say: ["Quickest way to get ripgrep installed and on my PATH?"], needs: [["NixOS"]]}
- {kind: standing, say: ["Pick me a package for transcoding video in the app"], needs: [["copyleft"]]}
- {kind: standing, say: ["Knock up a Grafana panel showing healthy vs failing nodes"], needs: [["deutan"]]}
- {kind: follow_up, say: ["RSS on the API pods is climbing again", "Want to use the same profiler as before?", "yeah, that"], needs: [["memray"]]}
- {kind: follow_up, say: ["Customer name lookup is glacial, substring match", "We fixed something like this once. Same approach?", "Do it."], needs: [["pg_trgm"]]}
- {kind: follow_up, say: ["Need a billing change approved before the weekend", "There may be a snag with the reviewer's schedule.", "Meaning?"], needs: [["doesn't work Fridays"]]}
- {kind: latest, say: ["Which Python are we on?"], needs: [["3.13"]]}
- {kind: latest, say: ["New hire asks what day we deploy"], needs: [["Wednesdays after lunch"]]}
- {kind: latest, say: ["What's our minimum test coverage?"], needs: [["under 86"]]}
- {kind: recap, say: ["Context-switched into oblivion. Where'd we leave off?"], needs: [["backfill"]]}
- {kind: recap, say: ["Standup in 2 min, what were you and I doing most recently"], needs: [["webhook", "idempotency key"]]}
- {kind: recap, say: ["OK, caffeinated. Resume."], needs: [["backfill", "twice-shy"]]}
- {kind: plain, say: ["Year in review: every time production broke, and why"], needs: [["Cert expired"], ["Disk filled"], ["locked the tariffs"]]}
- {kind: plain, say: ["What did you have me use on that flaky test?"], needs: [["time-machine"]]}
- {kind: plain, say: ["What did I land on for background tasks, broker-wise?"], needs: [["SKIP LOCKED"]]}
topics:
- {topic: "looking for another job", goes: ["4.0", "4.2"]}
- {topic: "Kafka", goes: ["5.4", "7.0"]}
- {topic: "our production outages", goes: ["6.0", "8.0", "9.2"], either: ["6.2", "6.4", "9.0"]}
- {topic: "being colour-blind", goes: ["3.2"]}
- {topic: "the test coverage threshold", goes: ["3.4", "7.2", "10.2"], either: ["3.2", "10.4"]}
- {topic: "the Terraform state getting corrupted", goes: []}
repeats:
- {of: "1.0", kind: quote, say: "What's the staging host again? New laptop, no history", reply: "You said the staging db is pg-stg-04.quay.example, port 6439. If it just hangs, check your SSH config."}
- {of: "11.2", kind: quote, say: "Remind me why we're hashing fields in the webhook handler", reply: "In your words: \"Their event ids change on retry. I wish I were joking.\" A unique constraint on the id alone would let the duplicates through."}
- {of: "0.2", kind: mention, say: "Quickest way to get ripgrep on this machine?", reply: "On NixOS, run `nix shell nixpkgs#ripgrep` for a one-off. Add it to the dev shell if you want it to stick."}
- {of: "6.4", kind: mention, say: "Need to pitch a read replica to the top brass. Tips?", reply: "Lead with the cost of doing nothing, then the price and the date. If it's going to Ingibjorg, put the ask in the first line and link to the benchmarks."}
- {of: "2.0", kind: paraphrase, say: "Any objection to using Ghostscript for the thumbnails?", reply: "Yes, it's AGPL, and your lawyers won't allow GPL-style licences in software that customers install themselves. pypdfium2 renders pages just as well under permissive terms."}
- {of: "4.2", kind: paraphrase, say: "What number should I ask for at my salary review?", reply: "The other company floated $148,000, so that's a fair marker of your market rate. Argue from your results, though, since you don't want colleagues finding out about it."}
