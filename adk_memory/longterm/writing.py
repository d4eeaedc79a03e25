"""From a draft to a back end: check, redact, write. Nothing is stored by any other way."""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from adk_memory._util.batching import batches
from adk_memory._util.workers import on_worker, work_on
from adk_memory.backends.base import StoredEntry
from adk_memory.backends.keywords import Vocabulary, suffixes
from adk_memory.backends.look import look_again
from adk_memory.backends.vector.back_end import VectorBackEnd
from adk_memory.backends.vector.records import CHUNK_CHARACTERS
from adk_memory.entries import ROLE_NAMES, MemoryEntry
from adk_memory.errors import InvalidInputError
from adk_memory.longterm.drafts import Draft, as_json, check_draft, check_key, storable
from adk_memory.longterm.erasure import (
    PendingWrite,
    as_correction,
    checksum,
    report_close_calls,
    ruled_out,
    tombstones_for,
)
from adk_memory.longterm.keeper import Keeper
from adk_memory.longterm.paraphrases import with_what_they_give_away
from adk_memory.longterm.profiles import with_their_facts
from adk_memory.observability import span
from adk_memory.privacy.placeholders import restore
from adk_memory.privacy.redaction import Redacted, Redaction
from adk_memory.turns import results_text


async def write(
    keeper: Keeper,
    drafts: Sequence[Draft],
    namespace: str,
    undone_rewinds: Collection[float] | None = None,
    before_commit: Callable[[StoredEntry], Awaitable[None]] | None = None,
) -> list[StoredEntry]:
    """Stores the drafts, and returns those that no erasure had overtaken. See `PendingWrite` for the rewinds."""
    check_key("namespace", namespace)
    for draft in drafts:
        check_draft(draft)
        if draft.metadata.expires_at or draft.metadata.sources or draft.supersedes:
            keeper.require("facts")
    started = time.time()
    drafts = list({draft.id: draft for draft in drafts}.values())
    drafts = [replace(each, metadata=keeper.retention.stamped(each.metadata, each.created_at)) for each in drafts]
    pending = {
        d.id: replace(PendingWrite.of(d, started), undone_rewinds=undone_rewinds, is_history=d.replayed) for d in drafts
    }

    async def erased() -> set[str]:
        look_again()
        return await ruled_out(keeper.notes.read, namespace, pending.values())

    with span("save", drafts=len(drafts)) as current, work_on(sum(len(draft.content) for draft in drafts)):
        await keeper.open()
        earlier = await tombstones_for(keeper.notes.read, namespace, pending.values())
        for draft in drafts:
            # History counts from when it was said. Anything else is new, and so later than any erasure so far.
            pending[draft.id] = now = pending[draft.id].after(earlier, namespace)
            as_said = replace(now, since=min(now.since, draft.created_at.timestamp()))
            if draft.replayed:
                pending[draft.id] = as_said
            elif draft.corrected_at:
                pending[draft.id] = await as_correction(keeper, namespace, as_said, earlier)
        report_close_calls(earlier, namespace, pending.values())
        if not (drafts := [draft for draft in drafts if not pending[draft.id].overtaken_by(earlier, namespace)]):
            return []
        entries = await with_their_facts(keeper, await as_redacted(keeper, drafts, namespace))
        for draft, stored in zip(drafts, entries, strict=True):
            if draft.replayed:
                pending[draft.id] = replace(pending[draft.id], checksum=checksum(stored))
        outdated = await _superseded(keeper, drafts, namespace)
        for each in outdated:
            pending[each.id] = PendingWrite(each.id, each.entry.metadata.session_id, started).after(earlier, namespace)
        prepared = list(await keeper.back_end.prepare([*entries, *outdated]))
        prepared[: len(entries)] = await with_what_they_give_away(keeper, prepared[: len(entries)])
        if before_commit:
            await before_commit(prepared[0])
        # Once begun, the write goes on to its check for erasures even if the caller is cancelled.
        written = await asyncio.shield(commit(keeper, prepared[: len(entries)], erased, prepared[len(entries) :]))
        current.set_attribute("entries", len(written))
        return written


async def commit(
    keeper: Keeper,
    entries: Sequence[StoredEntry],
    erased: Callable[[], Awaitable[set[str]]],
    outdated: Sequence[StoredEntry] = (),
) -> list[StoredEntry]:
    """Writes prepared entries, and then the facts that they supersede. It asks what is `erased` before and after."""
    gone = await erased()
    new = {each.id: each for each in entries if each.id not in gone}
    wanted = [*new.values(), *(each for each in outdated if each.id not in gone and each.entry.superseded_by in new)]
    if not wanted:
        return []
    written: list[StoredEntry] = []
    refusals: list[InvalidInputError] = []

    async def put(batch: Sequence[StoredEntry], size: int) -> None:
        for part in batches(batch, size):
            try:
                await keeper.back_end.put(part)
                written.extend(part)
            except InvalidInputError as error:
                # A turn comes again with every save, so one that is refused would hold up the rest for ever.
                await put(part, 1) if len(part) > 1 and part[0].turn else refusals.append(error)

    try:
        await put(wanted, keeper.back_end.entries_a_write or len(wanted))
    finally:
        keeper.report("write", [each for each in written if each.id in new])
    gone = await erased()
    if overtaken := [each for each in written if each.id in gone]:
        await keeper.back_end.remove(overtaken)
        await keeper.back_end.scrub()
    if refusals:
        raise type(refusals[0])(f"{len(wanted) - len(written)} of {len(wanted)} memories were not saved. {refusals[0]}")
    return [each for each in written if each.id in new and each.id not in gone]


def redact_drafts(
    drafts: Sequence[Draft], redaction: Redaction, is_option: Callable[[str, object], bool] = lambda *_: False
) -> list[StoredEntry]:
    """Blocks on the model. Nothing after this reads a draft's own text."""
    # Authors and metadata come first, and again last: a name in either goes from the texts, and the other way round.
    customs = {id(draft.metadata.custom): draft.metadata.custom for draft in drafts}  # Events share theirs.
    data = {at: as_json({k: v for k, v in each.items() if not is_option(k, v)}) for at, each in customs.items()}
    for each in filter(None, data.values()):
        redaction.value(each)
    authors = [_redact_author(draft, redaction) for draft in drafts]
    results = {draft.id: _redact_results(draft.results, redaction) for draft in drafts if draft.results}
    spoken = [draft for draft in drafts if draft.id not in results]
    texts, leads = [draft.content for draft in spoken], [draft.lead for draft in spoken]
    said = iter(redaction.texts(texts, leads=leads, cleared=drafts[-1].revises if drafts else ""))
    contents = [results.get(draft.id) or next(said) for draft in drafts]
    redacted = {at: redaction.value(each) if each else Redacted({}) for at, each in data.items()}
    entries = []
    for draft, content, author in zip(drafts, contents, authors, strict=True):
        custom = redacted[id(draft.metadata.custom)]
        options = {key: value for key, value in draft.metadata.custom.items() if is_option(key, value)}
        entries.append(_stored(draft, content, author, replace(custom, value=custom.value | options), redaction))
    return entries


def _redact_results(results: Mapping[str, Any], redaction: Redaction) -> Redacted[str]:
    """A tool's name is the developer's, and says nothing of its result: "get_patient_name" may return a status."""
    redacted = redaction.value(list(results.values()))
    text = results_text(dict(zip(results, redacted.value, strict=True)))
    return Redacted(text, redacted.originals, redacted.counts, doubted=redacted.doubted)


def _redact_author(draft: Draft, redaction: Redaction) -> Redacted[str]:
    author = draft.metadata.author or ""
    if not author or author in ROLE_NAMES or draft.by_agent:
        return Redacted(author)
    return redaction.texts([author], ["author_name" if draft.by_person else None])[0]


def _stored(
    draft: Draft,
    content: Redacted[str],
    author: Redacted[str],
    custom: Redacted[Mapping[str, Any]],
    redaction: Redaction,
) -> StoredEntry:
    redactor, namespace, text = redaction.redactor, redaction.scope, storable(content.value)
    originals, counts = {**draft.originals, **content.originals}, content.counts + custom.counts + author.counts
    sealed = ""
    if redactor.key and redactor.mode == "reversible" and (counts or originals or text != draft.content):
        # The whole text and not its parts, so that it comes back exactly, whatever it looked like.
        said = [restore(draft.content, draft.originals), draft.metadata.author, as_json(draft.metadata.custom)]
        if redactor.policy.restore is not None:
            parts = [text, author.value or None, as_json(custom.value)]
            said = redactor.partly_restored(parts, {**custom.originals, **author.originals, **originals})
        kept = redactor.recoverable(originals)
        whole = json.dumps([*said, kept if len(text) > CHUNK_CHARACTERS else {}], ensure_ascii=False)
        sealed = redactor.key.seal(whole, scope=namespace, record_id=draft.id)
    entry = MemoryEntry(
        id=draft.id,
        namespace=namespace,
        content=text,
        created_at=datetime.fromtimestamp(draft.created_at.timestamp(), UTC),
        metadata=replace(draft.metadata, author=storable(author.value) or None, custom=custom.value),
        superseded_by=draft.superseded_by,
    )
    return StoredEntry(
        entry=entry,
        key=redactor.fingerprint,
        turn=draft.turn,
        identifiers=dict(counts),
        names=Vocabulary(redactor.key, namespace).names(originals, content.doubted),
        sealed=sealed,
        built_on=draft.built_on,
        corrected_at=draft.corrected_at,
        given_id=draft.given_id,
    )


async def as_redacted(keeper: Keeper, drafts: Sequence[Draft], namespace: str) -> list[StoredEntry]:
    known = keeper.known(namespace)
    if keeper.redactor.key:
        known.in_store = await keeper.removed_values(namespace)
    redaction = keeper.redactor.within(namespace, known)
    entries = await on_worker(lambda: redact_drafts(drafts, redaction, keeper.back_end.is_option))
    # A model may write a pseudonym that it read. The memory it writes is then found by the same name.
    quoted = {suffix for draft in drafts for suffix in suffixes(draft.content)}
    if not (quoted and keeper.redactor.key and isinstance(keeper.back_end, VectorBackEnd)):
        return entries
    inherited = await keeper.back_end.names_behind(namespace, quoted)
    return [replace(each, names={**inherited, **each.names}) for each in entries]


async def _superseded(keeper: Keeper, drafts: Sequence[Draft], namespace: str) -> list[StoredEntry]:
    successor = {old: draft.id for draft in drafts for old in draft.supersedes if old != draft.id}
    found = await keeper.back_end.get(list(successor)) if successor else []
    if any(each.entry.namespace != namespace for each in found):
        raise InvalidInputError("A memory can supersede only those of its own namespace.")
    return [replace(each, entry=replace(each.entry, superseded_by=successor[each.id])) for each in found]
