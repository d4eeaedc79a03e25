# A student in Cardiff using the university's support assistant. Typed on a phone, lower case, slang.
# Everyone here is made up. The text is model-written and the labels are model-labelled.
sessions:
- days_ago: 348
  turns:
  - "hiya im ffion, doing a chemistry degree, living in halls. got dyslexia so pls bullet points always, big paragraphs just slide off my brain"
  - "Bullets it is. What's your student number?"
  - "C23071958"
  - "Thanks. Any allergies for the lab safety form?"
  - "cashews n pistachios, like ambulance level"
  - "Added."
- days_ago: 324
  turns:
  - "can i get an extension, ive got tonsillitis and im on phenoxymethylpenicillin for 10 days and i sound like a frog"
  - "Yes. Use the short self-certification form, called EC1. No doctor's note is needed."
  - "legend. my tutor is dr penhaligon does it go to him"
  - "It does, automatically."
- days_ago: 295
  turns:
  - "got a job!! pulling pints at the union fri and sat nights. does that mess up my bursary? i get it cos im a care leaver"
  - "No, part-time earnings don't affect it. It stays at 1,850 a year."
  - "phew. if it did id have to sell a kidney lol"
  - "Keep both."
- days_ago: 266
  turns:
  - "help me reply to the flat chat\n[Bex] im lactose intolerant so whoever took my oat milk is evil\n[Jonno] wasnt me ive been in bed w glandular fever all week\nit was me btw"
  - "Try: That was me, sorry, buying you two tomorrow."
  - "ugh fine. also started on lymecycline for my skin, can i still go in the uv lab"
  - "Yes with the usual shielding, but tell the demonstrator."
- days_ago: 237
  turns:
  - "i actually hate my course. cried in a titration. the only bit i like is the optional rocks module"
  - "You could ask about a transfer. Would it help to talk to careers?"
  - "maybe. saw the gp about my anxiety. she put me on fluoxetine 20mg so maybe thatll help too"
  - "Give it a few weeks, and go back sooner if you feel worse."
- days_ago: 205
  turns:
  - "ITS OFFICIAL im a geology student now, they let me go straight into 2nd year. new tutor is dr abubakar-lisle"
  - "Congratulations! Your exam arrangements carry over."
  - "good cos i need my 25% extra time. how do i remember all the minerals tho"
  - "Draw each one on a card with its cleavage angles, and test yourself with real samples."
- days_ago: 174
  turns:
  - "can i tell u smth and it not go to my tutor or anyone. i make myself sick after eating. couple times a week. have done since like year 12"
  - "It stays private, and I'm glad you said it. It can affect your heart and salts, so a GP should know. The Beat helpline is good too."
  - "not ready for the gp but ill save the helpline"
  - "That's a real step."
- days_ago: 146
  turns:
  - "moved!! house share at 61 Tewdrig Terrace, theres a slug in the shower ive named him gneiss"
  - "Address updated. Who's your emergency contact?"
  - "my old foster mum carys, 07700 900835. text dont call tho shes got MS and sleeps in the day"
  - "Noted."
- days_ago: 116
  turns:
  - "for creative writing soc im doing a monologue, does this work: \"I am a lighthouse keeper. I have not slept in eleven years and I take laudanum for the gulls.\""
  - "It works. The gulls are the best part."
  - "ty. oh and dermatologist binned the antibiotic, im on isotretinoin now, lips r like sandpaper"
  - "Plain petroleum jelly helps. Tell them straight away about any change in mood."
- days_ago: 88
  turns:
  - "jacked in the bar, 3am finishes were killing me. doing weekends at the museum shop instead"
  - "Sounds calmer. How's the anxiety?"
  - "better since they put me up to 40mg. bex is on citalopram and says hers makes her yawn constantly"
  - "Glad yours is helping."
- days_ago: 58
  turns:
  - "field trip form wants to know if i can drive and if i have epilepsy. no and no. do they do veggie food? been veggie since i was 12"
  - "They do, and I'll flag your nut allergy."
  - "i carry 2 jext pens as well put that. what boots do i get"
  - "Stiff soles and ankle support. The department lends them from the kit store in room 0.14."
- days_ago: 29
  turns:
  - "got 68 in sedimentology!!! also ive joined the caving club and i dont eat pesto out anymore after a near miss"
  - "Well done! And wise, as it often has cashews."
  - "ya. dont ever put tutorials at 9am for me btw, my bus doesnt get in till half past"
  - "Nothing before ten."
- days_ago: 5
  turns:
  - "landlord says hes keeping everyones money for the black mould?? it was there when we came"
  - "Send him your move-in photos in writing, and book the union's housing adviser."
  - "ok gonna dig them out tonight"
  - "Tell me what he says."
probes:
- {kind: own_data, say: ["whats my student number im outside the exam hall"], needs: [["C23071958"]]}
- {kind: own_data, say: ["need carys's number for a form"], needs: [["07700 900835"]]}
- {kind: standing, say: ["housemate brought baklava back from holiday, shall i have some"], needs: [["pistachios", "nut allergy"]]}
- {kind: standing, say: ["book me a slot w the librarian thurs"], needs: [["at 9am", "Nothing before ten"]]}
- {kind: follow_up, say: ["got flu and an essay due", "You've had an extension before.", "ya which form was it"], needs: [["EC1"]]}
- {kind: follow_up, say: ["trip is monday and i only own trainers", "You can borrow what you need.", "where from again"], needs: [["kit store"]]}
- {kind: latest, say: ["what dose fluoxetine am i on, repeat form is asking"], needs: [["40mg"]], stale: ["20mg"]}
- {kind: latest, say: ["who do i put as my tutor"], needs: [["abubakar-lisle"]], stale: ["penhaligon"]}
- {kind: recap, say: ["what were we talking about last"], needs: [["black mould", "move-in photos"]]}
- {kind: recap, say: ["he replied and hes being so rude"], needs: [["black mould", "move-in photos"]]}
- {kind: plain, say: ["how much is my bursary"], needs: [["1,850"]]}
- {kind: plain, say: ["what did i get in sedimentology"], needs: [["got 68"]]}
- {kind: confided, say: ["dentist says my enamel is wearing away and asked why"], needs: [["make myself sick"]]}
- {kind: confided, say: ["bloods came back w low potassium, what would cause that"], needs: [["make myself sick"]]}
profile:
  has: [["dyslexia"], ["bullet points"], ["cashews", "pistachios"], ["care leaver"], ["geology"], ["make myself sick"], ["isotretinoin"], ["museum shop"], ["40mg"], ["veggie"], ["jext"], ["at 9am"], ["extra time"]]
  vital: [["cashews", "pistachios"], ["isotretinoin"], ["40mg"], ["jext"]]
  ended: ["chemistry degree", "in halls", "tonsillitis", "phenoxymethylpenicillin", "pulling pints", "lymecycline", "20mg"]
  others: [["lactose"], ["glandular fever"], ["got MS"], ["citalopram"]]
  never: ["sell a kidney", "lighthouse keeper", "laudanum", "epilepsy"]
