"""Forgetting a memory, a topic, a conversation or a person. Each has a preview, and ends in a receipt."""

from collections.abc import Sequence
from http import HTTPStatus

from fastapi import APIRouter, Response

from adk_memory.console import requests
from adk_memory.console.forms import Posted
from adk_memory.console.person import Person, ThisPerson
from adk_memory.console.rendering import PAGE_SIZE, Refusal, render, see
from adk_memory.context.text import counted
from adk_memory.errors import InvalidInputError
from adk_memory.longterm.erasure import erase_ids, with_dependents
from adk_memory.stores.base import Record

router = APIRouter(prefix="/people/{who}")

_MOST_TICKED = 200
_SESSIONS_STAY = "ADK's session service keeps its own copy of a conversation, and this does not erase that."


@router.get("/memories/{handle}/forget")
async def preview_memory(person: ThisPerson, handle: str) -> Response:
    going = await _with_dependents(person, [person.memory(handle)])
    shown = person.show(_to_tick(person, going))
    return render("forget_memory.html", person.console, person=person, going=len(going), shown=shown)


@router.api_route("/forget-topic", methods=["GET", "POST"])
async def preview_topic(person: ThisPerson, form: Posted) -> Response:
    memory, going = person.searching(), None
    if form:
        topic = form.required("topic", "Type a topic, such as the knee operation.")
        found = await memory.forget_topic(topic, namespace=person.namespace, dry_run=True)
        going = person.held.among(each.id for each in found)
    shown = person.show(_to_tick(person, going)) if going else []
    number = None if going is None else len(going)
    return render("forget_topic.html", person.console, person=person, form=form, going=number, shown=shown)


@router.post("/forget-memories")
async def forget_memories(person: ThisPerson, form: Posted) -> Response:
    """Erases what was shown and ticked, and nothing else."""
    if not (handles := form.all("memory")):
        raise InvalidInputError("No memory is ticked, so nothing was erased.")
    ids = [head.id for head in map(person.held.memory, handles) if head]
    if unticked := person.held.drawn_from(set(ids)):
        raise Refusal(
            HTTPStatus.CONFLICT,
            "Nothing was erased",
            f"A fact cannot outlast its sources, and the ticked memories are the source of "
            f"{counted(len(unticked), 'fact')} that you did not tick. Tick each fact or untick its sources. "
            "If it is not in the list, preview again.",
        )
    with person.changing():
        await erase_ids(person.keeper, ids, person.namespace, copies=False)
    more = {"Gone already": counted(len(handles) - len(ids), "memory")} if len(handles) > len(ids) else {}
    return await _receipt(person, "Memories erased" if len(ids) != 1 else "Memory erased", ids, more)


@router.get("/conversations/{handle}/forget")
async def preview_conversation(person: ThisPerson, handle: str) -> Response:
    person.keeper.require("forget_session")
    turns = person.held.conversations[id := person.conversation(handle)]
    said = {turn.id for turn in turns}
    others = [head for head in await _going_with(person, id) if head.id not in said]
    return render(
        "forget_conversation.html",
        person.console,
        person=person,
        id=id,
        turns=len(turns),
        first_turns=person.show(turns[:PAGE_SIZE]),
        others=len(others),
        first_others=person.show(others[:PAGE_SIZE]),
    )


@router.post("/conversations/{handle}/forget")
async def forget_conversation(person: ThisPerson, handle: str) -> Response:
    going = await _going_with(person, id := person.conversation(handle))
    with person.changing():
        await person.memories.reading.clear(person.namespace, session_id=id)
    return await _receipt(person, "Conversation erased", [head.id for head in going], {"Conversation": id})


@router.get("/forget")
async def preview_person(person: ThisPerson) -> Response:
    person.keeper.require("forget_user")
    found = await requests.erase(person, dry_run=True) if person.owner.app else None
    places = requests.lines_of(found) if found else {}
    return render("forget_person.html", person.console, person=person, places=places)


@router.post("/forget")
async def forget_person(person: ThisPerson) -> Response:
    with person.changing():
        if not person.owner.app:
            await person.memories.reading.clear(person.namespace)
            return await _receipt(person, "Namespace erased", [head.id for head in person.held.heads], {})
        done = await requests.erase(person, dry_run=False)
    gone = await person.gone([head.id for head in person.held.heads]) if done["memory"].is_complete else []
    title = "Person erased" if done.is_complete else "The erasure is incomplete"
    return see(person.receipt(title, requests.lines_of(done), ids=gone, is_complete=done.is_complete).url)


def _to_tick(person: Person, going: Sequence[Record]) -> list[Record]:
    """The first of them, and every fact that cannot outlast those."""
    first = list(going[:_MOST_TICKED])
    while facts := person.held.drawn_from({head.id for head in first}):
        first += facts
    return first


async def _with_dependents(person: Person, heads: Sequence[Record]) -> list[Record]:
    going = await with_dependents(person.keeper, person.namespace, list(map(person.held.whole, heads)))
    return person.held.among(dict.fromkeys(each.id for each in going))


async def _going_with(person: Person, session_id: str) -> list[Record]:
    """Notes that were saved in a conversation go with it too."""
    return await _with_dependents(person, [head for head in person.held.heads if head.session_id == session_id])


async def _receipt(person: Person, title: str, ids: Sequence[str], more: dict[str, str]) -> Response:
    gone = await person.gone(ids)
    lines = {**more, "Erased": counted(len(gone), "memory")}
    if left := len(ids) - len(gone):
        title, lines["Still listed by the store"] = "The erasure is incomplete", counted(left, "memory")
    notes = [*person.remains(), _SESSIONS_STAY]
    return see(person.receipt(title, lines, ids=gone, notes=notes, is_complete=not left).url)
