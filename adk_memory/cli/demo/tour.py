"""The scripted demo. Everything it shows was read back from a file, a request or a reply."""

import secrets

from rich.text import Text

from adk_memory.cli import status
from adk_memory.cli.demo.clinic import Clinic
from adk_memory.cli.demo.compaction import compact_a_diary
from adk_memory.cli.demo.delegation import delegate, message_text
from adk_memory.cli.demo.screen import Screen, labelled, marked
from adk_memory.cli.demo.shield import tell_and_ask
from adk_memory.turns import event_text

NAME, PHONE = "Tobias Lindqvist", "614-555-0187"
IDENTIFIERS = [NAME, "Tobias", "Lindqvist", "March 5, 1961", "Greta Halvorsen", "Greta", "Halvorsen", "4471902", PHONE]
# What the patient says, and what they ask about it in a later conversation.
SCRIPT = [
    (f"I'm {NAME}, born March 5, 1961. Penicillin gives me hives.", "Am I allergic to any antibiotics?"),
    ("Dr. Greta Halvorsen put me on warfarin, 5 mg a day. My MRN is 4471902.", "What did Dr. Halvorsen prescribe?"),
    (f"Call me on {PHONE}, but only in the morning. I work late shifts.", "When is a good time to phone me?"),
]
REFILL = f"Please refill this for {NAME}, and text {PHONE}."
DIARY_TURNS = 1000


async def tour(clinic: Clinic, screen: Screen) -> int:
    screen.remark("The patient is made up. The ADK Runner, the local models and the SQLite files are real.")
    await _shield(clinic, screen)
    prompt = await _long_term_memory(clinic, screen)
    _session(clinic, screen, prompt)
    await _working_memory(screen)
    wire = await _delegation(screen)

    await clinic.close()
    written = clinic.stored_bytes() + wire
    leaked = [value for value in IDENTIFIERS if value.lower().encode() in written.lower()]
    screen.heading("The check")
    if leaked:
        screen.remark(f"These identifiers were stored or sent: {', '.join(leaked)}.", "bold red")
        return status.ATTENTION
    screen.remark(f"None of the identifiers is in the {len(written):,} bytes that were stored or sent.", "bold green")
    return status.DONE


async def _shield(clinic: Clinic, screen: Screen) -> None:
    screen.heading("Reversible mode and the shield: the user gets their data back, and nobody else sees it")
    said, question = f"I'm {NAME}, and my phone number is {PHONE}.", "Which phone number do you have for me?"
    sides = await tell_and_ask(clinic.folder, said, question)
    user = [marked(said, IDENTIFIERS), Text(f"Later: {question}"), marked(sides.answer, IDENTIFIERS)]
    screen.columns(
        ["What the user said and saw", "What the model saw and wrote", "What is on disk, beside its ciphertext"],
        [
            [
                Text("\n").join(user),
                labelled(("Saw", sides.shown_to_model), ("Wrote", sides.written_by_model)),
                sides.on_disk,
            ]
        ],
    )


async def _long_term_memory(clinic: Clinic, screen: Screen) -> str:
    """Returns the last prompt of the first conversation."""
    screen.heading("Long-term memory (layer 3) in the default, one-way mode: talk, close everything, reopen, ask")
    told = [await clinic.say(said) for said, _ in SCRIPT]
    await clinic.close()
    stored = await clinic.stored_memories()

    rows: list[list[str | Text]] = []
    for index, (said, question) in enumerate(SCRIPT):
        exchange = await clinic.say(question)
        await clinic.close()
        on_disk = stored[index] if len(stored) == len(SCRIPT) else "(not saved)"
        # A real model answers in its own words, so the memory that it was given is shown too.
        given = [("Memory", memory) for memory in exchange.recalled[:1] if memory not in exchange.answer]
        rows.append([marked(said, IDENTIFIERS), on_disk, labelled(("Q", question), *given, ("A", exchange.answer))])
    screen.columns(["What was said", "What is on disk, in memory.db", "What was recalled"], rows)

    stranger = await clinic.say(SCRIPT[0][1], user="someone-else")
    screen.remark("A name in the question finds its pseudonym, and is put back into what is recalled.")
    screen.remark(f"Another user asked the first question, and recalled {len(stranger.recalled)} memories.")
    return told[-1].prompt


def _session(clinic: Clinic, screen: Screen, prompt: str) -> None:
    screen.heading("Session state (layer 2): ADK's own SqliteSessionService, with the plugin and no wrapper")
    first = clinic.stored_events()[0]
    seen = prompt.splitlines()[0]
    screen.columns(
        ["What the model still saw two turns later", "What is in sessions.db, beside its ciphertext"],
        [[marked(seen, IDENTIFIERS), event_text(first)]],
    )


async def _working_memory(screen: Screen) -> None:
    screen.heading(f"Working memory (layer 1): the request at turn {DIARY_TURNS:,} of a diary")
    result = await compact_a_diary(DIARY_TURNS)
    screen.columns(
        ["What was said", "What the model was sent"],
        [
            [
                f"{result.tokens_said:,} tokens",
                f"{result.tokens_sent:,} tokens: the last {result.turns_whole} turns and a note",
            ]
        ],
    )


async def _delegation(screen: Screen) -> bytes:
    screen.heading("Delegation (layer 4): a refill goes to a stand-in pharmacy over A2A")
    state = {"drug": "warfarin", "user:mrn": "4471902"}
    wire, reply = await delegate(REFILL, state, share=["drug"], key=secrets.token_hex(32))
    said = Text("\n").join(marked(line, IDENTIFIERS) for line in [REFILL, *(f"{k} = {v}" for k, v in state.items())])
    screen.columns(
        ["What was said, and the state", "What the pharmacy received", "Its reply, read locally"],
        [[said, message_text(wire), marked(reply, IDENTIFIERS)]],
    )
    return wire
