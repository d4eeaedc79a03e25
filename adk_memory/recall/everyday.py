"""Made-up exchanges on nothing in particular. They show how near to a topic chance alone brings a user's talk."""

EVERYDAY_EXCHANGES = (
    "I left my umbrella at the library again.\nThey usually keep lost things at the desk for a month.",
    "My bicycle chain keeps slipping.\nIt may have stretched. A shop can measure it.",
    "I painted the fence on Saturday.\nWell done. Give it two dry days.",
    "Our train was late, so we missed the first act.\nWhat a shame. You may be due a refund.",
    "I prefer the window seat.\nNoted.",
    "Can you make this paragraph shorter?\nHere is a version at half the length.",
    "My neighbour keeps bees and gave us a jar.\nHow kind of them.",
    "Thanks, that clears it up.\nYou are welcome.",
    "I have a cold and my nose will not stop.\nRest, and drink plenty.",
    "I take my tea without sugar now.\nGot it.",
    "What time do you close today?\nAt six.",
    "My printer is out of toner.\nShall I order the same cartridge?",
    "We are having soup tonight.\nThat sounds good in this weather.",
    "I could not sleep for the wind.\nI am sorry. I hope tonight is calmer.",
    "I need to change the time of my booking.\nOf course. Which day suits you?",
    "My cousin is learning the trumpet.\nThat takes patience from everyone.",
    "I think I was charged twice.\nLet me look. One of the two is only a hold.",
    "The page will not load for me.\nTry again in a private window.",
    "I started a book about glaciers.\nHow are you finding it?",
    "Hello again.\nHello. What can I do for you?",
    "I have been worrying about the presentation.\nWould it help to go through it once?",
    "My elbow is stiff after the badminton.\nGo easy on it for a few days.",
    "I keep forgetting to water the ferns.\nA weekly reminder might help.",
    "Yes, go ahead.\nDone.",
    "I used to collect stamps when I was small.\nDo you still have them?",
    "We bought blue curtains in the end.\nA good choice for a bright room.",
    "I am out of the office until noon.\nUnderstood.",
    "How long do I boil an egg?\nAbout seven minutes for a firm one.",
    "My parcel has not arrived.\nIt is out for delivery now.",
    "I walked to the harbour and back.\nThat is a good distance.",
    "A friend of mine tunes pianos.\nThat is a rare trade.",
    "I feel much better today.\nI am glad to hear it.",
)

EVERYDAY_TOPICS = (
    *("my job", "my family", "my holiday", "my health", "the money", "my car", "my friend", "the weather"),
    *("my hobbies", "what I eat", "my school", "the meeting", "my home", "my plans", "the shopping", "my phone"),
)
"""What these have in common says that a topic is personal, and not which topic it is."""
