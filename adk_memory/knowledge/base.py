"""Documents that all of an app's users share, searched the way memories are."""

import asyncio
import logging
import os
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from weakref import WeakKeyDictionary

from adk_memory._util.batching import batches
from adk_memory._util.reopening import Reopenable
from adk_memory.backends.keywords import digest
from adk_memory.backends.vector.records import split_chunks
from adk_memory.context import ContextItem
from adk_memory.context.text import one_line
from adk_memory.embedders.base import Embedder
from adk_memory.entries import MemoryKind, MemoryMetadata, MemorySearchResult, require_id
from adk_memory.errors import ConfigurationError, InvalidInputError
from adk_memory.longterm.drafts import Draft, check_limit, check_text, storable
from adk_memory.longterm.memory import VectorMemory
from adk_memory.privacy.keys import KeySource
from adk_memory.privacy.policy import PrivacyPolicy
from adk_memory.privacy.redaction import Redactor
from adk_memory.stores.base import VectorStore
from adk_memory.stores.in_memory import InMemoryVectorStore
from adk_memory.stores.uri import open_store

logger = logging.getLogger(__name__)

_Progress = Callable[[int, int], None]
_HEADING_CHARACTERS = 200
_PASSAGES_A_WRITE = 64  # So that an ingest that is cut short keeps its progress, even within one large document.


@dataclass(frozen=True, kw_only=True)
class KnowledgeResult:
    text: str
    document: str
    section: str
    """The headings above the text, joined by " > ". Empty where there are none."""
    page: int | None
    score: float

    @property
    def citation(self) -> str:
        """The document, section and page in one line."""
        return ", ".join(filter(None, [self.document, self.section, f"page {self.page}" if self.page else ""]))


@dataclass(frozen=True, kw_only=True)
class IngestReport:
    """What became of each document, by name."""

    added: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """Files of other types, and links to folders."""
    failed: dict[str, str] = field(default_factory=dict)
    """Why each could not be read. What it held before stays searchable."""


class _Passages(VectorMemory):
    _holds_talk = False


class KnowledgeBase(Reopenable):
    """Mirrors files and folders of Markdown, text, HTML and text PDFs. With no sources, it only searches its store.

    Args:
        store: A store or its URI. By default the passages live in process memory.
        embedder: As for `create_memory_service`.
        name: Keeps knowledge bases apart within one store.
        top_k: How many passages a search returns.
        min_score: Passages that score lower are left out.
        privacy: The documents are stored as they are, unless this names a mode.
        redact_queries: A query is a user's text, so it is redacted if the embedder or the store may be remote.
    """

    def __init__(
        self,
        *sources: str | os.PathLike[str],
        store: VectorStore | str | None = None,
        embedder: Embedder | str | None = None,
        name: str = "default",
        top_k: int = 5,
        min_score: float | None = None,
        privacy: str = "off",
        key: KeySource | None = None,
        policy: PrivacyPolicy | str | Path | None = None,
        redact_queries: bool = True,
    ) -> None:
        if not all(isinstance(source, str | os.PathLike) and source != "" for source in sources):
            raise ConfigurationError("Pass each source as a path of its own: KnowledgeBase('guides', 'faq.md').")
        self._sources = [Path(source).expanduser().absolute() for source in sources]
        self._namespace = f"knowledge/{require_id('name', name)}"
        self._top_k = check_limit("top_k", top_k)
        self._min_score = min_score
        if store is None or isinstance(store, str):
            store = InMemoryVectorStore() if store is None else open_store(store)
        self._memory = _Passages(store=store, embedder=embedder, privacy=privacy, key=key, policy=policy)
        self._redactor = self._memory.redactor
        if redact_queries and self._redactor.mode == "off":
            self._memory.query_redactor = Redactor("redact", policy=policy)
        self._ingested = False
        self._locks: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Lock] = WeakKeyDictionary()

    async def ingest(self, *, remove_missing: bool = True, progress: _Progress | None = None) -> IngestReport:
        """Brings the store in line with the sources. Only new passages are embedded.

        Without `remove_missing`, documents that are not among the sources stay. `progress` is told how many documents
        are done, and how many there are.
        """
        if not self._sources:
            raise ConfigurationError("This knowledge base has no sources. Name them: KnowledgeBase('guides').")
        async with self._lock():
            return await self._ingest(remove_missing, progress)

    async def search_knowledge(
        self, query: str, top_k: int | None = None, *, min_score: float | None = None
    ) -> list[KnowledgeResult]:
        """The related passages, best first. If `ingest` has not run yet, it runs first. An outage raises."""
        limit = self._top_k if top_k is None else check_limit("top_k", top_k)
        floor = self._min_score if min_score is None else min_score
        check_text("The query", query)
        if self._sources and not self._ingested:
            async with self._lock():
                if not self._ingested:
                    await self._ingest()
        results = await self._memory.search(query, namespace=self._namespace, limit=limit)
        return [_cited(result) for result in results if floor is None or result.score >= floor]

    async def look_up(self, query: str) -> list[ContextItem]:
        """For this package's own use."""
        return [ContextItem(each.text, each.citation) for each in await self.search_knowledge(query)]

    async def close(self) -> None:
        """Releases the store."""
        await self._memory.close()

    def _lock(self) -> asyncio.Lock:
        """One a loop. Two loops that ingest at once only repeat each other's work, as ids follow from the text."""
        return self._locks.setdefault(asyncio.get_running_loop(), asyncio.Lock())

    async def _ingest(self, remove_missing: bool = True, progress: _Progress | None = None) -> IngestReport:
        from adk_memory.knowledge.files import list_documents  # It brings the parsers.

        listing = await asyncio.to_thread(list_documents, self._sources)
        report = IngestReport(skipped=listing.skipped, failed=dict(listing.unreadable_folders))
        stored: dict[str | None, dict[str, str]] = defaultdict(dict)
        async for entry in self._memory.entries(self._namespace):
            stored[entry.metadata.session_id][entry.id] = entry.metadata.custom.get("document", "")

        for done, (document, path) in enumerate(listing.documents.items(), 1):
            await self._update(document, path, set(stored.pop(digest(document), ())), report)
            if progress:
                progress(done, len(listing.documents))

        if remove_missing and not listing.unreadable_folders:  # A document that was not seen may still be there.
            for passages in stored.values():
                await self._delete(list(passages))
                report.removed.append(next(iter(passages.values())))
        for document, cause in report.failed.items():
            logger.warning("The knowledge base could not read %r. %s", document, cause)
        self._ingested = True
        return report

    async def _update(self, document: str, path: Path, before: set[str], report: IngestReport) -> None:
        try:
            drafts = await asyncio.to_thread(self._drafts, document, path)
        except InvalidInputError as error:
            report.failed[document] = str(error)
            return
        # New passages go in before old ones go out, so that a failure between the two loses nothing.
        new = [drafts[id] for id in drafts if id not in before]
        for batch in batches(new, _PASSAGES_A_WRITE):
            await self._memory.add_many(batch, namespace=self._namespace)
        await self._delete([id for id in before if id not in drafts])
        outcome = report.unchanged if drafts.keys() == before else report.changed if before else report.added
        outcome.append(document)

    def _drafts(self, document: str, path: Path) -> dict[str, Draft]:
        from adk_memory.documents.readers import read_sections

        drafts = []
        for section in read_sections(path):
            headings = storable(" > ".join(section.headings))[-_HEADING_CHARACTERS:]
            place = {"document": document, "section": headings, "page": section.page}
            metadata = MemoryMetadata(kind=MemoryKind.KNOWLEDGE, session_id=digest(document), custom=place)
            # A passage is searched with its headings: "10 mg" means little without "Lisinopril".
            title = headings or one_line(PurePosixPath(document).stem)
            chunks = filter(None, map(str.strip, split_chunks(section.text.strip())))
            drafts += [Draft(f"{title}\n\n{chunk}", metadata) for chunk in chunks]
        # Ids follow from the text as it will be stored: a digest of the original would let a removed value be guessed.
        redacted = [self._redactor.within(self._namespace).text(draft.content) for draft in drafts]
        ids = [
            digest(self._namespace, self._redactor.mode, document, draft.metadata.custom["page"], text.value)
            for draft, text in zip(drafts, redacted, strict=True)
        ]
        return {id: replace(draft, id=id) for id, draft in zip(ids, drafts, strict=True)}

    async def _delete(self, ids: list[str]) -> None:
        if ids:
            await self._memory.delete_many(ids, namespace=self._namespace)


def _cited(result: MemorySearchResult) -> KnowledgeResult:
    place = result.entry.metadata.custom
    heading, _, text = result.entry.content.partition("\n\n")
    return KnowledgeResult(
        text=text or heading,
        document=place["document"],
        section=place["section"],
        page=place["page"],
        score=result.score,
    )
