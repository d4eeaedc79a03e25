"""Making a change, and writing its receipt from what the store holds afterwards."""

from collections.abc import Awaitable, Iterable, Mapping, Sequence
from http import HTTPStatus
from typing import Any

from fastapi import Response

from adk_memory.console.forms import Refusal, current_form
from adk_memory.console.person import Person
from adk_memory.console.receipts import ChangeReceipt
from adk_memory.console.rendering import see
from adk_memory.context.text import counted
from adk_memory.errors import AdkMemoryError

_SESSIONS_STAY = "ADK's session service keeps its own copy of a conversation, and this does not change that."
_WITHDRAWN = "An earlier export still had these words, so it can no longer be downloaded. Export again if you need one."
_UNRECORDED = "The audit log could not be written, so it lacks some or all of this. Keep this receipt."


def require_as_previewed(digest: str) -> None:
    if current_form.get().typed("previewed") != digest:
        changed = "What is held has changed since the preview. Read this new one before you confirm."
        raise Refusal(HTTPStatus.CONFLICT, "Nothing was changed", changed)


async def erasing(
    person: Person,
    work: Awaitable[object],
    title: str,
    going: Iterable[str],
    lines: Mapping[str, str],
    rewritten: Sequence[str] = (),
) -> Response:
    """The work is meant to erase those that are `going`. If it fails half way, that has a receipt too."""
    notes, failure = [*filter(None, [person.keeper.leaves_behind]), _SESSIONS_STAY], None
    try:
        await work
    except AdkMemoryError as error:
        failure = error
    finally:
        notes += withdraw_exports(person)
    erased = [id for id in await gone(person) if id not in rewritten]
    if failure and not erased:
        raise failure
    lines = {**({"Cut short": str(failure)} if failure else lines), "Erased": counted(len(erased), "memory")}
    if left := {*going} - {*erased}:
        lines["Still listed by the store"] = counted(len(left), "memory")
    outcome = "Incomplete" if left or failure else "Done" if erased or rewritten else "Nothing found"
    return see(receipt(person, title, lines, ids=[*rewritten, *erased], notes=notes, outcome=outcome).url)


async def gone(person: Person) -> list[str]:
    """What was held when this request began, and by a new look at the store no longer is."""
    held = {head.id for head in (await Person.of(person.console, person.memories, person.namespace)).held.heads}
    return [head.id for head in person.held.heads if head.id not in held]


def withdraw_exports(person: Person) -> list[str]:
    """Gives the note for the receipt."""
    return [_WITHDRAWN] * person.console.receipts.drop_exports(person.namespace)


def receipt(
    person: Person, title: str, lines: Mapping[str, str], notes: Sequence[str] = (), **more: Any
) -> ChangeReceipt:
    console = person.console
    if console.trail.failed_at >= current_form.get().at:
        notes, more = [_UNRECORDED, *notes], more | {"outcome": "Incomplete"}
    done = ChangeReceipt(
        title=title,
        namespace=person.namespace,
        actor=console.actor,
        store=console.store,
        lines=lines,
        notes=notes,
        **more,
    )
    console.receipts.by_number[done.number] = done
    return done
