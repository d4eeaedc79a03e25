"""Erasing or exporting a whole person: in memory, and in the sessions and files that the console was given."""

import io
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from adk_memory.console.person import Person
from adk_memory.errors import UnsupportedError
from adk_memory.longterm.service import MemoryService
from adk_memory.requests.erasing import erase_user
from adk_memory.requests.exporting import export_user
from adk_memory.requests.receipt import Outcome, Receipt

_PLACES = {"memory": "Memory", "sessions": "Sessions", "user_state": "User state", "artifacts": "Files"}
_OPTIONS = {"sessions": "--sessions", "user_state": "--sessions", "artifacts": "--artifacts"}


async def erase(person: Person, *, dry_run: bool) -> Receipt:
    async with _places(person, reveals=False) as places:
        return await erase_user(**places, dry_run=dry_run)


async def export(person: Person, *, reveals: bool) -> tuple[bytes, Receipt]:
    file = io.BytesIO()
    async with _places(person, reveals=reveals) as places:
        receipt = await export_user(file, **places)
    return file.getvalue(), receipt


def lines_of(receipt: Receipt) -> dict[str, str]:
    lines = {}
    for line in receipt.lines:
        if line.outcome is Outcome.NOT_GIVEN:
            lines[_PLACES[line.place]] = f"Left out, as the console was started without {_OPTIONS[line.place]}."
        else:
            lines[_PLACES[line.place]] = line.summary[:1].upper() + line.summary[1:]
    return lines


@asynccontextmanager
async def _places(person: Person, *, reveals: bool) -> AsyncIterator[dict[str, Any]]:
    if not (app := person.owner.app):
        raise UnsupportedError("This namespace is no app's user. The command adk-memory export writes it out.")
    memory = (person.memories.revealing if reveals else None) or person.memories.reading
    async with person.console.elsewhere(app, reveals=reveals) as elsewhere:
        yield {
            "app_name": app,
            "user_id": person.owner.name,
            "memory_service": MemoryService(memory),
            "session_service": elsewhere.sessions,
            "artifact_service": elsewhere.artifacts,
        }
