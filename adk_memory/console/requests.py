"""Erasing or exporting a whole person: in memory, and in the sessions and files that the console was given."""

import io
from contextlib import AbstractAsyncContextManager

from adk_memory.console.person import Person
from adk_memory.console.receipts import Outcome
from adk_memory.errors import UnsupportedError
from adk_memory.requests import erasing, exporting
from adk_memory.requests.receipt import Receipt
from adk_memory.requests.request import PersonsRequest

_PLACES = {"memory": "Memory", "sessions": "Sessions", "user_state": "User state", "artifacts": "Files"}


async def erase(person: Person, *, dry_run: bool) -> Receipt:
    async with _request(person, reveals=False) as request:
        return await erasing.erase(request, dry_run=dry_run)


async def export(person: Person, *, reveals: bool) -> tuple[bytes, Receipt]:
    file = io.BytesIO()
    async with _request(person, reveals=reveals) as request:
        receipt = await exporting.export(request, file)
    return file.getvalue(), receipt


def lines_of(receipt: Receipt) -> dict[str, str]:
    return {_PLACES[line.place]: line.summary[:1].upper() + line.summary[1:] for line in receipt.lines}


def has_found(receipt: Receipt) -> bool:
    return any(any(line.counts.values()) for line in receipt.lines)


def outcome_of(receipt: Receipt) -> Outcome:
    return "Incomplete" if not receipt.is_complete else "Done" if has_found(receipt) else "Nothing found"


def _request(person: Person, *, reveals: bool) -> AbstractAsyncContextManager[PersonsRequest]:
    if not (app := person.owner.app):
        raise UnsupportedError("This namespace is no app's user. The command adk-memory export writes it out.")
    memory = (person.memories.revealing if reveals else None) or person.memories.reading
    return person.console.request(app, person.owner.name, memory, reveals=reveals)
