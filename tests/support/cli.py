"""Running the command in this process, and looking into the stores it leaves. The patients are made up."""

import asyncio
import json
import zlib
from dataclasses import dataclass
from pathlib import Path

from adk_memory import Embedder, SQLiteVectorStore, create_memory_service

DEFAULT_STORE = ".adk/adk_memory.db"
NEW_KEY = "another-key-for-tests-0123456789abcdef"
SISTER = "My sister Marla Okonkwo is allergic to penicillin."
PHONE = "Call me on 415-555-0132 about the refill."
DOSE = "I take 10 mg of lisinopril every morning."
IDENTIFIERS = ["Marla", "Okonkwo", "555-0132"]


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class WordEmbedder(Embedder):
    is_local = True

    def __init__(self):
        self.texts = []
        self.stop_after = None

    async def aembed_documents(self, texts):
        if self.stop_after is not None and len(self.texts) >= self.stop_after:
            raise KeyboardInterrupt
        self.texts += texts
        return [await self.aembed_query(text) for text in texts]

    async def aembed_query(self, text):
        vector = [0.0] * 63 + [0.01]
        for word in text.lower().split():
            vector[zlib.crc32(word.encode()) % 63] += 1
        return vector


WORDS = WordEmbedder()
WITH_WORDS = ("--embedder", "python:tests.support.cli:WORDS")


def with_service(work, path=DEFAULT_STORE, **settings):
    """Awaits `work(service)` as an agent's own process would."""

    async def run():
        service = create_memory_service(f"sqlite:///{path}", **settings)
        try:
            return await work(service)
        finally:
            await service.close()

    return asyncio.run(run())


def write_log(name, *messages, user="ana", session="s1"):
    """A chat log of texts, or of dicts that override a line's fields."""
    lines = [
        {"app": "clinic", "user": user, "session": session, "role": "user", "timestamp": 1_700_000_000 + 60 * number}
        | (message if isinstance(message, dict) else {"text": message})
        for number, message in enumerate(messages)
    ]
    Path(name).write_text("".join(json.dumps(line) + "\n" for line in lines))
    return name


def records(path=DEFAULT_STORE):
    """Every field of every record, by id."""

    async def read():
        store = SQLiteVectorStore(path)
        try:
            return [record async for record in store.scan()]
        finally:
            await store.close()

    return {
        each.id: {
            "place": (each.namespace, each.session_id, each.kind),
            "text": each.text,
            "dates": [date and round(date, 6) for date in (each.created_at, each.retrieved_at)],
            "terms": list(each.terms),
            "metadata": {name: value for name, value in each.metadata.items() if value is not None and name != "facts"},
            "facts": [(fact["span"], fact["category"], fact.get("repeats")) for fact in each.metadata.get("facts", ())],
            "vector": [round(float(number), 3) for number in each.vector[:4]],
        }
        for each in asyncio.run(read())
    }


def exposed(*paths):
    """The identifiers that the files hold in plain."""
    held = b"".join(file.read_bytes() for path in map(Path, paths) for file in path.parent.glob(f"{path.name}*"))
    assert held
    return [identifier for identifier in IDENTIFIERS if identifier.encode() in held]
