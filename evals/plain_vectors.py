"""The baseline: a plain vector search, with our embedder and no redaction."""

from collections import defaultdict
from datetime import UTC, datetime

import numpy as np
from google.adk.memory import BaseMemoryService
from google.adk.memory.base_memory_service import SearchMemoryResponse
from google.adk.memory.memory_entry import MemoryEntry
from google.adk.sessions import Session

from adk_memory import LocalEmbedder


class PlainVectors(BaseMemoryService):
    """Answers with the nearest turns that fit in `characters`, as `preload_memory` writes them."""

    def __init__(self, *, characters: float = np.inf, only_users: bool = False) -> None:
        self.characters, self.only_users, self.embedder = characters, only_users, LocalEmbedder()
        self.held: dict[str, list[tuple[list[float], int, MemoryEntry]]] = defaultdict(list)

    async def add_session_to_memory(self, session: Session) -> None:
        events = [event for event in session.events if event.author == "user" or not self.only_users]
        texts = [event.content.parts[0].text for event in events]
        for event, text, vector in zip(events, texts, await self.embedder.aembed_documents(texts), strict=True):
            when = datetime.fromtimestamp(event.timestamp, UTC).isoformat(timespec="seconds")
            entry = MemoryEntry(content=event.content, author=event.author, timestamp=when)
            self.held[session.user_id].append((vector, len(f"Time: {when}\n{event.author}: {text}\n"), entry))

    async def search_memory(self, *, app_name: str, user_id: str, query: str) -> SearchMemoryResponse:
        vectors, sizes, entries = zip(*self.held[user_id], strict=True)
        nearest = np.argsort(-(np.array(vectors) @ await self.embedder.aembed_query(query)))
        fitting = nearest[np.cumsum(np.take(sizes, nearest)) <= self.characters]
        return SearchMemoryResponse(memories=[entries[each] for each in fitting])
