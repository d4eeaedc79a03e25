"""Forgetting a memory, a topic, a conversation or a person. Each has a preview, and ends in a receipt."""

from collections.abc import Sequence
from http import HTTPStatus

from fastapi import APIRouter, Response

from adk_memory.console import changes, requests
from adk_memory.console.forms import Refusal, ThisForm
from adk_memory.console.person import Person, ThisPerson
from adk_memory.console.rendering import render, see
from adk_memory.context.text import counted
from adk_memory.errors import InvalidInputError
from adk_memory.longterm.erasure import with_dependents, with_duplicates
from adk_memory.stores.base import Record

router = APIRouter(prefix="/people/{who}")

_NOBODY = "Nothing was found under this id. Check its spelling: ids are matched exactly, capitals and accents included."


@router.get("/memories/{handle}/forget")
async def preview_memory(person: ThisPerson, handle: str) -> Response:
    alike = await with_duplicates(person.keeper, person.namespace, [person.held.whole(person.memory(handle))])
    shown = person.show(await _with_dependents(person, person.held.among(each.id for each in alike[::-1])))
    return render("forget_memory.html", person.console, person=person, shown=shown)


@router.get("/forget-topic")
async def preview_topic(person: ThisPerson, form: ThisForm) -> Response:
    memory, shown = person.searching(), None
    if form.is_sent:
        topic = form.required("topic", "Type a topic, such as the knee operation.")
        found = await memory.forget_topic(topic, namespace=person.namespace, dry_run=True)
        shown = person.show(person.held.among(each.id for each in found))
    return render("forget_topic.html", person.console, person=person, shown=shown)


@router.post("/forget-memories")
async def forget_memories(person: ThisPerson, form: ThisForm) -> Response:
    """Erases what was shown and ticked, and nothing else."""
    if not (handles := form.all("memory")):
        raise InvalidInputError("No memory is ticked, so nothing was erased.")
    ids = [head.id for head in map(person.held.memory, handles) if head]
    if unticked := person.held.drawn_from(set(ids)):
        raise Refusal(
            HTTPStatus.CONFLICT,
            "Nothing was erased",
            f"A fact cannot outlast its sources, and the ticked memories are the source of "
            f"{counted(len(unticked), 'fact')} that you did not tick. Tick each fact or untick its sources.",
        )
    numbers = {
        "Not in the store": len(handles) - len(ids),
        "Kept, as not ticked": len({*form.all("listed")} - {*handles}),
    }
    lines = {name: counted(number, "memory") for name, number in numbers.items() if number}
    work = person.keeper.delete_shown(ids, namespace=person.namespace)
    return await changes.erasing(person, work, "Erasure of memories", ids, lines)


@router.get("/conversations/{handle}/forget")
async def preview_conversation(person: ThisPerson, handle: str) -> Response:
    person.keeper.require("forget_session")
    turns = person.held.conversations[id := person.conversation(handle)]
    said, going = {turn.id for turn in turns}, await _going_with(person, id)
    return render(
        "forget_conversation.html",
        person.console,
        person=person,
        id=id,
        turns=person.show(turns),
        others=person.show(person.held.among(each for each in going if each not in said)),
        previewed=person.handle(*sorted(going)),
    )


@router.post("/conversations/{handle}/forget")
async def forget_conversation(person: ThisPerson, handle: str) -> Response:
    going = await _going_with(person, id := person.conversation(handle))
    changes.require_as_previewed(person.handle(*sorted(going)))
    work = person.keeper.clear(person.namespace, session_id=id)
    return await changes.erasing(person, work, "Erasure of a conversation", going, {"Conversation": id})


@router.get("/forget")
async def preview_person(person: ThisPerson) -> Response:
    person.keeper.require("forget_user")
    found = await requests.erase(person, dry_run=True) if person.owner.app else None
    places = requests.lines_of(found) if found else {}
    return render("forget_person.html", person.console, person=person, places=places)


@router.post("/forget")
async def forget_person(person: ThisPerson) -> Response:
    person.console.forms.drop(person.url)
    if not person.owner.app:
        going = [head.id for head in person.held.heads]
        return await changes.erasing(person, person.keeper.clear(person.namespace), "Erasure of a namespace", going, {})
    notes = changes.withdraw_exports(person)
    done = await requests.erase(person, dry_run=False)
    ids = await changes.gone(person) if done["memory"].is_complete else []
    notes += [] if person.held.heads or requests.has_found(done) else [_NOBODY]
    lines, outcome = requests.lines_of(done), requests.outcome_of(done)
    return see(changes.receipt(person, "Erasure of a person", lines, notes, ids=ids, outcome=outcome).url)


async def _with_dependents(person: Person, heads: Sequence[Record]) -> list[Record]:
    going = await with_dependents(person.keeper, person.namespace, list(map(person.held.whole, heads)))
    return person.held.among(dict.fromkeys(each.id for each in going))


async def _going_with(person: Person, session_id: str) -> list[str]:
    """Notes that were saved in a conversation go with it too."""
    own = [head for head in person.held.heads if head.session_id == session_id]
    return [head.id for head in await _with_dependents(person, own)]
