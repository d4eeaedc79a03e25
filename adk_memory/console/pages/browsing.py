"""What do we hold on this person?"""

from collections import defaultdict

from fastapi import APIRouter, Response

from adk_memory.console.forms import ThisForm
from adk_memory.console.person import Listed, Person, ThisPerson
from adk_memory.console.rendering import PAGE_SIZE, Page, render
from adk_memory.recall.reader import WHO
from adk_memory.recall.request import Request
from adk_memory.stores.base import Record

router = APIRouter(prefix="/people/{who}")

_LATEST = 5
_PROFILE_CHARACTERS = 8000


@router.get("")
async def overview(person: ThisPerson) -> Response:
    request = Request(namespace=person.namespace, profile_characters=_PROFILE_CHARACTERS)
    found = await person.reader.recall(request) if person.keeper.can("profile") else None
    by_subject = defaultdict(list)
    for each in found.profile if found else ():
        by_subject[each.entry.about].append(each)
    latest = _openings(person, Page(list(person.held.conversations.values())[:_LATEST], 1))
    return render(
        "overview.html", person.console, person=person, found=found, by_subject=by_subject, conversations=latest
    )


@router.get("/conversations")
async def conversations(person: ThisPerson, page: int = 1) -> Response:
    listed = Page(list(person.held.conversations.values()), page)
    openings = _openings(person, listed)
    return render("conversations.html", person.console, person=person, page=listed, conversations=openings)


@router.get("/conversations/{handle}")
async def conversation(person: ThisPerson, handle: str, page: int = 1) -> Response:
    id = person.conversation(handle)
    turns = Page(person.held.conversations[id], page)
    shown = person.show(turns.items)
    return render("conversation.html", person.console, person=person, id=id, page=turns, shown=shown)


@router.get("/facts")
async def facts(person: ThisPerson, page: int = 1) -> Response:
    if not person.keeper.can("profile"):
        return render("facts.html", person.console, person=person, page=None)
    life = await person.life()
    listed = Page(life.statements[::-1], page)
    linked = {each: None for one in listed.items for each in (one, *one.replaces, one.replaced_by) if each}
    person.keeper.report("read", list({each.stored.id: each.stored for each in linked}.values()))
    by_id = {fact.id: fact for fact in life.facts([[each] for each in linked])}
    return render(
        "facts.html", person.console, person=person, page=listed, by_id=by_id, is_whole=life.is_whole, who=WHO
    )


@router.get("/memories")
async def memories(person: ThisPerson, form: ThisForm, page: int = 1) -> Response:
    words = form.text("words")
    listed = Page(person.containing(words) if words.strip() else person.held.heads, page)
    return render("memories.html", person.console, person=person, page=listed, shown=person.show(listed.items))


@router.get("/memories/{handle}")
async def memory(person: ThisPerson, handle: str) -> Response:
    head, held = person.memory(handle), person.held
    [shown] = person.show([head])
    related = {
        "Sources": held.among(shown.entry.metadata.sources),
        "Facts drawn from it": held.drawn_from({head.id}),
        "Superseded by": held.among([shown.entry.superseded_by or ""]),
    }
    return render(
        "memory.html",
        person.console,
        person=person,
        memory=shown,
        pin=await _pin_of(person, head),
        place=_place_in_conversation(person, head),
        related={title: (len(heads), person.show(heads[:PAGE_SIZE])) for title, heads in related.items() if heads},
    )


def _openings(person: Person, page: Page[list[Record]]) -> list[tuple[list[Record], Listed]]:
    """Each conversation with the first thing that the user said."""
    firsts = [next((t for t in turns if t.metadata.get("role") != "model"), turns[0]) for turns in page.items]
    return list(zip(page.items, person.show(firsts), strict=True))


async def _pin_of(person: Person, head: Record) -> bool | None:
    return (await person.life()).pins.get(head.id) if person.keeper.can("profile") else None


def _place_in_conversation(person: Person, head: Record) -> int:
    """The page on which it stands."""
    turns = person.held.conversations.get(head.session_id or "", [])
    return 1 + next((at for at, turn in enumerate(turns) if turn is head), 0) // PAGE_SIZE
