"""Made-up people for `--demo`. Their names, numbers and stories are invented."""

from datetime import UTC, datetime, timedelta

from adk_memory.entries import MemoryKind, MemoryMetadata, user_namespace
from adk_memory.longterm.conversations import Conversation
from adk_memory.longterm.drafts import Draft
from adk_memory.longterm.memory import RedactingMemory
from adk_memory.turns import Turn

# For each person, their conversations by how many days ago they were. The user speaks first, and then they take turns.
_TALKS: dict[tuple[str, str], dict[int, list[str]]] = {
    ("clinic", "patient-1042"): {
        41: [
            "Hello, I'm Marla Okonkwo, born 14 March 1961. My MRN is 4471902.",
            "Thank you. Do you have any allergies that we should know of?",
            "I'm allergic to penicillin. It gives me hives.",
            "Noted. Which medicines do you take?",
            "I take warfarin 5 mg every evening, prescribed by Dr. Feldman.",
            "Thank you. I have added that to your notes.",
            "I look after my mother. She is allergic to codeine.",
            "I have noted that for her.",
        ],
        19: [
            "My left knee has been sore since I fell on the stairs.",
            "Rest the knee and put ice on it. Would you like to see a physiotherapist?",
            "Yes, please book physiotherapy for my knee. My number is 415-555-0132.",
            "Your physiotherapy is booked, and they will phone to confirm it.",
            "Please keep your answers short, I read them on my phone.",
            "Got it.",
        ],
        6: [
            "My blood test came back, and Dr. Feldman lowered my warfarin to 4 mg.",
            "Thank you for telling me. Has anything changed in what you eat?",
            "I'm vegetarian, and I eat a lot of spinach and kale.",
            "Keep the amount of leafy greens steady from week to week.",
        ],
        1: [
            "I have a sore throat. Can I take an antibiotic?",
            "Ask the doctor first, and remind them of your penicillin allergy.",
            "My daughter Adaeze will drive me to Riverside Clinic tomorrow.",
            "Good. Bring the list of your medicines.",
        ],
    },
    ("clinic", "patient-1563"): {
        27: [
            "This is Tomas Lindqvist. I have type 2 diabetes and take metformin 500 mg twice a day.",
            "Thank you. How have your readings been?",
            "Around 7.5 in the mornings. I work night shifts, so meals are irregular.",
            "Try to take each tablet with a meal, whenever that falls.",
        ],
        3: ["I moved to 18 Alder Street, Portland. Please update my address.", "I have updated your address."],
    },
    ("clinic", "patient-2087"): {
        12: [
            "I use a salbutamol inhaler for my asthma, mostly when I run.",
            "How often do you need it?",
            "About twice a week. You can reach me at priya.raman@example.com.",
            "Thank you. Tell us if it becomes more than three times a week.",
        ],
    },
    ("travel", "guest-3208"): {
        33: [
            "I'm Jonas Weber. I always want an aisle seat, and I never fly overnight.",
            "Understood. Where would you like to go?",
            "To Lisbon on June 3, with my wife Ingrid. Use the card 4111 1111 1111 1111.",
            "I have booked two seats on the morning flight.",
        ],
        8: ["I'm allergic to peanuts, so tell the airline.", "I have added a nut-free meal to your booking."],
    },
    ("travel", "guest-5512"): {
        15: ["I use a wheelchair, so I need step-free hotels.", "I will only suggest hotels with step-free access."],
    },
}
# Of the first person: each fact, the turn that it is drawn from, and the fact that it supersedes.
_FACTS = [
    ("Is allergic to penicillin, which causes hives.", 41, 2, None),
    ("Takes warfarin 5 mg every evening.", 41, 4, None),
    ("Has physiotherapy booked for a sore left knee.", 19, 2, None),
    ("Takes warfarin 4 mg, as lowered by Dr. Feldman.", 6, 0, 1),
]


async def fill_with_made_up_people(memory: RedactingMemory) -> None:
    now, said = datetime.now(UTC), {}
    for (app, user), talks in _TALKS.items():
        for days, texts in talks.items():
            began = now - timedelta(days=days, minutes=37 * days)
            conversation = Conversation(memory, user_namespace(app, user), f"chat-{began:%m%d}")
            turns = [_turn(number, text, began) for number, text in enumerate(texts)]
            await conversation.replace(turns)
            said[conversation.namespace, days] = list(map(conversation.draft, turns))

    namespace, facts = user_namespace(*next(iter(_TALKS))), list[Draft]()
    for text, days, number, older in _FACTS:
        source = said[namespace, days][number]
        about = MemoryMetadata(kind=MemoryKind.SEMANTIC, sources={source.id: source.created_at})
        supersedes = [] if older is None else [facts[older].id]
        facts.append(Draft(text, about, created_at=source.created_at, supersedes=supersedes))
        await memory.add_many(facts[-1:], namespace=namespace)


def _turn(number: int, text: str, began: datetime) -> Turn:
    place = (f"turn-{number}", f"run-{number // 2}", began.timestamp() + 40 * number)
    if number % 2:
        return Turn(*place, text, author="assistant", role="model", by_agent=True)
    return Turn(*place, text)
