"""Correcting a memory, and putting it in the profile or out of it."""

from typing import Literal

from fastapi import APIRouter, Response

from adk_memory.console.forms import Posted
from adk_memory.console.person import Person, ThisPerson
from adk_memory.console.rendering import PAGE_SIZE, render, see
from adk_memory.context.text import counted
from adk_memory.longterm.erasure import with_dependents
from adk_memory.privacy.known_values import KnownValues
from adk_memory.privacy.redaction import redacting
from adk_memory.stores.base import Record

router = APIRouter(prefix="/people/{who}/memories/{handle}")

_NO_TEXT = "Type the corrected text. To remove the memory, forget it instead."


@router.api_route("/correct", methods=["GET", "POST"])
async def preview_correction(person: ThisPerson, handle: str, form: Posted) -> Response:
    person.searching()
    head = person.memory(handle)
    text = form.required("text", _NO_TEXT) if form else None
    going = await _dependents(person, head) if text else []
    return render(
        "correct.html",
        person.console,
        person=person,
        memory=person.show([head])[0],
        text=text,
        as_stored=text and await _as_stored(person, head, text),
        going=len(going),
        shown=person.show(going[:PAGE_SIZE]),
    )


@router.post("/corrected")
async def correct(person: ThisPerson, handle: str, form: Posted) -> Response:
    person.searching()
    head, text = person.memory(handle), form.required("text", _NO_TEXT)
    going = await _dependents(person, head)
    with person.changing():
        entry = await person.memories.writing.update(head.id, text, namespace=person.namespace)
    gone = await person.gone([each.id for each in going])
    lines = {"Corrected": "1 memory", "Erased with the old words": counted(len(gone), "memory")}
    return see(person.receipt("Memory corrected", lines, ids=[entry.id, *gone], notes=person.remains()).url)


@router.get("/profile/{side}")
async def preview_pin(person: ThisPerson, handle: str, side: Literal["in", "out"]) -> Response:
    person.keeper.require("profile")
    return render("pin.html", person.console, person=person, memory=person.show([person.memory(handle)])[0], side=side)


@router.post("/profile/{side}")
async def pin(person: ThisPerson, handle: str, side: Literal["in", "out"]) -> Response:
    id, memory = person.memory(handle).id, person.memories.reading
    await (memory.pin if side == "in" else memory.unpin)(id, namespace=person.namespace)
    title, line = (
        ("Memory pinned", "Put in the profile") if side == "in" else ("Memory unpinned", "Kept out of the profile")
    )
    return see(person.receipt(title, {line: "1 memory"}, ids=[id]).url)


async def _dependents(person: Person, head: Record) -> list[Record]:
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
