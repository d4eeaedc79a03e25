"""Turning what was said into facts."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from math import inf

from adk_memory._util.batching import batches_within
from adk_memory._util.failures import failing_as
from adk_memory.backends.base import StoredEntry
from adk_memory.backends.keywords import digest
from adk_memory.backends.vector.records import distilled, note_id
from adk_memory.entries import MemoryEntry, MemoryKind, MemoryMetadata
from adk_memory.errors import InvalidInputError, ModelError, UnsupportedError
from adk_memory.facts.backlog import Backlog, other_namespace
from adk_memory.facts.evidence import FACTS, Evidence, EvidenceReader
from adk_memory.facts.extraction import MAX_FACT_CHARACTERS, Excerpt, ExtractedFact, Extractor, accept
from adk_memory.facts.succession import Conflict, settle
from adk_memory.longterm.drafts import Draft, check_key, check_text
from adk_memory.longterm.memory import VectorMemory
from adk_memory.observability import span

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
        self._extractor = extractor
        self._namespace = namespace
        self._backlog = Backlog(memory.back_end, namespace)
        self._reader = EvidenceReader(memory, namespace)

    async def distill(self, entries: Sequence[MemoryEntry]) -> list[MemoryEntry]:
        pending = await self._backlog.pending(entries, await self._facts())
        added: dict[str, MemoryEntry] = {}
        for batch in batches_within(pending.entries, BATCH_ENTRIES, BATCH_CHARACTERS, lambda e: len(e.content)):
            for draft, entry in await self._distill_batch(batch):
                added[entry.id] = entry
                added |= {id: replace(added[id], superseded_by=entry.id) for id in draft.supersedes if id in added}
        return list(added.values())

    async def _facts(self) -> list[StoredEntry]:
        return [fact async for fact in self._memory.back_end.scan(self._namespace, FACTS, to_erase=True)]

    async def _distill_batch(self, batch: Sequence[MemoryEntry]) -> list[tuple[Draft, MemoryEntry]]:
        facts = await self._facts()
        before = await self._backlog.pending(batch, facts)
        sources = await self._reader.entries(before.entries, before.heads)
        if not sources:
            return []
        known = await self._reader.known_facts(facts, sources)
        drafts, conflicts = await self._extract(sources, known)

        # The model took a while. Meanwhile a source may have been erased, rewound, or distilled by another call.
        after = await self._backlog.pending([source.entry for source in sources], facts)
        usable = {entry.id for entry in after.entries if entry.id in after.heads or entry.id not in before.heads}
        lost = {draft.id: draft for draft in drafts if not usable.issuperset(draft.metadata.sources)}
        settled = settle(
            [draft for draft in drafts if draft.id not in lost],
            [fact.entry for fact in known],
            [conflict for conflict in conflicts if lost.keys().isdisjoint(conflict)],
        )
        written = await self._memory.add_many(settled, namespace=self._namespace)
        done = usable.difference(*(draft.metadata.sources for draft in lost.values()))
        await self._backlog.leave_receipts([entry for entry in after.entries if entry.id in done])
        by_id = {draft.id: draft for draft in settled}
        return [(by_id[entry.id], entry) for entry in written]

    async def _extract(
        self, sources: Sequence[Evidence], known: Sequence[Evidence]
    ) -> tuple[list[Draft], list[Conflict]]:
        by_label = {f"e{number}": source for number, source in enumerate(sources, 1)}
        known_by_label = {f"f{number}": fact for number, fact in enumerate(known, 1)}
        shown_facts = [Excerpt(label, _shortened(fact.text)) for label, fact in known_by_label.items()]
        originals = {pseudonym: value for each in [*known, *sources] for pseudonym, value in each.originals.items()}

        drafts: list[Draft] = []
        conflicts: list[Conflict] = []
        per_sources: Counter[frozenset[str]] = Counter()
        for shown in _calls(by_label):
            ids: dict[str | None, str] = {label: fact.entry.id for label, fact in known_by_label.items()}
            claims = []
            for fact in await self._ask(shown, shown_facts):
                per_sources[labels := frozenset(fact.sources)] += 1
                draft = self._draft(fact, [by_label[label] for label in labels], per_sources[labels], originals)
                drafts.append(draft)
                ids[fact.id] = draft.id
                claims += [(draft.id, label) for label in fact.supersedes]
            conflicts += [(id, ids[label]) for id, label in claims]
        return drafts, conflicts

    async def _ask(self, entries: Sequence[Excerpt], known: Sequence[Excerpt]) -> list[ExtractedFact]:
        failed = "The extractor failed with {}, so this batch stored nothing. Distilling again is safe."
        with failing_as(ModelError, failed):
            answer = await self._extractor.extract(entries, known)
        return accept(answer, entries, known)

    def _draft(
        self, fact: ExtractedFact, sources: Sequence[Evidence], number: int, originals: Mapping[str, str]
    ) -> Draft:
        dates = {source.entry.id: source.entry.created_at.astimezone(UTC) for source in sources}
        sessions = {source.entry.metadata.session_id for source in sources}
        expiry = min(source.expiry for source in sources)
        text, originals = self._reader.for_storage(fact.text, originals)
        receipts = [note_id(distilled(self._namespace, id, at.timestamp())) for id, at in dates.items()]
        return Draft(
            text,
            MemoryMetadata(
                kind=MemoryKind.SEMANTIC,
                session_id=sessions.pop() if len(sessions) == 1 else None,
                expires_at=None if expiry == inf else datetime.fromtimestamp(expiry, UTC),
                sources=dict(sorted(dates.items(), key=lambda source: (source[1], source[0]))),
            ),
            # Not from the wording: two calls that race then write the same fact, and not two.
            id=digest("fact", sorted(receipts), number),
            created_at=max(dates.values()),
            replayed=True,
            originals=originals,
        )


def _episodes(entries: Iterable[MemoryEntry], namespace: str) -> list[MemoryEntry]:
    episodes = {}
    for entry in entries:
        if not isinstance(entry, MemoryEntry):
            raise InvalidInputError(
                f"entries must be adk_memory's MemoryEntry objects, such as a search result's .entry, "
                f"not {type(entry).__module__}.{type(entry).__name__}."
            )
        if entry.namespace != namespace:
            raise other_namespace()
        if entry.metadata.kind == MemoryKind.EPISODIC and check_text("An entry", entry.content).strip():
            episodes[check_key("id", entry.id)] = entry
    return sorted(episodes.values(), key=lambda entry: entry.created_at.timestamp())


def _calls(sources: Mapping[str, Evidence]) -> list[list[Excerpt]]:
    """A batch is one call, but for an entry that is too long for any, and so alone in its batch."""
    shown = [Excerpt(label, source.text, source.speaker) for label, source in sources.items()]
    if len(shown) > 1 or len(shown[0].text) <= BATCH_CHARACTERS:
        return [shown]
    pieces = textwrap.wrap(shown[0].text, BATCH_CHARACTERS, replace_whitespace=False, break_on_hyphens=False)
    return [[replace(shown[0], text=piece)] for piece in pieces]


def _shortened(text: str) -> str:
    """A saved note counts as a fact, and may be of any length."""
    return text if len(text) <= MAX_FACT_CHARACTERS else f"{text[:MAX_FACT_CHARACTERS]}…"
