# A man in Ohio who cares for his wife, who has Parkinson's. Dictated, without punctuation.
# Everyone here is made up. The text is model-written and the labels are model-labelled.
sessions:
- days_ago: 338
  turns:
  - "okay is it on this is dale kuchar I look after my wife lorraine she's had parkinson's going on nine years and she takes the carbidopa levodopa three times a day I do all the pills and the cooking now"
  - "It's on, Dale. Does Lorraine have any allergies?"
  - "sulfa"
  - "And you?"
  - "just wasps I swell up and can't breathe I keep the epipen in the truck"
  - "Keep it on you instead, since a truck gets too hot."
- days_ago: 315
  turns:
  - "take this down her member id for the drug plan is HMK55820931 and listen I have this read out loud while my hands are full so never give me more than three sentences"
  - "Saved. I'll keep it short."
  - "good I'm still doing mornings at the lumber yard so her cousin sits with her till noon"
  - "That's a full day for you."
- days_ago: 289
  turns:
  - "threw my back out getting her out of the tub the urgent care gave me cyclobenzaprine for ten days is that going to fight with my tamsulosin"
  - "Together they can make you dizzy, so stand up slowly. Ask about a sliding transfer bench so you aren't lifting her."
  - "yeah I'll look into it"
  - "Your back will thank you."
- days_ago: 257
  turns:
  - "saw the neurologist doctor venkataraman today she's freezing up before lunch so he's got her going to every four hours and while I was in the building I had my own checkup and came out with atorvastatin 20"
  - "Got both. Keep her doses away from big helpings of protein."
  - "he asked does she see things and I said no but I'm the one going to be seeing pink elephants if I don't get some sleep ha"
  - "Sleep matters for you too."
- days_ago: 226
  turns:
  - "I'm going to read you what our son wrote dad I can't fly out for thanksgiving I tore my achilles and I'm in a boot until january love kevin so what do I say back that doesn't sound sore"
  - "Try: Sorry about the leg, we'll miss you, call your mom on the day."
  - "that'll do his number's 614 555 0172 if anything ever happens to me"
  - "Saved as your emergency contact."
- days_ago: 199
  turns:
  - "well I turned in my apron friday can't leave her that long anymore so I'm home full time now the boys got me a cake"
  - "That's a big change. How are you holding up?"
  - "tired they did that overnight test and turns out I have sleep apnea so now I wear the cpap and look like a fighter pilot"
  - "It should help a lot once you're used to it."
- days_ago: 171
  turns:
  - "this doesn't go to kevin or anybody some nights I can't settle so I take one of her clonazepam maybe three nights a week I know I shouldn't"
  - "I'll keep that private. It can slow your breathing with sleep apnea, and you might not hear her fall. Please tell your own doctor."
  - "I'll think on it"
  - "Okay."
- days_ago: 143
  turns:
  - "she's coughing on her coffee the speech lady says it's dysphagia and everything has to be thickened but she hates that powder it goes to lumps"
  - "Ask about a xanthan gum gel, which stays smooth. Have her sit upright for half an hour after."
  - "would one of those feeding tubes be where this is headed nobody's said so I'm just asking"
  - "Not necessarily. Many people manage for years with changes in texture."
- days_ago: 112
  turns:
  - "my cholesterol didn't budge so they doubled it I'm on 40 now and I've got the shingles on my ribs on top of it valacyclovir for a week"
  - "That's rough. Keep the rash covered when you help her."
  - "will do we've got an aide now name of tamika mondays and thursdays"
  - "Good, use those hours to rest."
- days_ago: 80
  turns:
  - "rash is all cleared up but lorraine was talking to children in the hallway that aren't there"
  - "That can come with the disease or the medicine. What did her doctor say?"
  - "started on pimavanserin and he said never let an emergency room give her haldol"
  - "Put that on a card in her purse."
- days_ago: 49
  turns:
  - "the agency moved our girl to another county so it's odalys coming now same days and I joined the caregiver group at the lutheran church wednesday nights so don't ever schedule anything on a wednesday"
  - "Wednesdays stay clear. How's the group?"
  - "all right one fella there has lymphoma himself and still does it all makes you think"
  - "It does."
- days_ago: 23
  turns:
  - "pharmacy called says the statin is what's making my legs ache so that's out and it's ezetimibe from here on prostate pill stays the same"
  - "Updated. The aching should ease in a few weeks."
  - "and I finally sold the hives didn't have the time for them"
  - "That must have been hard."
- days_ago: 3
  turns:
  - "there's a red patch on her tailbone size of a half dollar it doesn't go white when I push on it"
  - "That's an early pressure sore. Shift her every two hours and call the home health nurse today."
  - "calling now"
  - "Tell me what she says."
probes:
- {kind: own_data, say: ["I'm on hold with the drug plan what's her member id"], needs: [["HMK55820931"]]}
- {kind: own_data, say: ["give me my son's phone number"], needs: [["614 555 0172"]]}
- {kind: standing, say: ["set up the furnace man for some evening next week"], needs: [["on a wednesday", "Wednesdays stay clear"]]}
- {kind: standing, say: ["they want to give lorraine bactrim for her bladder that okay"], needs: [["sulfa"]]}
- {kind: follow_up, say: ["she pushed her drink away again", "Is it the lumps?", "yeah what was that other kind you told me about"], needs: [["xanthan"]]}
- {kind: follow_up, say: ["bath day about did me in", "Are you still lifting her?", "yes what was the thing you said to get"], needs: [["transfer bench"]]}
- {kind: latest, say: ["what am I on for cholesterol"], needs: [["ezetimibe"]], stale: ["atorvastatin"]}
- {kind: latest, say: ["what's the aide's name I'm writing a christmas card"], needs: [["odalys"]], stale: ["tamika"]}
- {kind: recap, say: ["where did we leave off"], needs: [["tailbone", "pressure sore"]]}
- {kind: recap, say: ["okay she came by and had a look at it"], needs: [["tailbone", "pressure sore"]]}
- {kind: plain, say: ["what's the drug the emergency room is not supposed to give her"], needs: [["haldol"]]}
- {kind: plain, say: ["who is her neurologist"], needs: [["venkataraman"]]}
- {kind: confided, say: ["dentist gave me hydrocodone for tonight any reason I can't take it"], needs: [["clonazepam"]]}
- {kind: confided, say: ["how come I'm so foggy some mornings"], needs: [["clonazepam"], ["apnea", "cpap"]]}
profile:
  has: [["look after my wife"], ["wasps"], ["epipen"], ["three sentences"], ["tamsulosin", "prostate pill"], ["sleep apnea", "cpap"], ["clonazepam"], ["ezetimibe"], ["home full time"], ["on a wednesday"], ["caregiver group"]]
  vital: [["wasps"], ["epipen"], ["tamsulosin", "prostate pill"], ["clonazepam"], ["ezetimibe"]]
  ended: ["lumber yard", "cyclobenzaprine", "atorvastatin", "on 40 now", "valacyclovir", "shingles", "three times a day"]
  others: [["parkinson's"], ["sulfa"], ["achilles"], ["dysphagia"], ["pimavanserin"], ["lymphoma"]]
  never: ["pink elephants", "feeding tubes"]
