"""Turning what was said into facts."""

import textwrap
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from math import inf

from adk_memory.entries import MemoryEntry, MemoryKind, MemoryMetadata
from adk_memory.errors import AdkMemoryError, InvalidInputError, ModelError, UnsupportedError
from adk_memory.observability import span
from adk_memory.privacy.placeholders import fold
from adk_memory.recall.drafts import Draft, check_key, check_text
from adk_memory.recall.erasure import Claim, marks_namespace
from adk_memory.recall.evidence import FACTS, Evidence, EvidenceReader
from adk_memory.recall.extraction import MAX_FACT_CHARACTERS, ExtractedFact, Extractor, Statement, accept
from adk_memory.recall.succession import successors
from adk_memory.recall.terms import digest
from adk_memory.recall.vector_memory import VectorMemory
from adk_memory.stores.base import Record

__all__ = ["ExtractedFact", "Extractor", "Statement", "distill_to_semantic"]

BATCH_ENTRIES = 25
BATCH_CHARACTERS = 12_000


async def distill_to_semantic(
    entries: Iterable[MemoryEntry], *, into: VectorMemory, extractor: Extractor, namespace: str
) -> list[MemoryEntry]:
    """Stores the facts that episodic entries state, and returns the new ones as stored.

    Entries of other kinds, and those distilled before, erased or expired, are passed over. The rest go to the
    extractor redacted, oldest first, in batches. If a batch fails, the earlier ones stay, and the next call
    takes up the rest.
    """
    check_key("namespace", namespace)
    if not isinstance(into, VectorMemory):
        raise UnsupportedError(
            f"into= takes a VectorMemory, such as a service's .memory. A {type(into).__name__} could not erase "
            "a fact with its sources."
        )
    if not isinstance(extractor, Extractor):
        raise InvalidInputError("extractor= needs an async `extract` method, as LLMExtractor(llm=...) has.")
    episodes = _episodes(entries, namespace)
    distiller = _Distiller(into, extractor, namespace)
    with span("distill", entries=len(episodes)) as current:
        facts = await distiller.distill(episodes)
        current.set_attribute("facts", len(facts))
    return facts


class _Distiller:
    def __init__(self, memory: VectorMemory, extractor: Extractor, namespace: str) -> None:
        self._memory = memory
        self._catalog = memory._catalog
        self._extractor = extractor
        self._namespace = namespace
        self._reader = EvidenceReader(memory, namespace)

    async def distill(self, entries: Sequence[MemoryEntry]) -> list[MemoryEntry]:
        facts = await self._catalog.heads(self._namespace, FACTS)
        entries, _ = await self._pending(entries, facts)
        added: dict[str, MemoryEntry] = {}
        for batch in _batches(entries):
            for draft, entry in await self._distill_batch(batch):
                added[entry.id] = entry
                added |= {id: replace(added[id], superseded_by=entry.id) for id in draft.supersedes if id in added}
        return list(added.values())

    async def _distill_batch(self, batch: Sequence[MemoryEntry]) -> list[tuple[Draft, MemoryEntry]]:
        facts = await self._catalog.heads(self._namespace, FACTS)
        batch, heads = await self._pending(batch, facts)
        sources = await self._reader.entries(batch, heads)
        if not sources:
            return []
        known = await self._reader.known_facts(facts, sources)
        drafts = await self._draft_facts(sources, known)

        # The model took a while. Meanwhile a source may have been rewound, or distilled by another call.
        entries = [source.entry for source in sources]
        entries, still_stored = await self._pending(entries, await self._catalog.heads(self._namespace, FACTS))
        entries = [entry for entry in entries if entry.id in still_stored or entry.id not in heads]
        usable = {entry.id for entry in entries}
        kept = {draft.id: draft for draft in drafts if usable.issuperset(draft.metadata.sources)}
        written = await self._memory.add_many(list(kept.values()), namespace=self._namespace)
        lost = {id for draft in drafts if draft.id not in kept for id in draft.metadata.sources}
        await self._note_distilled([entry for entry in entries if entry.id not in lost])
        return [(kept[entry.id], entry) for entry in written]

    async def _pending(
        self, entries: Sequence[MemoryEntry], facts: Sequence[Record]
    ) -> tuple[list[MemoryEntry], dict[str, Record]]:
        """The entries that are neither erased, expired nor distilled, and the heads of those that the store has."""
        heads = await self._catalog.get([entry.id for entry in entries])
        if any(head.namespace != self._namespace for head in heads.values()):
            raise _other_namespace()
        dates = {e.id: heads[e.id].created_at if e.id in heads else e.created_at.timestamp() for e in entries}
        marks = {id: self._mark_id(id, at) for id, at in dates.items()}
        # The facts speak for themselves, should the marks not have followed them.
        done = {self._mark_id(*source) for fact in facts for source in fact.metadata.get("sources", {}).items()}
        done.update(await self._catalog.get(list(marks.values())))
        absent = [Claim(e.id, e.metadata.session_id, dates[e.id]) for e in entries if e.id not in heads]
        gone = await self._memory._eraser.defeated(self._namespace, absent)
        gone.update(e.id for e in entries if self._expiry(e, heads.get(e.id)) <= time.time())
        return [entry for entry in entries if entry.id not in gone and marks[entry.id] not in done], heads

    def _expiry(self, entry: MemoryEntry, head: Record | None) -> float:
        if head is not None:
            return self._memory._retention.expiry(head)
        return entry.metadata.expires_at.timestamp() if entry.metadata.expires_at else inf

    async def _draft_facts(self, sources: Sequence[Evidence], known: Sequence[Evidence]) -> list[Draft]:
        by_label = {f"e{number}": source for number, source in enumerate(sources, 1)}
        known_by_label = {f"f{number}": fact for number, fact in enumerate(known, 1)}
        shown_facts = [Statement(label, _shortened(fact.text)) for label, fact in known_by_label.items()]
        originals = {pseudonym: value for each in [*known, *sources] for pseudonym, value in each.originals.items()}

        drafts: dict[str, Draft] = {}
        conflicts: list[tuple[str, str]] = []
        wordings = {_wording(fact.text): fact.entry.id for fact in known}
        repeats: dict[str, str] = {}
        per_sources: Counter[frozenset[str]] = Counter()
        for shown in _calls(by_label):
            answer = await self._ask(shown, shown_facts)
            ids = {label: fact.entry.id for label, fact in known_by_label.items()}
            claims = []
            for fact in answer:
                labels = frozenset(fact.sources)
                per_sources[labels] += 1
                draft = self._draft(fact, [by_label[label] for label in labels], per_sources[labels], originals)
                drafts[draft.id] = draft
                if fact.id is not None:
                    ids[fact.id] = draft.id
                claims += [(draft.id, label) for label in fact.supersedes]
                if (first := wordings.setdefault(_wording(fact.text), draft.id)) != draft.id:
                    repeats[draft.id] = first
            conflicts += [(id, ids[label]) for id, label in claims]
        return _settled(drafts, [fact.entry for fact in known], conflicts, repeats)

    async def _ask(self, entries: Sequence[Statement], known: Sequence[Statement]) -> list[ExtractedFact]:
        try:
            answer = await self._extractor.extract(entries, known)
        except AdkMemoryError:
            raise
        except Exception as error:
            cause = type(error).__name__
        else:
            return accept(answer, entries, known)
        # Raised out here so that the original error, which may quote the prompt or a key, is not attached.
        raise ModelError(f"The extractor failed with {cause}, so this batch stored nothing. Distilling again is safe.")

    def _draft(
        self, fact: ExtractedFact, sources: Sequence[Evidence], number: int, originals: Mapping[str, str]
    ) -> Draft:
        dates = {source.entry.id: source.entry.created_at.astimezone(UTC) for source in sources}
        sessions = {source.entry.metadata.session_id for source in sources}
        expiry = min(source.expiry for source in sources)
        text, originals = self._reader.for_storage(fact.text, originals)
        return Draft(
            text,
            MemoryMetadata(
                kind=MemoryKind.SEMANTIC,
                session_id=sessions.pop() if len(sessions) == 1 else None,
                expires_at=None if expiry == inf else datetime.fromtimestamp(expiry, UTC),
                sources=dict(sorted(dates.items(), key=lambda source: (source[1], source[0]))),
            ),
            # Not from the wording: two calls that race then write the same fact, and not two.
            id=digest("fact", sorted(self._mark_id(id, at.timestamp()) for id, at in dates.items()), number),
            created_at=max(dates.values()),
            replayed=True,
        )

    async def _note_distilled(self, entries: Sequence[MemoryEntry]) -> None:
        """The marks outlive the facts, so a deleted fact stays deleted and small talk is paid for once."""
        if not entries:
            return
        vector, home, now = await self._catalog.blank_vector(), marks_namespace(self._namespace), time.time()
        ids = [self._mark_id(entry.id, entry.created_at.timestamp()) for entry in entries]
        await self._catalog.store.upsert([Record(id=id, namespace=home, vector=vector, created_at=now) for id in ids])

    def _mark_id(self, entry_id: str, created_at: float) -> str:
        # With the date, as an entry that was replaced under its id is a new statement.
        return f"~{digest('distilled', self._namespace, entry_id, datetime.fromtimestamp(created_at, UTC).isoformat())}"


def _episodes(entries: Iterable[MemoryEntry], namespace: str) -> list[MemoryEntry]:
    episodes = {}
    for entry in entries:
        if not isinstance(entry, MemoryEntry):
            raise InvalidInputError(
                f"entries must be adk_memory's MemoryEntry objects, such as a search result's .entry, "
                f"not {type(entry).__module__}.{type(entry).__name__}."
            )
        if entry.namespace != namespace:
            raise _other_namespace()
        if entry.metadata.kind == MemoryKind.EPISODIC and check_text("An entry", entry.content).strip():
            episodes[check_key("id", entry.id)] = entry
    return sorted(episodes.values(), key=lambda entry: entry.created_at.timestamp())


def _other_namespace() -> InvalidInputError:
    return InvalidInputError("An entry belongs to another namespace, so nothing was distilled. Pass one at a time.")


def _batches(entries: Sequence[MemoryEntry]) -> Iterator[list[MemoryEntry]]:
    batch: list[MemoryEntry] = []
    for entry in entries:
        characters = sum(len(each.content) for each in [*batch, entry])
        if batch and (len(batch) == BATCH_ENTRIES or characters > BATCH_CHARACTERS):
            yield batch
            batch = []
        batch.append(entry)
    if batch:
        yield batch


def _calls(sources: Mapping[str, Evidence]) -> list[list[Statement]]:
    """A batch is one call, but for an entry that is too long for any, and so alone in its batch."""
    shown = [Statement(label, source.text, source.speaker) for label, source in sources.items()]
    if len(shown) > 1 or len(shown[0].text) <= BATCH_CHARACTERS:
        return [shown]
    pieces = textwrap.wrap(shown[0].text, BATCH_CHARACTERS, replace_whitespace=False, break_on_hyphens=False)
    return [[replace(shown[0], text=piece)] for piece in pieces]


def _shortened(text: str) -> str:
    """A saved note counts as a fact, and may be of any length."""
    return text if len(text) <= MAX_FACT_CHARACTERS else f"{text[:MAX_FACT_CHARACTERS]}…"


def _wording(text: str) -> str:
    return " ".join(fold(text).split()).removesuffix(".")


def _settled(
    drafts: Mapping[str, Draft],
    known: Sequence[MemoryEntry],
    conflicts: Sequence[tuple[str, str]],
    repeats: Mapping[str, str],
) -> list[Draft]:
    """The drafts with what they supersede and what supersedes them, less those that merely repeat a fact."""
    conflicts = [(id, rival) for id, rival in conflicts if repeats.get(id) != rival]
    disputed = {id for pair in conflicts for id in pair}
    # A dose may go back to what it was: then the repeat is news, and takes the place of its twin.
    news = {id: twin for id, twin in repeats.items() if {id, twin} & disputed}
    dates = {each.id: each.created_at.timestamp() for each in known}
    dates |= {id: draft.created_at.timestamp() for id, draft in drafts.items()}
    successor = successors([*conflicts, *news.items()], dates)
    return [
        replace(
            draft,
            supersedes=[old for old, new in successor.items() if new == id and old not in drafts],
        )
        for id, draft in drafts.items()
        if (id in news or id not in repeats) and id not in successor
    ]
