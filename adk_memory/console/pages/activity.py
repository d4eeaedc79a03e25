"""What was done in this run: the receipts, and the audit events."""

from http import HTTPStatus

from fastapi import APIRouter, Response

from adk_memory.console.directory import Owner
from adk_memory.console.receipts import ChangeReceipt
from adk_memory.console.rendering import Page, Refusal, download, render
from adk_memory.console.state import Console, ThisConsole

router = APIRouter()


@router.get("/activity")
async def activity(console: ThisConsole, page: int = 1) -> Response:
    await console.memories()  # They know whether there is an audit log.
    return render("activity.html", console, page=Page(list(console.trail.events), page), owner_of=Owner.of)


@router.get("/receipts")
async def receipts(console: ThisConsole, page: int = 1) -> Response:
    latest_first = list(reversed(console.receipts.by_number.values()))
    return render("receipts.html", console, page=Page(latest_first, page), owner_of=Owner.of)


@router.get("/receipts/{number}")
async def receipt(console: ThisConsole, number: str) -> Response:
    found, export = _receipt(console, number), console.receipts.exports.get(number)
    return render("receipt.html", console, receipt=found, owner=Owner.of(found.namespace), export=export)


@router.get("/receipts/{number}/receipt.json")
async def receipt_file(console: ThisConsole, number: str) -> Response:
    found = _receipt(console, number)
    return download(found.as_json(), f"receipt-{found.number}.json", "application/json")


@router.get("/receipts/{number}/export.zip")
async def export_file(console: ThisConsole, number: str) -> Response:
    found = _receipt(console, number)
    if (content := console.receipts.exports.get(number)) is None:
        raise Refusal(HTTPStatus.GONE, "This export is no longer held", "Export the person again.")
    return download(content, f"export-{found.number}.zip", "application/zip")


def _receipt(console: Console, number: str) -> ChangeReceipt:
    if number not in console.receipts.by_number:
        raise Refusal(HTTPStatus.NOT_FOUND, "There is no such receipt", "Receipts are kept until the console stops.")
    return console.receipts.by_number[number]
