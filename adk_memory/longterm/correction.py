"""Putting new words in a memory's place. Every step can be taken again, so a correction that was cut short is rerun."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from adk_memory._util.workers import on_worker
from adk_memory.backends.base import StoredEntry
from adk_memory.backends.notes import Note, NoteKey
from adk_memory.backends.vector.back_end import VectorBackEnd
from adk_memory.backends.vector.records import distilled
from adk_memory.entries import require_id
from adk_memory.errors import InvalidInputError
from adk_memory.longterm import erasure
from adk_memory.longterm.copies import words_of
from adk_memory.longterm.drafts import Draft, check_draft, check_key
from adk_memory.longterm.keeper import Keeper
from adk_memory.longterm.writing import as_redacted, write
from adk_memory.privacy.keys import require_same_key


class _Plan(NamedTuple):
    olds: Sequence[StoredEntry]
    """The memory comes last, after its identical copies."""
    drafts: Sequence[Draft]
    outdated: Sequence[StoredEntry]
    """The turns that a fact was drawn from. They keep the old words, and are superseded."""


class Preview(NamedTuple):
    text: str
    """As it would be stored."""
    corrected: Sequence[StoredEntry]
    superseded: Sequence[StoredEntry]
    erased: Sequence[StoredEntry]


async def preview(keeper: Keeper, namespace: str, id: str, text: str) -> Preview:
    """What `correct` would do."""
    olds, drafts, outdated = await _plan(keeper, namespace, id, text)
    new = (await as_redacted(keeper, drafts, namespace))[0].entry.content
    spared = words_of(new) if keeper.can("rewrite") else ()
    facts, copies = await erasure.dependents(keeper, namespace, olds, spared=spared, outdated=outdated)
    return Preview(new, olds, outdated, [*facts, *copies])


async def correct(keeper: Keeper, namespace: str, id: str, text: str) -> StoredEntry:
    olds, drafts, outdated = await _plan(keeper, namespace, id, text)
    if not keeper.can("rewrite"):
        [new] = await write(keeper, drafts, namespace)
        await erasure.erase_entries(keeper, namespace, olds)
        return new

    async def take_back(new: StoredEntry) -> None:
        """Only once the new words are ready, as redaction or embedding may fail."""
        notes: dict[NoteKey, Note] = {("corrected", namespace, e.id): Note(time.time()) for e in [*olds, *outdated]}
        await keeper.notes.write(namespace, erasure.begun(namespace) | notes)
        await erasure.erase_dependents(keeper, namespace, olds, spared=words_of(new.entry.content), outdated=outdated)
        if isinstance(keeper.back_end, VectorBackEnd):
            await keeper.back_end.notes.remove(
                [distilled(namespace, e.id, e.entry.created_at.timestamp()) for e in olds]
            )

    try:
        written = {each.id: each for each in await write(keeper, drafts, namespace, before_commit=take_back)}
    finally:
        await erasure.note_removal(keeper, namespace)
    await keeper.back_end.scrub()
    if olds[-1].id not in written:
        raise InvalidInputError("The memory was erased while it was being corrected.")
    return written[olds[-1].id]


async def _plan(keeper: Keeper, namespace: str, id: str, text: str) -> _Plan:
    check_draft(Draft(text))
    await keeper.open()
    found = await erasure.find_named(keeper, check_key("namespace", namespace), require_id("The memory's id", id))
    if len(found) != 1:
        problem = "several memories with that id: use a search result's" if found else "no memory with that id"
        raise InvalidInputError(f"This user has {problem}. Nothing was changed.")
    olds = await erasure.with_duplicates(keeper, namespace, found)
    if not keeper.can("rewrite"):
        return _Plan(olds, [Draft(text, found[0].entry.metadata, revises=found[0].entry.content)], [])
    sources = list({id for each in olds for id in each.entry.metadata.sources})
    outdated = await keeper.back_end.get(sources, namespace) if sources else []
    return _Plan(olds, [await _draft(keeper, each, text) for each in olds], outdated)


async def _draft(keeper: Keeper, old: StoredEntry, text: str) -> Draft:
    entry, redactor = old.entry, keeper.redactor
    require_same_key("The memory", old.key, redactor.key)
    turns = await keeper.back_end.turns(entry.namespace, entry.metadata.session_id) if old.turn else []
    before = [each for each in turns if each.turn and old.turn and each.turn.position == old.turn.position - 1]
    lead = before[0].entry.content if before else ""
    draft = Draft(
        text,
        entry.metadata,
        entry.id,
        entry.created_at,
        turn=old.turn,
        by_agent=True,  # The author has been redacted once.
        superseded_by=entry.superseded_by,
        given_id=old.given_id,
        lead=lead,
        built_on=old.built_on,
        corrected_at=time.time(),
        supersedes=list(entry.metadata.sources),
        revises=entry.content if old.key == redactor.fingerprint else "",
    )
    whole = await keeper.back_end.get([old.id]) if old.sealed else []
    if not (whole and redactor.key and redactor.mode == "reversible"):
        return draft
    # What the pseudonyms stand for is sealed again, also where the new text was written from the stored one.
    said, _ = whole[0].unsealed(redactor.key)
    redaction = redactor.within(entry.namespace, keeper.known(entry.namespace))
    await on_worker(lambda: redaction.text(said.content, lead))
    originals = redaction.originals_in(whole[0].entry.content)
    is_a_name = said.metadata.author != entry.metadata.author
    kept = {pseudonym: value for pseudonym, value in originals.items() if pseudonym in text}
    return replace(draft, metadata=said.metadata, by_agent=not is_a_name, by_person=is_a_name, originals=kept)
