"""`memory://`: ADK's in-memory service does the searching, and the entries are kept beside it."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import replace

from google.adk.memory import InMemoryMemoryService
from google.adk.memory.memory_entry import MemoryEntry as AdkMemoryEntry
from google.adk.sessions import Session

from adk_memory.backends.adk_service import ServiceBackEnd, to_event
from adk_memory.backends.base import BackEnd, Search, StoredEntry
from adk_memory.backends.keywords import Vocabulary, split_words
from adk_memory.entries import MemorySearchFilter
from adk_memory.privacy.placeholders import PLACEHOLDER
from adk_memory.privacy.redaction import Redactor


class InMemoryBackEnd(ServiceBackEnd):
    leaves_behind = None

    def __init__(self, redactor: Redactor) -> None:
        super().__init__(InMemoryMemoryService(), redactor, "memory://")
        self.unsupported = {"facts": self.unsupported["facts"]}
        self._entries: dict[str, StoredEntry] = {}

    async def put(self, entries: Sequence[StoredEntry]) -> None:
        for each in entries:
            await self._hand_over(each, is_kept=True)
            self._entries[each.id] = each

    async def remove(self, entries: Sequence[StoredEntry]) -> None:
        for each in entries:
            self._entries.pop(each.id, None)
            await self._hand_over(each, is_kept=False)

    async def search(self, search: Search) -> list[tuple[StoredEntry, float]]:
        """ADK matches whole words, so "Marla" would miss the pseudonym of "Marla Okonkwo". This adds it."""
        asked = set(map(Vocabulary(self.redactor.key, search.namespace).term, split_words(search.words)))
        meant = {
            match[0]
            async for each in self.scan(search.namespace)
            for match in PLACEHOLDER.finditer(each.entry.content)
            if not asked.isdisjoint(each.names.get(match["suffix"], ()))
        }
        # A bare [PERSON] would match every person.
        text = PLACEHOLDER.sub(" ", search.text) if self.redactor.mode == "redact" else search.text
        return await super().search(replace(search, text=" ".join([text, *meant])))

    async def get(
        self, ids: Sequence[str], namespace: str | None = None, *, to_erase: bool = False
    ) -> list[StoredEntry]:
        return [each for id in ids if (each := self._entries.get(id)) and namespace in (None, each.entry.namespace)]

    async def scan(
        self, namespace: str | None, filter: MemorySearchFilter | None = None, *, to_erase: bool = False
    ) -> AsyncIterator[StoredEntry]:
        for each in list(self._entries.values()):
            if namespace in (None, each.entry.namespace) and each.passes(filter):
                yield each

    turns = BackEnd.turns

    def recognized(self, memory: AdkMemoryEntry, namespace: str) -> StoredEntry | None:
        """Under the id that it was given, as ADK's own service answers."""
        stored = self._entries.get(memory.id or "")
        return stored and replace(stored, entry=replace(stored.entry, id=stored.given_id or stored.id))

    def owner(self, namespace: str) -> tuple[str, str]:
        return "adk-memory", namespace

    async def _hand_over(self, stored: StoredEntry, *, is_kept: bool) -> None:
        """Each entry is a session of its own, which ADK lets us replace or empty."""
        app_name, user_id = self.owner(stored.entry.namespace)
        events = [to_event(stored.entry)] if is_kept else []
        session = Session(app_name=app_name, user_id=user_id, id=stored.id, events=events)
        await self.ask("save", self.service.add_session_to_memory(session))
