"""Two made-up people with something in every place, and ways to look at what is left of them."""

import json
import zipfile
from pathlib import Path

from google.adk.artifacts import BaseArtifactService, FileArtifactService, InMemoryArtifactService
from google.adk.events import EventActions
from google.adk.memory.memory_entry import MemoryEntry
from google.adk.sessions import BaseSessionService, InMemorySessionService
from google.adk.sessions.sqlite_session_service import SqliteSessionService
from google.genai import types

from adk_memory import RedactingSessionService, create_memory_service
from tests.support.adk import make_event, message
from tests.support.vectors import WordEmbedder

ANA = {"app_name": "app", "user_id": "ana"}
BEN = {"app_name": "app", "user_id": "ben"}
ANAS = ["penicillin", "lisinopril", "gout", "cello", "xray", "fracture", "passport", "biopsy"]
BENS = ["peanuts", "metformin", "asthma", "banjo", "ultrasound", "sprain", "licence", "swab"]
COUNTS = {
    "memory": {"memories": 3},
    "sessions": {"sessions": 2},
    "user_state": {"keys": 1},
    "artifacts": {"files": 3, "versions": 4},
}


def open_places(folder, privacy="off", **options):
    """The services as `erase_user` takes them, all in files."""
    sessions = SqliteSessionService(f"{folder}/sessions.db")
    return {
        "memory_service": create_memory_service(
            f"sqlite:///{folder}/memory.db", embedder=WordEmbedder(), privacy=privacy, **options
        ),
        "session_service": RedactingSessionService(sessions, privacy=privacy, **options),
        "artifact_service": FileArtifactService(f"{folder}/files"),
    }


async def fill(who, words, *, memory_service=None, session_service=None, artifact_service=None):
    """Two sessions, one key of state, three memories, and three files, one of them of a session that is gone."""
    allergy, drug, illness, hobby, scan, finding, paper, test = words
    sessions = session_service or InMemorySessionService()
    for id, text in {"s1": f"I am allergic to {allergy}.", "s2": f"I take {drug} daily."}.items():
        session = await sessions.create_session(**who, session_id=id)
        delta = EventActions(state_delta={f"user:{illness}": f"has {illness}", "topic": allergy})
        await sessions.append_event(session, make_event(text, invocation_id=id, actions=delta))
        if memory_service:
            await memory_service.add_session_to_memory(session)
    if memory_service:
        await memory_service.add_memory(**who, memories=[MemoryEntry(content=message(f"Plays the {hobby}."))])
    if artifact_service:
        for id, name, text in [
            ("s1", f"{scan}.png", f"first {finding}"),
            ("s1", f"{scan}.png", f"second {finding}"),
            (None, f"user:{paper}.txt", f"a {paper}"),
            ("gone", "result.txt", f"a {test}"),
        ]:
            part = types.Part.from_bytes(data=text.encode(), mime_type="image/png") if id == "s1" else {"text": text}
            await artifact_service.save_artifact(**who, session_id=id, filename=name, artifact=part)


def traces(folder, words):
    """Those of the words that are in the name or the bytes of any file."""
    paths = list(Path(folder).rglob("*"))
    held = b"".join(path.name.encode() + (path.read_bytes() if path.is_file() else b"") for path in paths)
    return [word for word in words if word.encode() in held]


def counts(receipt):
    return {line.place: line.counts for line in receipt.lines if line.counts}


def outcomes(receipt):
    return [line.outcome for line in receipt.lines]


class Export:
    def __init__(self, source):
        with zipfile.ZipFile(source) as archive:
            self.members = {name: archive.read(name) for name in archive.namelist()}
        self.page = self.members["index.html"].decode()
        self.data = json.loads(self.members["data.json"])

    def holds(self, words):
        return [word for word in words if any(word.encode() in content for content in self.members.values())]


def _handing_on(base, names, inner_class):
    """A service that is none of ADK's own classes. The calls in its `failing` raise an error that quotes text."""

    def method(name):
        async def call(self, *args, **options):
            if name in self.failing:
                raise ConnectionError("penicillin")
            return await getattr(self.inner, name)(*args, **options)

        return call

    def start(self):
        self.inner, self.failing = inner_class(), set()

    return type(f"Other{base.__name__[4:]}", (base,), {"__init__": start, **{name: method(name) for name in names}})


OtherSessionService = _handing_on(
    BaseSessionService, [*BaseSessionService.__abstractmethods__, "append_event"], InMemorySessionService
)
OtherArtifactService = _handing_on(
    BaseArtifactService, BaseArtifactService.__abstractmethods__, InMemoryArtifactService
)
