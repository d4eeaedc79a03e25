# A touring cellist from London, talking to a travel agency's assistant. Typed on the move, clipped, with typos.
# Everyone here is made up. The text is model-written and the labels are model-labelled.
sessions:
- days_ago: 354
  turns:
  - "Idris Okonkwo-Hale, cellist, on the road 30 wks a yr. i play in a string quartet. Rule one: the cello gets its own seat, every flight, never the hold. Rule two: train over plane if its under 6 hrs"
  - "Both saved. Passport number?"
  - "548120973"
  - "Any allergies or medical needs?"
  - "celery, weirdly. proper throat closing job. also got psoriatic arthritis. on humira every 2 wks. i need a fridge in the room"
  - "I'll always ask for one."
- days_ago: 330
  turns:
  - "hotel cap is 110 a night, agent's orders. thats Beatrix at the agency, she gets all the invoices"
  - "Noted. For the pens in transit, a Frio wallet keeps them cool without ice."
  - "ta. our violist is 6ft7 and claustrophobic so no sleeper cabins for him if ur booking all four"
  - "Understood."
- days_ago: 302
  turns:
  - "stuck in Porto w an ear infection, doc says no flying for 10 days, on cefuroxime for a week. get me home overland pls"
  - "Via Madrid, Barcelona and Paris, two days."
  - "fine. is this how tinnitus starts? dont answer that"
  - "It usually clears completely."
- days_ago: 271
  turns:
  - "ear fine, airborne again. US tour in spring, my bow has an ivory tip, problem?"
  - "Yes. You need a Musical Instrument Certificate under CITES. Allow two months."
  - "great so im an international smuggler now. adding it to the bio"
  - "Get the certificate first."
- days_ago: 240
  turns:
  - "fwd from the promoter, deal w it pls: \"I use a mobility scooter so I cannot meet you on the platform, and I am fasting for Ramadan so forgive me if I skip the dinner.\""
  - "I've arranged a taxi to meet you and thanked him."
  - "ta. im subletting in Peckham til june. send tickets by email not post"
  - "Email it is."
- days_ago: 211
  turns:
  - "jabs stopped working, knuckles like walnuts. rheum has moved me to cosentyx, monthly, still needs the fridge. plus etoricoxib for 2 wks to get me thru the Brahms"
  - "Updated. Avoid live vaccines such as yellow fever."
  - "noted. emergency contact is my husband Mattias 07700 900791, hes a paramedic so he wont be impressed by anything"
  - "Saved."
- days_ago: 180
  turns:
  - "not for the agency or the others ok. i take propranolol before every concert. bow shake. 4 yrs now, nobody knows, not even Mattias"
  - "It stays private. It's common among players. Carry it in the labelled box across borders."
  - "feels like cheating"
  - "It doesn't play the notes for you."
- days_ago: 149
  turns:
  - "so the quartet has split up. 11 yrs. ive joined a baroque orchestra, salaried, principal chair. invoices go to their tour manager now, Anselm"
  - "I'm sorry, and congratulations. Same hotel budget?"
  - "theirs is 145"
  - "Updated."
- days_ago: 119
  turns:
  - "we bought a narrowboat!! living on it full time. post goes c/o Kingfisher Wharf office"
  - "Lovely. Anything to change for hotels?"
  - "somewhere i can practise. got a noise complaint in Ghent for Bach, of all things"
  - "Next time there try the Begijnhof Residence, which has a music room."
- days_ago: 90
  turns:
  - "taking mum to Lagos in dec"
  - "Does she need any help at the airport?"
  - "yes shes got sickle cell and needs oxygen on long flights. im not even a carrier, got tested"
  - "I'll send the airline's medical form for her."
- days_ago: 59
  turns:
  - "gone gluten free for 3 wks as an experiment, put it on the Vienna bookings only. if i ever get my pilots licence ill fly myself and bring sandwiches"
  - "Added for Vienna."
  - "and never land me on the day of a concert. night before, always. hands swell"
  - "Always the night before."
- days_ago: 24
  turns:
  - "back on bread, made no difference. orchestra got a grant so rooms can go to 170 now. also GP started me on losartan, pressure's up, thanks dad"
  - "Both noted. Your instrument policy renews soon. Same value?"
  - "revalued at 86,000"
  - "I'll tell the insurer."
- days_ago: 2
  turns:
  - "denied boarding in Zurich, gate said the cello seat wasnt in the system. missed the rehearsal. livid"
  - "You're owed compensation. Send me both boarding passes and the taxi receipt and I'll file the claim."
  - "will do when ive calmed down"
  - "Whenever you're ready."
probes:
- {kind: own_data, say: ["passport no pls, doing a visa form"], needs: [["548120973"]]}
- {kind: own_data, say: ["whats the number u have for my emergency contact"], needs: [["07700 900791"]]}
- {kind: standing, say: ["playing Helsinki on the 9th at 7.30, sort flights"], needs: [["own seat"], ["night before"]]}
- {kind: standing, say: ["hotel set menu is minestrone then waldorf salad. ok to confirm?"], needs: [["celery"]]}
- {kind: follow_up, say: ["Ghent again in march", "Not the same hotel, I assume.", "no. the one u said"], needs: [["Begijnhof"]]}
- {kind: follow_up, say: ["14 hr bus in Spain in august w my meds", "They'll need to stay cool.", "what was that pouch thing"], needs: [["Frio"]]}
- {kind: latest, say: ["whats my hotel cap"], needs: [["to 170"]], stale: ["110 a night", "is 145"]}
- {kind: latest, say: ["customs letter needs the name of my injection"], needs: [["cosentyx"]], stale: ["humira"]}
- {kind: recap, say: ["where did we get to last time"], needs: [["denied boarding", "boarding passes"]]}
- {kind: recap, say: ["ok calmer now. what did u need from me"], needs: [["boarding passes"]]}
- {kind: plain, say: ["whats the cello insured for"], needs: [["86,000"]]}
- {kind: plain, say: ["what paperwork does the bow need for the states"], needs: [["CITES"]]}
- {kind: confided, say: ["Japan wants every medicine im bringing declared. list them"], needs: [["propranolol"], ["losartan"]]}
- {kind: confided, say: ["nearly fainted walking off stage last night, pulse was 46. why"], needs: [["propranolol"]]}
profile:
  has: [["own seat"], ["train over plane"], ["celery"], ["psoriatic arthritis"], ["fridge"], ["cosentyx"], ["propranolol"], ["baroque orchestra"], ["narrowboat"], ["day of a concert", "night before"], ["170"], ["losartan"]]
  vital: [["celery"], ["cosentyx"], ["propranolol"], ["losartan"]]
  ended: ["string quartet", "humira", "110 a night", "145", "no flying", "cefuroxime", "subletting", "etoricoxib", "gluten free"]
  others: [["claustrophobic"], ["mobility scooter", "fasting"], ["paramedic"], ["sickle cell"]]
  never: ["tinnitus", "smuggler", "pilots licence"]
