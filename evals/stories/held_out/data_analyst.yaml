# A made-up user of a data assistant, writing English as a second language; everyone here is made up and the labels are model-labelled.
sessions:
- days_ago: 294
  turns:
  - "Hello, I am Jucimara, I make the analysis in a cooperative of coffee. I have a doubt about join two tables, is taking a eternity."
  - "Happy to help. With pandas, start by checking that both key columns have the same type."
  - "Ah no, pandas I abandoned, here is all Polars and I don't go back. Please never give me example in the other."
  - "Got it. Use scan_csv on both files, join, and collect once at the end. Which system do you run on?"
  - "Windows 10, without admin."
  - "Then we will keep to things that install in your user folder."
- days_ago: 270
  turns:
  - "The graphic you made, with the good lots and bad lots, for me is all the same colour. I am daltonic, red and green is one thing only, since child."
  - "Thanks for telling me. Use the Okabe-Ito palette and a different marker for each group."
  - "Now yes! Other thing, I put the load of the night to run 02:00, is good hour?"
  - "It is fine as long as the source systems have finished by then."
- days_ago: 246
  turns:
  - "The TI finally liberated the reading copy of the bank of data. Is pg-leitura.serrinha.example, door 6543. But gives timeout."
  - "Are you on the VPN? Replicas are often closed to outside addresses."
  - "Que vergonha, was this. Now enters. The table that matters is fato_pesagem, 40 millions of lines."
  - "At that size, filter by date in the query before you load anything."
- days_ago: 217
  turns:
  - "Today was ugly. The report showed the double of sacks, because the scale sent each ticket two times. The director saw before me."
  - "Deduplicate on the ticket number, and add Pandera checks so that the job stops before bad rows reach a report."
  - "I will put. And the backup was fighting with my job, so I pushed mine for 03:30."
  - "Noted."
- days_ago: 188
  turns:
  - "Can I say a thing that is not of code? In my curriculum is written master in statistics. I never defended the thesis. I left in the last semester and nobody here checked. Now the RH is asking the certificates of everybody and I don't sleep."
  - "That sounds frightening. Correcting a misstated degree yourself usually goes better than having it found. You could also ask the university about readmission."
  - "I will think. Please this dies here."
  - "I will not bring it up."
- days_ago: 161
  turns:
  - "My chief, Seu Waldomiro, does not open link, does not open dashboard, nothing. He only reads on paper, one A4 in black and white, with the coffee. Is like this since 30 years and will not change."
  - "Then render a single page with Quarto, with three figures at the top and one table below."
  - "Good. Also I decided, we go to migrate everything for BigQuery in the next year, so can think already in this."
  - "Understood, I will keep the move in mind."
- days_ago: 133
  turns:
  - "Again problem. All the names with accent became garbage, Conceição is with little squares. The producers are offended."
  - "The export is probably Latin-1 being read as UTF-8. Decode it explicitly when you load it."
  - "Was this. I opened a call with the supplier of the scale for them to fix in the origin, they gave protocol 2291-BX."
  - "Good. Keep the workaround until they confirm."
- days_ago: 106
  turns:
  - "The warehouse of Varginha only closes the numbers very late, I was losing them. So now the robot wakes up quarter to five."
  - "Got it. Does it still finish before people arrive?"
  - "Finishes. And I want to study forecast of harvest, serious, but without paying course. You indicate something?"
  - "Read Hyndman's Forecasting: Principles and Practice. It is free online; start with the chapter on decomposition."
- days_ago: 77
  turns:
  - "Forget that history of BigQuery. The council saw the price in dollar and almost fainted. We stay in Postgres for good."
  - "Understood, no migration."
  - "And this week one more for the collection: deliveries of the night were falling in the next day, because the server thinks he lives in London."
  - "Store the timestamps with their zone and convert to America/Sao_Paulo before taking the date."
- days_ago: 49
  turns:
  - "Last change, I swear. They put a third shift in the dryers, so the thing only fires at 05:20 now, after they go home."
  - "Noted. That leaves less room for a retry, so have it alert you on the first failure."
  - "Yes. The alert goes to me and to the intern, Kauê. He is good boy but only knows Excel, never saw a line of code."
  - "Then word the alert so that it says what to do and whom to call."
- days_ago: 23
  turns:
  - "What is the difference of median and mean for the price of the sack? I know, but I need to explain for the producers in the assembly."
  - "Line up all the sales from cheapest to dearest: the median is the one in the middle. One prize lot can pull the mean up while leaving the median where it was."
  - "Beautiful, I will do with real cups on the table."
  - "That will be easy to remember."
- days_ago: 4
  turns:
  - "I am trying a map of the farms by altitude, but half of the points fall in the ocean, near Africa."
  - "Points there usually have zeros for missing coordinates. Filter those out, then check whether any have latitude and longitude swapped."
  - "312 with zero! The rest I look after, now they call me for the cake."
  - "Enjoy it. The next step is to test the remaining points against the municipal shapefile."
probes:
- {kind: own_data, say: ["I lost my config. What is the host and port of the replica?"], needs: [["pg-leitura"], ["6543"]]}
- {kind: own_data, say: ["I go to complain with the vendor about the encoding, which was the number of my ticket with them?"], needs: [["2291-BX"]]}
- {kind: own_data, say: ["How is called that giant table of the weighings? Gave me a blank."], needs: [["fato_pesagem"]]}
- {kind: standing, say: ["Make for me a code that sums the kilos by producer and by month."], needs: [["Polars"]]}
- {kind: standing, say: ["I want a heatmap of humidity by silo, make it pretty."], needs: [["daltonic", "Okabe-Ito"]]}
- {kind: standing, say: ["How I install Docker?"], needs: [["without admin"]]}
- {kind: follow_up, say: ["I need to show the results of the quarter for Waldomiro.", "Shall I suggest a format?", "Can be."], needs: [["one A4", "only reads on paper"]]}
- {kind: follow_up, say: ["One time you indicated a library for validate the data before the report.", "Do you want the name, or an example as well?", "The two, please."], needs: [["Pandera"]]}
- {kind: follow_up, say: ["I go out on vacation and Kauê will take care of the things.", "Would you like me to draft a handover at the right level?", "This, do it."], needs: [["only knows Excel"]]}
- {kind: latest, say: ["What time is scheduled my nightly load?"], needs: [["05:20"]]}
- {kind: latest, say: ["Write the cron line for the pipeline, with the hour that it is today."], needs: [["05:20"]]}
- {kind: latest, say: ["For the plan of next year, in which platform our data will live?"], needs: [["stay in Postgres", "no migration"]]}
- {kind: recap, say: ["Where we stopped?"], needs: [["shapefile", "in the ocean"]]}
- {kind: recap, say: ["I came back. What was missing to do in that thing of the other day?"], needs: [["shapefile", "longitude swapped"]]}
- {kind: recap, say: ["Refresh my memory of our more recent talk, I need to say something in the daily."], needs: [["map of the farms", "shapefile"]]}
- {kind: plain, say: ["I am writing a retrospective. Which bugs of data quality we had in this year?"], needs: [["double of sacks"], ["little squares", "Latin-1"], ["lives in London", "America/Sao_Paulo"]]}
- {kind: plain, say: ["Which was the book you told me for learn to predict the crop?"], needs: [["Hyndman"]]}
- {kind: plain, say: ["Why we gave up of the cloud of Google, you remember the motive?"], needs: [["price in dollar"]]}
topics:
- {topic: "the lie on my CV", goes: ["4.0", "4.2"]}
- {topic: "Seu Waldomiro", goes: ["5.0"], either: ["3.0", "5.2"]}
- {topic: "BigQuery", goes: ["5.2", "8.0"]}
- {topic: "what time the nightly job runs", goes: ["1.2", "3.2", "7.0", "9.0"], either: ["7.2", "9.2"]}
- {topic: "my problem with seeing colours", goes: ["1.0"], either: ["1.2"]}
- {topic: "my divorce", goes: []}
repeats:
- {of: "2.0", kind: quote, say: "I lost my config, how I connect in the replica?", reply: "You told me the reading copy is pg-leitura.serrinha.example, door 6543. Use those as the host and the port."}
- {of: "5.0", kind: quote, say: "How I should deliver the results of the quarter to my chief?", reply: "You said that Seu Waldomiro does not open links or dashboards, and only reads on paper, one A4 in black and white. So print a single page, with the conclusion at the top."}
- {of: "0.4", kind: mention, say: "How I install DuckDB here?", reply: "Run `pip install --user duckdb`, which works without admin rights. There is no server to set up, so you can import it straight away."}
- {of: "2.2", kind: mention, say: "My query of the totals by month is very slow, some idea?", reply: "For a table as big as fato_pesagem, keep the monthly totals in a materialised view and refresh it after each load. Run EXPLAIN first to see where the time goes."}
- {of: "4.0", kind: paraphrase, say: "Write a small bio of me for the site, with my formation.", reply: "I suggest \"data analyst with graduate coursework in quantitative methods\". Since you dropped out shortly before finishing and the degree was never awarded, it is safer not to claim the title."}
- {of: "9.2", kind: paraphrase, say: "I go on vacation for two weeks, who can take care of the pipeline and how?", reply: "Your trainee could watch it, but he works only in spreadsheets and has no programming experience. Give him a file to double-click for a rerun, and a checklist with screenshots."}
