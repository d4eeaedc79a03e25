"""What was done: the receipts of this run, and the audit trail."""

import asyncio
from datetime import datetime, timedelta
from functools import cache
from http import HTTPStatus
from typing import get_args

from fastapi import APIRouter, Response

from adk_memory._util.failures import failing_as
from adk_memory.console.directory import Owner
from adk_memory.console.forms import Form, Refusal, ThisForm
from adk_memory.console.receipts import ChangeReceipt
from adk_memory.console.rendering import Page, download, render
from adk_memory.console.state import Console, ThisConsole
from adk_memory.console.trail import Logged, Trail
from adk_memory.errors import InvalidInputError
from adk_memory.observability import Action
from adk_memory.privacy.placeholders import fold

router = APIRouter()


@router.get("/activity")
async def activity(console: ThisConsole, form: ThisForm, page: int = 1) -> Response:
    listed = None if form.has_failed else Page(await asyncio.to_thread(_matching, console.trail, form), page)
    for row in listed.items if listed else ():
        console.directory.admit(row.namespace)
    return render("activity.html", console, page=listed, owner_of=Owner.of, actions=get_args(Action))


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
        raise Refusal(
            HTTPStatus.GONE,
            "This export is no longer held",
            "The person's memories have changed, or later exports took its room.",
        )
    return download(content, f"export-{found.number}.zip", "application/zip")


def _receipt(console: Console, number: str) -> ChangeReceipt:
    if number not in console.receipts.by_number:
        raise Refusal(HTTPStatus.NOT_FOUND, "There is no such receipt", "Receipts are kept until the console stops.")
    return console.receipts.by_number[number]


def _matching(trail: Trail, form: Form) -> list[Logged]:
    words, action = fold(form.text("who")).split(), form.text("action")
    since, until = _start_of(form.text("since"), 0) or 0, _start_of(form.text("until"), 1) or float("inf")

    @cache
    def concerns(namespace: str, actor: str) -> bool:
        owner = Owner.of(namespace)
        return all(word in fold(f"{owner.app} {owner.name} {actor}") for word in words)

    return [
        r for r in trail.rows() if since <= r.at < until and action in ("", r.action) and concerns(r.namespace, r.actor)
    ]


def _start_of(day: str, days_later: int) -> float | None:
    with failing_as(InvalidInputError, "Write a day as 2030-01-31."):
        return (datetime.fromisoformat(day) + timedelta(days_later)).timestamp() if day else None
