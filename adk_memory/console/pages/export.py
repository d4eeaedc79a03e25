"""The requests that a person may make, and the one that changes nothing: a copy of what is held on them."""

from fastapi import APIRouter, Response

from adk_memory.console import requests
from adk_memory.console.forms import Posted
from adk_memory.console.person import ThisPerson
from adk_memory.console.rendering import render, see

router = APIRouter(prefix="/people/{who}")


@router.get("/requests")
async def choices(person: ThisPerson) -> Response:
    return render("requests.html", person.console, person=person)


@router.get("/export")
async def preview_export(person: ThisPerson) -> Response:
    found = await requests.erase(person, dry_run=True)  # It counts what an export takes too, and writes nothing.
    places, has_sessions = requests.lines_of(found), bool(found["sessions"].counts)
    return render("export.html", person.console, person=person, places=places, has_sessions=has_sessions)


@router.post("/export")
async def export(person: ThisPerson, form: Posted) -> Response:
    content, done = await requests.export(person, reveals="reveal" in form)
    title = "Export ready" if done.is_complete else "The export is incomplete"
    could_reveal = "reveal" not in form and person.memories.revealing and person.held.sealed
    notes = ["To include the sealed words, export again and choose the originals."] if could_reveal else []
    receipt = person.receipt(title, requests.lines_of(done), notes=notes, is_complete=done.is_complete)
    person.console.receipts.exports.put(receipt.number, content)
    return see(receipt.url)
