"""A store as a memory uses it: checked to be the right one, and read entry by entry."""

import asyncio
import logging
import math
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adk_memory._util.failures import failing_as
from adk_memory.backends.look import current_look, look_again
from adk_memory.backends.vector import twins
from adk_memory.backends.vector.records import (
    bookkeeping_namespace,
    head_id,
    is_head,
    note_id,
    pointer_id,
    record_ids,
    under_key,
)
from adk_memory.embedders.base import Embedder
from adk_memory.embedders.local import LocalEmbedder
from adk_memory.embedders.spec import recorded_embedder
from adk_memory.entries import MemoryKind, MemorySearchFilter
from adk_memory.errors import ConfigurationError, EmbeddingError, InvalidInputError, UnsupportedError
from adk_memory.observability import span
from adk_memory.privacy.keys import Key, require_same_key
from adk_memory.privacy.redaction import Redactor
from adk_memory.settings import DEFAULT_EMBEDDER
from adk_memory.stores.base import Record, SupportsListing, SupportsSwapping, Vector, VectorStore
from adk_memory.stores.vectors import unit_rows

logger = logging.getLogger(__name__)

FORMAT_VERSION = 2
IDENTITY = "~identity"
_SAMPLE = 5000
_PAGE = 500


class Catalog:
    """A store remembers its format, its embedder and its key's fingerprint, and refuses any other.

    Unless the caller `insists` on the embedder, a store that names a public model is opened with that. It remembers
    its privacy mode too, for a caller who names none.
    """

    def __init__(
        self,
        store: VectorStore,
        embedder: Embedder,
        redactor: Redactor,
        *,
        insists: bool = True,
        holds_talk: bool = True,
    ) -> None:
        self.store = store
        self.embedder = embedder
        self.redactor = redactor
        self._identity: Mapping[str, Any] | None = None
        self._insists = insists
        self._holds_talk = holds_talk
        self._knows_mode = False
        self._abilities: dict[type, bool] = {}
        self._identities_written: set[bool] = set()

    @property
    def dimension(self) -> int | None:
        return None if self._identity is None else int(self._identity["dimension"])

    @property
    def marks_facts(self) -> bool:
        """Every record that has facts has the term for that. A store from an earlier version has some that do not."""
        return bool(self._identity and self._identity.get("marks_facts"))

    def store_can(self, ability: type) -> bool:
        """Checking against a protocol is slow, and a search would do it several times."""
        if ability not in self._abilities:
            self._abilities[ability] = isinstance(self.store, ability)
        return self._abilities[ability]

    async def open(self) -> bool:
        """Checks the store, and says whether anything was ever written to it."""
        if self._identity is None or self.redactor.awaits_rotation:
            await self._read_identity()
        if self._identity and self.redactor.is_default and (not self._knows_mode or "mode" in self._identity):
            self.redactor.follow(await stored_mode(self.store, self._identity))
            self._knows_mode = True
        return self._identity is not None

    async def write_identity(self, dimension: int, *, personal: bool = True) -> None:
        """Records that the store is this embedder's and this key's, ahead of a write.

        Personal text written with privacy off also makes it unredacted. Shared documents and bookkeeping do not.
        """
        unredacted = personal and self.redactor.mode == "off"
        if personal in self._identities_written:
            return
        await self._read_identity()
        key = self.redactor.key
        mode = self.redactor.mode_to_record((self._identity or {}).get("mode")) if personal else None
        identity = {
            "format": FORMAT_VERSION,
            "embedder": self.embedder.name,
            "dimension": dimension,
            **(self._identity or {"marks_facts": True}),
            **(_about(key) if key and "key" not in (self._identity or {}) else {}),
            **({"mode": mode} if mode else {}),
            **({"unredacted": True} if unredacted else {}),
        }
        if identity != self._identity:
            await self._put_identity(identity)
        self._check_dimension(dimension)
        self._identities_written.add(personal)

    async def note_rotation(self, key: Key, *, is_under_way: bool) -> None:
        identity = await read_identity(self.store)
        if identity.get("key") in [each.fingerprint for each in key.layers]:  # If not, a later rotation has begun.
            await self._put_identity({**identity, **_about(key), "rotating": is_under_way})

    async def upgrade_format(self) -> None:
        """Ahead of a write that an earlier version would overlook."""
        if self._identity and self._identity["format"] < FORMAT_VERSION:
            await self._put_identity({**await read_identity(self.store), "format": FORMAT_VERSION})

    async def blank_vector(self) -> Vector:
        """What a record holds that is bookkeeping, and never searched for."""
        if not await self.open():
            await self.write_identity(len(await self.embed_query("dimension")), personal=False)
        return _axis(self.dimension or 0)

    async def embed_documents(self, texts: Sequence[str], *, allow_zero: bool = False) -> NDArray[np.float32]:
        return await self._embed(texts, as_query=False, allow_zero=allow_zero)

    async def embed_query(self, text: str) -> NDArray[np.float32]:
        """Zero if the embedder makes nothing of the text. Keywords may still find something."""
        return np.asarray((await self._embed([text], as_query=True, allow_zero=True))[0])

    async def scan(self, namespace: str | None, filter: MemorySearchFilter | None = None) -> AsyncIterator[Record]:
        if not await self.open():
            return
        page: list[Record] = []
        async for record in self._scan(namespace, filter):
            page.append(record)
            if len(page) == _PAGE:
                for each in await self._as_read(page):
                    yield each
                page = []
        for each in await self._as_read(page):
            yield each

    async def heads(self, namespace: str | None, filter: MemorySearchFilter | None = None) -> AsyncIterator[Record]:
        async for record in self.scan(namespace, filter):
            if is_head(record):
                yield record

    async def get(self, ids: Sequence[str]) -> dict[str, Record]:
        if not ids or not await self.open():
            return {}
        if (look := current_look()) is None:
            return {each.id: each for each in await self._as_read(await self.store.get(ids))}
        read = look.read.setdefault(self, {})
        if missing := [id for id in ids if id not in read]:
            pointers = [head_id(look.namespace), pointer_id(bookkeeping_namespace(look.namespace))]
            missing += [] if read else [*map(note_id, look.keys), *self.with_twins(look.ids), *pointers]
            found = await self._as_read(await self.store.get(missing := list(dict.fromkeys(missing))))
            read.update(dict.fromkeys(missing) | {each.id: each for each in found})
        return {id: read[id] for id in ids if read[id]}

    async def put(self, records: Sequence[Record]) -> None:
        try:
            if records:
                await self.store.upsert(records)
        finally:
            look_again()

    async def delete(self, ids: Sequence[str]) -> None:
        try:
            await self.store.delete(ids)
        finally:
            look_again()

    def with_twins(self, ids: Collection[str]) -> list[str]:
        return [*ids, *([] if self.store_can(SupportsSwapping) else map(twins.twin_id, ids))]

    async def whole(self, heads: Sequence[Record]) -> list[list[Record]]:
        """Each head with its further chunks. An entry that is half written or half erased is left out."""
        heads = await self._as_read(heads)
        found = {head.id: head for head in heads} | await self.get([id for h in heads for id in record_ids(h)[1:]])
        wanted = map(record_ids, heads)
        return [[found[id] for id in ids] for ids in wanted if all(id in found for id in ids)]

    async def _scan(self, namespace: str | None, filter: MemorySearchFilter | None) -> AsyncIterator[Record]:
        if isinstance(self.store, SupportsListing):
            async for record in self.store.scan(namespace, filter=filter):
                yield record
            return
        if namespace is None:
            raise UnsupportedError("This store has no `scan` method, so it can be listed only by namespace.")
        limit, vector = 1000, await self.blank_vector()
        while len(hits := await self.store.query(vector, namespace=namespace, limit=limit, filter=filter)) >= limit:
            limit *= 10
        for record in await self.store.get([hit.record.id for hit in hits]) if hits else []:
            yield record

    async def _as_read(self, records: Sequence[Record]) -> list[Record]:
        return [under_key(each, self.redactor.key) for each in await twins.latest(self.store, records)]

    async def _embed(self, texts: Sequence[str], *, as_query: bool, allow_zero: bool) -> NDArray[np.float32]:
        failed = f"The embedder {self.embedder.name} failed with {{}}. Nothing was stored."
        self._insists = True  # Its vectors may be on their way into the store.
        with span("embed", texts=len(texts)), failing_as(EmbeddingError, failed):
            if as_query:
                embedder = self.embedder
                if self._holds_talk and isinstance(embedder, LocalEmbedder):
                    embedder = embedder.for_conversations()
                vectors = [await embedder.aembed_query(texts[0])]
            else:
                vectors = await self.embedder.aembed_documents(texts)
        if vectors is None or any(vector is None for vector in vectors):
            raise EmbeddingError(failed.replace("{}", "no vectors"))
        if len(vectors) != len(texts):
            raise EmbeddingError(f"The embedder returned {len(vectors)} vectors for {len(texts)} texts.")
        try:
            scale = partial(unit_rows, vectors, allow_zero=allow_zero)
            rows = await asyncio.to_thread(scale) if len(texts) > 500 else scale()
        except InvalidInputError as error:
            raise EmbeddingError(f"The embedder {self.embedder.name} returned an unusable vector. {error}") from None
        self._check_dimension(rows.shape[1])
        return rows

    def _check_dimension(self, dimension: int) -> None:
        if self.dimension not in (None, dimension):
            raise ConfigurationError(
                f"The store holds vectors of dimension {self.dimension}, and the embedder gives {dimension}. "
                "Use the embedder it was made with, or move the memories with `adk-memory copy`."
            )

    async def _put_identity(self, identity: Mapping[str, Any]) -> None:
        vector = _axis(identity["dimension"])
        await self.store.upsert([Record(id=IDENTITY, namespace=IDENTITY, vector=vector, metadata=identity)])
        await self._read_identity()  # Another process may have been writing its own.
        self._identity = self._identity or identity

    async def _read_identity(self) -> None:
        if not (identity := await read_identity(self.store)):
            return
        if identity["format"] > FORMAT_VERSION:
            raise ConfigurationError(
                f"The store has format version {identity['format']}, and this adk-memory knows up to "
                f"{FORMAT_VERSION}. Upgrade it."
            )
        self.embedder = self.embedder.for_store(identity["embedder"])
        if identity["embedder"] != self.embedder.name:
            self._adopt_embedder(identity["embedder"])
        self.redactor.follow_key(identity.get("key"), identity.get("key_history"))
        require_same_key("The store", identity.get("key"), self.redactor.key)
        if identity.get("unredacted") and self.redactor.mode != "off" and self._identity is None:
            logger.warning("This store holds text saved with privacy='off'. `adk-memory copy` makes a redacted one.")
        self._identity = identity

    def _adopt_embedder(self, name: str) -> None:
        if self._insists or (recorded := recorded_embedder(name)) is None:
            raise ConfigurationError(
                f"The store was made with the embedder {name!r}, not {self.embedder.name!r}. "
                "Use that one, or move the memories to a new store with `adk-memory copy`."
            )
        if self.embedder.name != DEFAULT_EMBEDDER:
            logger.warning("The store was made with %s, so that is used in place of %s.", name, self.embedder.name)
        self.embedder = recorded


async def read_identity(store: VectorStore) -> Mapping[str, Any]:
    """What a store says of its format, embedder and key. Empty if nothing was ever written to it."""
    return next((record.metadata for record in await store.get([IDENTITY])), {})


async def stored_mode(store: VectorStore, identity: Mapping[str, Any]) -> str | None:
    """The mode of the last write. A store that does not say is reversible if its newest removal kept the original."""
    if "mode" in identity or "key" not in identity or not isinstance(store, SupportsListing):
        return identity.get("mode")
    newest, count = (-math.inf, False), 0
    async for record in store.scan(None):
        if record.metadata.get("identifiers") and record.kind != MemoryKind.KNOWLEDGE:
            newest = max(newest, (record.created_at, "sealed" in record.metadata))
        if (count := count + 1) == _SAMPLE:
            break
    return "reversible" if newest[1] else "pseudonymize"


def _about(key: Key) -> dict[str, str]:
    return {"key": key.fingerprint, **({"key_history": history} if (history := key.sealed_history()) else {})}


def _axis(dimension: int) -> list[float]:
    return [1.0] + [0.0] * (dimension - 1)
