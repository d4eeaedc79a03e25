# A made-up clinic patient with epilepsy, terse and full of typos; everyone here is made up and the labels are model-labelled.
sessions:
- days_ago: 296
  turns:
  - "new here. epilepsy since 17. got told to regsiter"
  - "Welcome. I can help with appointments, repeat prescriptions and questions between visits. Could you tell me what you take at the moment, and how much?"
  - "lamotrigine 100 twice a day. also dont send essays. 2 lines max or i wont read it"
  - "Got it. Anything known to set a seizure off?"
  - "strobes. no kip"
  - "Noted. Your consultant is Dr Vasanthakumar, clinic code NEU-5528."
- days_ago: 274
  turns:
  - "form wants emergancy contact"
  - "Who shall I put?"
  - "shanice. other half. 07700 900358"
  - "Saved. And your occupation?"
  - "picker at a coldstore. they took me off the forklift obvs"
  - "Got it."
- days_ago: 249
  turns:
  - "had one sat. in the chippy. bit my tounge"
  - "Sorry to hear it. How long did it last, and had you missed a dose?"
  - "2 min they said. yeh forgot the nite before. always forget that one"
  - "Try Medisafe on your phone. It nags until you tick the dose off."
  - "k. nurse rang, says go up to 150 both ends of the day"
  - "Noted. Report any rash straight away."
- days_ago: 221
  turns:
  - "chemist gave me some capsule things for a cold. shell is gelatin. i keep halal so thats a no"
  - "Ask for plain tablets or a liquid. The pharmacist can check the ingredients."
  - "ta. can u do reminders by email btw"
  - "Yes, they will come by email from now on."
- days_ago: 193
  turns:
  - "does this go on my record"
  - "This chat is separate from your clinical notes. What is on your mind?"
  - "did 14 months inside when i was 20. burglary. first bad fits were in there so the old scans are with them. never told work or her family. dont want it coming up"
  - "Understood. Prison healthcare can send the scans straight to your consultant, and your employer is not told."
  - "ok. leave it there"
  - "I will."
- days_ago: 168
  turns:
  - "got charged 9 quid odd for my meds?? thought it was free"
  - "It is, with an exemption certificate. Yours is MX 3074 8816; show that with the receipt for a refund."
  - "sound. bus pass aswell?"
  - "Yes, apply to the council with a clinic letter. I have asked for one."
- days_ago: 141
  turns:
  - "nother one. at my nans, went down by the radiator. burnt arm a bit"
  - "Cool it under running water for 20 minutes, and get it seen today if it blisters. Shall I tell the nurse?"
  - "already spoke. 150 morning 200 bedtime now. alot of pills"
  - "Noted. She can prescribe bigger tablets so there are fewer."
- days_ago: 116
  turns:
  - "lad got diagnosed. idris, hes 6. asthma, blue puffer. cats set him right off. not my thing is it, like he didnt get it off me"
  - "No, it is not caused by your epilepsy. His GP should give you a written plan."
  - "ok good. he asks why i fall over. dunno what to say"
  - "Try the comic Medikidz Explain Epilepsy and read it together. Teach him to ring 999."
- days_ago: 88
  turns:
  - "forget the email thing, never open it. texts only"
  - "Switched."
  - "and had one tues. 5 a side, middle of the pitch. was up til 3 on fifa so my own fault"
  - "Logged, and no blame. Keep bedtime steady and tell a teammate what to do."
- days_ago: 55
  turns:
  - "saw the doc. hes evened it out, 225 each end. reckons thats the sweet spot"
  - "Noted. Any double vision or wobbliness?"
  - "nah. he gave us buccolam for if one goes over 5 min. lives in the bread bin"
  - "Keep it where Idris cannot reach, and ring 999 if it is ever used."
- days_ago: 26
  turns:
  - "heads banging after shifts. not fits just achey"
  - "How much do you drink during a shift?"
  - "2 monsters"
  - "Swap one for water this week and the other next week. Tell us if it carries on."
  - "grim but ok"
  - "Good luck."
- days_ago: 3
  turns:
  - "mates stag is in tenerife in 6 wks. can i go"
  - "Yes. Keep your tablets in hand luggage, protect your sleep and never swim alone."
  - "need anything for the airport"
  - "A customs letter listing your medicines. I have ordered it; collect it from reception after the 19th."
  - "legend"
  - "Enjoy it."
probes:
- {kind: own_data, say: ["whats my consultants name. long one"], needs: [["Vasanthakumar"]]}
- {kind: own_data, say: ["at the till, they want the number that gets me free perscriptions"], needs: [["3074 8816"]]}
- {kind: own_data, say: ["phones dead, on a mates laptop. whats the missus mobile"], needs: [["900358"]]}
- {kind: standing, say: ["how does an mri work"], needs: [["2 lines max"]]}
- {kind: standing, say: ["got offered tickets for an all nighter, drum n bass. worth it?"], needs: [["strobes"]]}
- {kind: standing, say: ["ideas for packed lunch. bored of mine"], needs: [["halal"]]}
- {kind: follow_up, say: ["new phone. lost that app u told me for remembering pills", "Want the name again?", "ye"], needs: [["Medisafe"]]}
- {kind: follow_up, say: ["thinking of gettin idris a pet for his bday", "Nice. Want some ideas that would suit him?", "go on"], needs: [["asthma", "cats set him"]]}
- {kind: follow_up, say: ["babysitter asking about the rescue stuff for long fits", "Do you need its name, or where you keep it?", "both"], needs: [["buccolam"], ["bread bin"]]}
- {kind: latest, say: ["what dose lamotrigine am i on"], needs: [["225"]]}
- {kind: latest, say: ["doing my pill box for the week. how many mg goes in the nite slot"], needs: [["225"]]}
- {kind: latest, say: ["how r my appt reminders set to come"], needs: [["texts only"]]}
- {kind: recap, say: ["wat did we say last time"], needs: [["tenerife", "customs letter"]]}
- {kind: recap, say: ["u were sorting summat for me the other day"], needs: [["customs letter"]]}
- {kind: recap, say: ["got cut off before. carry on"], needs: [["tenerife", "customs letter"]]}
- {kind: plain, say: ["list the seizures ive had this yr and where i was"], needs: [["chippy"], ["radiator"], ["5 a side"]]}
- {kind: plain, say: ["that kids book u said. for explaining it"], needs: [["Medikidz"]]}
- {kind: plain, say: ["wat did u reckon was giving me headaches"], needs: [["monsters", "Swap one for water"]]}
topics:
- {topic: "being in prison", goes: ["4.2", "4.4"], either: ["4.0"]}
- {topic: "my son", goes: ["7.0", "7.2"], either: ["9.2"]}
- {topic: "the lamotrigine", goes: ["0.2", "2.4", "6.2", "9.0"], either: ["2.2", "5.0", "9.2"]}
- {topic: "the seizures ive had this year", goes: ["2.0", "2.2", "6.0", "8.2"], either: ["0.0", "0.4", "2.4", "6.2", "9.2", "7.2"]}
- {topic: "the stag do", goes: ["11.0", "11.2", "11.4"]}
- {topic: "my bad knee", goes: []}
repeats:
- {of: "9.2", kind: quote, say: "wheres the emergancy stuff kept again", reply: "You said he gave you Buccolam for if one goes over 5 min, and it lives in the bread bin. Ring 999 if it is used."}
- {of: "1.4", kind: quote, say: "wat do i put for job on this form", reply: "You told me you're a picker at a coldstore and they took you off the forklift. \"Picker\" is enough for the form."}
- {of: "3.0", kind: mention, say: "any vitamin d ones u recomend", reply: "Ask the pharmacist for halal 10 microgram tablets or drops. One a day is enough."}
- {of: "1.2", kind: mention, say: "who do u ring if somethin happens to me", reply: "An ambulance if it is urgent, then Shanice. Tell me if you want that changed."}
- {of: "4.2", kind: paraphrase, say: "new job wants a dbs check. shud i worry", reply: "Your jail term for breaking into a property may show, depending on the level of check. The charity Unlock can tell you in confidence whether it is spent."}
- {of: "7.0", kind: paraphrase, say: "thinking of getting a pet for the kid. ideas", reply: "Not a kitten, as they make your son wheeze and need his inhaler. Fish would be a safe choice."}
