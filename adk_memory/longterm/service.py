"""Long-term memory as an ADK memory service, the same over every back end."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from google.adk.events import Event
from google.adk.memory import BaseMemoryService
from google.adk.memory.base_memory_service import SearchMemoryResponse
from google.adk.memory.memory_entry import MemoryEntry as AdkMemoryEntry
from google.adk.sessions import Session

from adk_memory._util.reopening import Reopenable
from adk_memory.backends.adk_service import from_adk, to_content
from adk_memory.documents.attachments import with_attachments
from adk_memory.entries import (
    Fact,
    MemoryEntry,
    MemoryKind,
    MemorySearchFilter,
    MemorySearchResult,
    require_id,
    user_namespace,
)
from adk_memory.longterm.conversations import Conversation
from adk_memory.longterm.drafts import Draft, given_id
from adk_memory.longterm.erasure import erase_named, possible_ids
from adk_memory.longterm.memory import RedactingMemory
from adk_memory.turns import to_turns


class MemoryService(Reopenable, BaseMemoryService):
    """Gives each user of each app a namespace of their own, unless `namespace` fixes one for all.

    With `top_k`, a search returns that many memories, or fewer if the caller asks for fewer.
    """

    def __init__(self, memory: RedactingMemory, namespace: str | None = None, top_k: int | None = None) -> None:
        self.memory = memory
        self.namespace = namespace
        self.top_k = top_k

    async def add_session_to_memory(self, session: Session) -> None:
        """Makes memory hold this conversation as it now is. Turns that it no longer has are removed."""
        await self.conversation(session).replace(to_turns(await with_attachments(session.events)))

    async def add_events_to_memory(
        self,
        *,
        app_name: str,
        user_id: str,
        events: Sequence[Event],
        session_id: str | None = None,
        custom_metadata: Mapping[str, object] | None = None,
    ) -> None:
        """Adds turns to the end of a conversation, and applies any rewind among them."""
        namespace = self._namespace(app_name, user_id)
        session_id = self.stored_session_id(app_name, user_id, session_id) if session_id else None
        turns = to_turns(await with_attachments(events))
        await Conversation(self.memory, namespace, session_id, custom_metadata or {}).add(turns)

    async def add_memory(
        self,
        *,
        app_name: str,
        user_id: str,
        memories: Sequence[AdkMemoryEntry],
        custom_metadata: Mapping[str, object] | None = None,
    ) -> None:
        """Stores notes. One with an id replaces the user's earlier note of that id."""
        namespace = self._namespace(app_name, user_id)
        drafts = [to_draft(memory, namespace, custom_metadata or {}) for memory in memories]
        # A search result that was edited and handed back replaces the note that it came from.
        ids = possible_ids([d.given_id for d in drafts if d.given_id])
        found = await self.memory.back_end.get(ids, namespace, to_erase=True) if self.memory.can("rewrite") else []
        notes = {e.id for e in found if e.entry.metadata.kind == MemoryKind.SEMANTIC}
        drafts = [replace(draft, id=draft.given_id) if draft.given_id in notes else draft for draft in drafts]
        await self.memory.add_many(drafts, namespace=namespace)

    async def search_memory(
        self,
        *,
        app_name: str,
        user_id: str,
        query: str,
        limit: int | None = None,
        filter: MemorySearchFilter | None = None,
    ) -> SearchMemoryResponse:
        """The best ten matches, or `limit`. An unrelated query finds nothing, and an outage raises."""
        limit = min((each for each in (limit, self.top_k) if each is not None), default=10)
        namespace = self._namespace(app_name, user_id)
        results = await self.memory.search(query, namespace=namespace, limit=limit, filter=filter)
        return SearchMemoryResponse(memories=[to_adk_entry(result) for result in results])

    async def profile(self, *, app_name: str, user_id: str) -> list[MemoryEntry]:
        """What holds now, the most needed first. `entry.about` says of whom. The plugin always sends it."""
        return await self.memory.profile(self._namespace(app_name, user_id))

    async def facts(self, *, app_name: str, user_id: str) -> list[Fact]:
        """Every fact that was stated, oldest first, with what replaced it and when."""
        return await self.memory.facts(self._namespace(app_name, user_id))

    async def mend_fact(
        self, *, app_name: str, user_id: str, fact_id: str, about: str | None = None, is_ended: bool | None = None
    ) -> None:
        """Says whom a fact is about, such as "user" or "mother", or that it has ended or still holds."""
        await self.memory.mend_fact(
            fact_id, namespace=self._namespace(app_name, user_id), about=about, is_ended=is_ended
        )

    async def pin_memory(self, *, app_name: str, user_id: str, memory_id: str) -> None:
        """Puts a memory in the profile, whatever it says. Takes the same ids as `delete_memory`."""
        await self.memory.pin(memory_id, namespace=self._namespace(app_name, user_id))

    async def unpin_memory(self, *, app_name: str, user_id: str, memory_id: str) -> None:
        """Takes a memory out of the profile, however it came in. A search still finds it."""
        await self.memory.unpin(memory_id, namespace=self._namespace(app_name, user_id))

    async def update_memory(self, *, app_name: str, user_id: str, memory_id: str, text: str) -> MemoryEntry:
        """Corrects a memory, and returns it as stored. Takes the same ids as `delete_memory`.

        The facts drawn from the old words and the replies that repeat them are erased, and no save brings them back.
        """
        return await self.memory.update(memory_id, text, namespace=self._namespace(app_name, user_id))

    async def forget_topic(
        self, *, app_name: str, user_id: str, topic: str, dry_run: bool = False
    ) -> list[MemoryEntry]:
        """Erases the turns on a topic, the replies to them, and the facts and later replies drawn from them.

        Returns those, oldest first and as they were stored. With `dry_run`, nothing is erased.
        """
        return await self.memory.forget_topic(topic, namespace=self._namespace(app_name, user_id), dry_run=dry_run)

    async def delete_memory(self, *, app_name: str, user_id: str, memory_id: str | None = None) -> None:
        """Takes the id of a search result, or the id that the event or memory had when it was added."""
        namespace = self._namespace(app_name, user_id)
        if memory_id is not None:
            await erase_named(self.memory, namespace, require_id("memory_id", memory_id))

    async def forget_user(self, *, app_name: str, user_id: str) -> int:
        """Erases all that is held on a user, and returns how many memories that was."""
        return await self.memory.clear(self._namespace(app_name, user_id))

    async def forget_session(self, *, app_name: str, user_id: str, session_id: str) -> int:
        """Erases one conversation and the facts derived from it, and returns how many memories that was."""
        session_id = self.stored_session_id(app_name, user_id, session_id)
        return await self.memory.clear(self._namespace(app_name, user_id), session_id=session_id)

    async def rotate_key(self) -> int:
        """Moves a vector store from the old key to the new one of `key=[new, old]`, while it stays in use.

        Returns how many memories it rewrote. If it is cut short, call it again.
        """
        return await self.memory.rotate_key()

    async def close(self) -> None:
        """Releases the back end. ADK's Runner does not call it. Closing twice is harmless."""
        await self.memory.close()

    def conversation(self, session: Session) -> Conversation:
        """For this package's own use."""
        namespace = self._namespace(session.app_name, session.user_id)
        session_id = self.stored_session_id(session.app_name, session.user_id, session.id)
        return Conversation(self.memory, namespace, session_id)

    def _namespace(self, app_name: str, user_id: str) -> str:
        own = user_namespace(app_name, user_id)
        return own if self.namespace is None else self.namespace

    def stored_session_id(self, app_name: str, user_id: str, session_id: str) -> str:
        require_id("session_id", session_id)
        # Two users who share a namespace may well use the same session id.
        return session_id if self.namespace is None else f"{user_namespace(app_name, user_id)}/{session_id}"


def to_draft(memory: AdkMemoryEntry, namespace: str, shared_metadata: Mapping[str, object]) -> Draft:
    entry = from_adk(memory, namespace, shared_metadata)
    draft = Draft(entry.content, entry.metadata, created_at=entry.created_at, given_id=memory.id)
    return replace(draft, id=given_id(namespace, memory.id)) if memory.id else draft


def to_adk_entry(result: MemorySearchResult) -> AdkMemoryEntry:
    entry, metadata = result.entry, result.entry.metadata
    about = {
        "kind": metadata.kind.value,
        "session_id": metadata.session_id,
        "event": metadata.kind == MemoryKind.EPISODIC,
        "score": result.score,
        **({"passage": result.passage} if result.passage else {}),
        **({"remark": result.remark} if result.remark else {}),
    }
    return AdkMemoryEntry(
        id=entry.id or None,
        author=metadata.author,
        timestamp=entry.created_at.astimezone().isoformat(),
        content=to_content(entry),
        custom_metadata={**metadata.custom, "adk_memory": about},
    )
