"""Correcting a memory, mending a fact, and putting a memory in the profile or out of it."""

from datetime import UTC, datetime
from http import HTTPStatus
from typing import Literal

from fastapi import APIRouter, Response

from adk_memory.console import changes
from adk_memory.console.forms import Refusal, ThisForm
from adk_memory.console.person import Person, ThisPerson
from adk_memory.console.rendering import render, see
from adk_memory.context.text import counted
from adk_memory.errors import InvalidInputError
from adk_memory.longterm.correction import Preview, preview
from adk_memory.recall.succession import Statement
from adk_memory.stores.base import Record

router = APIRouter(prefix="/people/{who}")

_NO_TEXT = "Type the corrected text. To remove the memory, forget it instead."


@router.get("/memories/{handle}/correct")
async def preview_correction(person: ThisPerson, handle: str, form: ThisForm) -> Response:
    person.searching()
    head = person.memory(handle)
    plan = await _preview(person, head, form.required("text", _NO_TEXT)) if form.is_sent else None
    others = (plan.corrected[:-1], plan.superseded, plan.erased) if plan else ((), (), ())
    copies, superseded, erased = (person.show(person.held.among(each.id for each in own)) for own in others)
    return render(
        "correct.html",
        person.console,
        person=person,
        memory=person.show([head])[0],
        version=person.handle(head.id, str(head.metadata.get("corrected_at"))),
        plan=plan,
        previewed=plan and _digest(person, plan),
        copies=copies,
        superseded=superseded,
        erased=erased,
    )


@router.post("/memories/{handle}/corrected")
async def correct(person: ThisPerson, handle: str, form: ThisForm) -> Response:
    person.searching()
    head, text = person.memory(handle), form.required("text", _NO_TEXT)
    changes.require_as_previewed(_digest(person, plan := await _preview(person, head, text)))
    rewritten = {"Corrected": plan.corrected, "Superseded": plan.superseded}
    lines = {name: counted(len(each), "memory") for name, each in rewritten.items() if each}
    work = person.memories.writing.update(head.id, text, namespace=person.namespace)
    ids = [each.id for each in (*plan.corrected, *plan.superseded)]
    return await changes.erasing(person, work, "Correction", [each.id for each in plan.erased], lines, ids)


@router.post("/facts/{handle}")
async def mend(person: ThisPerson, handle: str, form: ThisForm) -> Response:
    async def statement() -> Statement:
        if found := [each for each in (await person.life()).statements if person.handle(each.id) == handle]:
            return found[0]
        raise Refusal(HTTPStatus.NOT_FOUND, "This fact is not in the store", "Its source was corrected or erased.")

    before, about = await statement(), form.text("about")
    is_ended = {"yes": True, "no": False}.get(form.text("ended"))
    new_subject = about if about not in ("", before.subject) else None
    if new_subject is None and is_ended is None:
        raise InvalidInputError("The fact is about them already, so nothing was changed.")
    await person.keeper.mend_fact(before.id, namespace=person.namespace, about=new_subject, is_ended=is_ended)
    after = await statement()
    has_ended = after.ended_at(datetime.now(UTC)) is not None
    lines = {"It is about": after.subject.capitalize(), "It holds": "No" if has_ended else "Yes"}
    outcome = "Done" if new_subject in (None, after.subject) and is_ended in (None, has_ended) else "Incomplete"
    return see(changes.receipt(person, "Change to a fact", lines, ids=[after.stored.id], outcome=outcome).url)


@router.get("/memories/{handle}/profile/{side}")
async def preview_pin(person: ThisPerson, handle: str, side: Literal["in", "out"]) -> Response:
    head = _to_pin(person, handle, side)
    return render("pin.html", person.console, person=person, memory=person.show([head])[0], side=side)


@router.post("/memories/{handle}/profile/{side}")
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


async def _preview(person: Person, head: Record, text: str) -> Preview:
    return await preview(person.memories.writing, person.namespace, head.id, text)


def _digest(person: Person, plan: Preview) -> str:
    touched = (*plan.corrected, *plan.superseded, *plan.erased)
    return person.handle(plan.text, *sorted(f"{each.id} {each.entry.content}" for each in touched))
