"""What do we hold on this person?"""

import sys

from fastapi import APIRouter, Response

from adk_memory.console.forms import ThisForm
from adk_memory.console.person import Listed, Person, ThisPerson
from adk_memory.console.rendering import PAGE_SIZE, Page, render
from adk_memory.recall.request import Request
from adk_memory.stores.base import Record

router = APIRouter(prefix="/people/{who}")

_LATEST = 5


@router.get("")
async def overview(person: ThisPerson) -> Response:
    profile = None
    if person.keeper.can("profile"):
        request = Request(namespace=person.namespace, profile_characters=sys.maxsize)
        profile = (await person.reader.recall(request)).profile if person.held.heads else []
    latest = _openings(person, Page(list(person.held.conversations.values())[:_LATEST], 1))
    return render("overview.html", person.console, person=person, profile=profile, conversations=latest)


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
    listed = Page(person.held.facts, page)
    shown = person.show(listed.items)
    return render("facts.html", person.console, person=person, page=listed, shown=shown)


@router.get("/memories")
async def memories(person: ThisPerson, form: ThisForm, page: int = 1) -> Response:
    words = form.text("words")
    listed = Page(person.held.containing(words) if words.strip() else person.held.heads, page)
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
    return (await person.keeper.life(person.namespace)).pins.get(head.id) if person.keeper.can("profile") else None


def _place_in_conversation(person: Person, head: Record) -> int:
    """The page on which it stands."""
    turns = person.held.conversations.get(head.session_id or "", [])
    return 1 + next((at for at, turn in enumerate(turns) if turn is head), 0) // PAGE_SIZE
