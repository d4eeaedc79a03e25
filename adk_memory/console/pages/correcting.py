"""Correcting a memory, and putting it in the profile or out of it."""

from http import HTTPStatus
from typing import Literal

from fastapi import APIRouter, Response

from adk_memory.console import changes
from adk_memory.console.forms import Refusal, ThisForm
from adk_memory.console.person import Person, ThisPerson
from adk_memory.console.rendering import render, see
from adk_memory.longterm.erasure import with_dependents
from adk_memory.privacy.known_values import KnownValues
from adk_memory.privacy.redaction import redacting
from adk_memory.stores.base import Record

router = APIRouter(prefix="/people/{who}/memories/{handle}")

_NO_TEXT = "Type the corrected text. To remove the memory, forget it instead."


@router.get("/correct")
async def preview_correction(person: ThisPerson, handle: str, form: ThisForm) -> Response:
    person.searching()
    head = person.memory(handle)
    text = form.required("text", _NO_TEXT) if form.is_sent else None
    as_stored = await _as_stored(person, head, text) if text else None
    going = await _dependents(person, head, as_stored) if as_stored else []
    return render(
        "correct.html",
        person.console,
        person=person,
        memory=person.show([head])[0],
        version=_version(person, head),
        previewed=_version(person, head, *going),
        as_stored=as_stored,
        shown=person.show(going),
    )


@router.post("/corrected")
async def correct(person: ThisPerson, handle: str, form: ThisForm) -> Response:
    person.searching()
    head, text = person.memory(handle), form.required("text", _NO_TEXT)
    going = await _dependents(person, head, await _as_stored(person, head, text))
    changes.require_as_previewed(_version(person, head, *going))
    work, lines = person.memories.writing.update(head.id, text, namespace=person.namespace), {"Corrected": "1 memory"}
    return await changes.erasing(person, work, "Correction", [each.id for each in going], lines, [head.id])


@router.get("/profile/{side}")
async def preview_pin(person: ThisPerson, handle: str, side: Literal["in", "out"]) -> Response:
    head = _to_pin(person, handle, side)
    return render("pin.html", person.console, person=person, memory=person.show([head])[0], side=side)


@router.post("/profile/{side}")
async def pin(person: ThisPerson, handle: str, side: Literal["in", "out"]) -> Response:
    id, memory = _to_pin(person, handle, side).id, person.keeper
    await (memory.pin if side == "in" else memory.unpin)(id, namespace=person.namespace)
    lines = {"Put in the profile" if side == "in" else "Kept out of the profile": "1 memory"}
    return see(changes.receipt(person, "Change to the profile", lines, ids=[id]).url)


def _to_pin(person: Person, handle: str, side: str) -> Record:
    person.keeper.require("profile")
    head = person.memory(handle)
    if side == "in" and (head.metadata.get("superseded_by") or person.keeper.retention.has_expired(head)):
        why = "It is superseded or has expired, and would stay out of the profile all the same."
        raise Refusal(HTTPStatus.CONFLICT, "This memory cannot be pinned", why)
    return head


def _version(person: Person, *heads: Record) -> str:
    return person.handle(*(f"{head.id} {head.metadata.get('corrected_at')}" for head in heads))


async def _dependents(person: Person, head: Record, text: str) -> list[Record]:
    going = await with_dependents(person.keeper, person.namespace, [person.held.whole(head)])
    return person.held.among(each.id for each in going if each.id != head.id)


async def _as_stored(person: Person, head: Record, text: str) -> str:
    """Redacted as a save would: after the turn before it, and with what was removed for this person before."""
    turns = person.held.conversations.get(head.session_id or "", [])
    before = turns[: turns.index(head)] if head in turns else []
    lead = person.held.whole(before[-1]).entry.content if before else ""
    redactor, known = person.memories.writing.redactor, KnownValues()
    if redactor.key:
        known.in_store = await person.keeper.removed_values(person.namespace)
    return (await redacting(lambda: redactor.within(person.namespace, known).text(text, lead))).value
