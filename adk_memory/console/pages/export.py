"""The requests that a person may make, and the one that changes nothing: a copy of what is held on them."""

from fastapi import APIRouter, Response

from adk_memory.console import changes, requests
from adk_memory.console.forms import ThisForm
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
async def export(person: ThisPerson, form: ThisForm) -> Response:
    content, done = await requests.export(person, reveals=form.reveals)
    title = "Export with the originals" if form.reveals else "Export as stored"
    receipt = changes.receipt(person, title, requests.lines_of(done), outcome=requests.outcome_of(done), is_export=True)
    person.console.receipts.exports.put(receipt.number, content)
    return see(receipt.url)
