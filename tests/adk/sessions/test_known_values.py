"""Values that the detector finds once, and misses when they come up again."""

import pytest
from google.adk.events import Event
from google.adk.sessions import InMemorySessionService

from adk_memory import RedactingSessionService
from adk_memory.privacy import redaction
from adk_memory.privacy.findings import Finding
from tests.support.adk import make_event, text_of

IDS = {"app_name": "app", "user_id": "u", "session_id": "s"}
SQL = "SELECT * FROM labs WHERE patient LIKE '%Lindqvist%'"


@pytest.fixture(autouse=True)
def detector_that_needs_a_label(monkeypatch):
    """Finds only what follows "name: " or "number: ", so that all else that is removed is an echo."""

    def detect(text):
        kinds = {"name: ": "PERSON", "number: ": "PHONE"}
        return [Finding(kind, len(label), len(text), 1) for label, kind in kinds.items() if text.startswith(label)]

    monkeypatch.setattr(redaction, "detect_many", lambda texts, **_: [detect(text) for text in texts])


@pytest.mark.parametrize(
    ("found", "text", "expected"),
    [
        ("name: Tobias Lindqvist", SQL, SQL.replace("Lindqvist", "[PERSON]")),
        ("name: Tobias Lindqvist", "TOBIAS_LINDQVIST2.pdf", "[PERSON]2.pdf"),
        ("name: Zoë Ångström", "/charts/zoe-angstrom", "/charts/[PERSON]"),
        ("number: (614) 555-0187", "tel/614.555.0187", "tel/[PHONE]"),
        ("name: Tobias Lindqvist", "Tobias [DATE_tobias] Lindqvist", "[PERSON] [DATE_tobias] [PERSON]"),
        ("name: Ann Lindqvist", "an annual planner", "an annual planner"),
        ("name: Will Parkinson", "He will ask about Parkinson disease", "He will ask about Parkinson disease"),
        ("number: 500", "500 mg", "500 mg"),
    ],
)
def test_what_counts_as_an_echo(found, text, expected):
    assert redaction.Redactor("redact").within("").texts([text, found])[0].value == expected


@pytest.mark.parametrize(("privacy", "restart"), [("redact", False), ("pseudonymize", False), ("reversible", True)])
@pytest.mark.parametrize("source", ["event", "state"])
async def test_a_name_from_an_earlier_turn_is_removed_from_a_later_one(privacy, restart, source):
    inner, name = InMemorySessionService(), "name: Tobias Lindqvist"
    service = RedactingSessionService(inner, privacy=privacy)
    session = await service.create_session(**IDS, state={"who": name} if source == "state" else None)
    await service.append_event(session, make_event(name if source == "event" else "Hello"))

    service = RedactingSessionService(inner, privacy=privacy) if restart else service
    await service.append_event(await service.get_session(**IDS), Event(author="nurse", output=SQL))
    assert "LIKE '%[PERSON" in (await inner.get_session(**IDS)).events[-1].output
    assert (await service.get_session(**IDS)).events[-1].output == SQL


async def test_user_state_carries_no_other_value_out_of_its_session():
    inner = InMemorySessionService()
    service = RedactingSessionService(inner)
    state = {"who": "name: Tobias Lindqvist", "user:phone": "number: 614-555-0187"}
    await service.create_session(**IDS, state=state)
    await service.delete_session(**IDS)

    await service.append_event(await service.create_session(**IDS), make_event("Lindqvist, 614-555-0187"))
    assert text_of((await inner.get_session(**IDS)).events[0].content).startswith("Lindqvist, [PHONE_")
