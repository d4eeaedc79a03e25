"""Putting new words in a memory's place. Every step can be taken again, so a correction that was cut short is rerun."""

import time
from dataclasses import replace

from adk_memory.core import erasure
from adk_memory.core.back_end import BackEnd, Tombstone
from adk_memory.core.drafts import Draft, check_draft, check_key
from adk_memory.core.stored import StoredEntry
from adk_memory.core.threads import on_saving_thread
from adk_memory.core.wording import words_of
from adk_memory.core.writing import write
from adk_memory.entries import require_id
from adk_memory.errors import InvalidInputError
from adk_memory.privacy.keys import require_same_key


async def correct(back_end: BackEnd, namespace: str, id: str, text: str) -> StoredEntry:
    check_draft(Draft(text))
    await back_end.open()
    found = await erasure.find_named(back_end, check_key("namespace", namespace), require_id("The memory's id", id))
    if len(found) != 1:
        problem = "several memories with that id: use a search result's" if found else "no memory with that id"
        raise InvalidInputError(f"This user has {problem}. Nothing was changed.")
    [old] = found
    if "rewrite" in back_end.unsupported:
        [new] = await write(back_end, [Draft(text, old.entry.metadata)], namespace)
        await erasure.erase_entries(back_end, namespace, [old])
        return new

    async def take_back(new: StoredEntry) -> None:
        """Only once the new words are ready, as redaction or embedding may fail."""
        await back_end.put_tombstones(namespace, {("corrected", namespace, old.id): Tombstone(time.time())})
        await erasure.erase_dependents(back_end, namespace, [old], spared=words_of(new.entry.content))
        await back_end.distill_again(old)

    try:
        written = await write(back_end, [await _draft(back_end, old, text)], namespace, before_commit=take_back)
        await back_end.remove([])  # Where the store can, it drops the old bytes now.
    finally:
        await erasure.note_removal(back_end, namespace)
    if not written:
        raise InvalidInputError("The memory was erased while it was being corrected.")
    return written[0]


async def _draft(back_end: BackEnd, old: StoredEntry, text: str) -> Draft:
    entry, redactor = old.entry, back_end.redactor
    require_same_key("The memory", old.key, redactor.key)
    turns = await back_end.turns(entry.namespace, entry.metadata.session_id) if old.turn else []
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
    )
    whole = await back_end.get([old.id]) if old.sealed else []
    if not (whole and redactor.key and redactor.mode == "reversible"):
        return draft
    # What the pseudonyms stand for is sealed again, also where the new text was written from the stored one.
    said, _ = whole[0].unsealed(redactor.key)
    redaction = redactor.within(entry.namespace, back_end.known(entry.namespace))
    originals = (await on_saving_thread(lambda: redaction.text(said.content, lead))).originals
    is_a_name = said.metadata.author != entry.metadata.author
    kept = {pseudonym: value for pseudonym, value in originals.items() if pseudonym in text}
    return replace(draft, metadata=said.metadata, by_agent=not is_a_name, by_person=is_a_name, originals=kept)
