"""Memories that were put into the profile, or taken out of it, by hand. They are noted as tombstones are."""

import time
from collections.abc import Mapping

from adk_memory.backends.notes import Note, NoteKey
from adk_memory.backends.vector.index import Index
from adk_memory.entries import require_id
from adk_memory.errors import InvalidInputError
from adk_memory.longterm.drafts import check_key
from adk_memory.longterm.erasure import find_named
from adk_memory.longterm.keeper import Keeper

_IN, _OUT = "1", "0"


async def set_pin(keeper: Keeper, namespace: str, id: str, *, is_pinned: bool) -> None:
    keeper.require("profile")
    found = await find_named(keeper, check_key("namespace", namespace), require_id("The memory's id", id))
    if not found:
        raise InvalidInputError("This user has no memory with that id.")
    pin = Note(time.time(), _IN if is_pinned else _OUT)
    await keeper.notes.write(namespace, {("pin", namespace, each.id): pin for each in found})
    await keeper.notes.write(namespace, {("pins", namespace): Note(time.time())})


async def read_pins(keeper: Keeper, namespace: str, index: Index) -> Mapping[str, bool]:
    """Whether each memory that has a pin is in or out, by its id."""
    if not (changed := await keeper.notes.read(namespace, [("pins", namespace)])):
        return {}
    version, known = changed["pins", namespace].at, keeper.pins.get(namespace)
    if known is None or known[0] != version:
        targets: list[NoteKey] = [("pin", namespace, record.id) for record in index.records]
        pins = {
            str(target[2]): each.value == _IN for target, each in (await keeper.notes.read(namespace, targets)).items()
        }
        known = keeper.pins.put(namespace, (version, pins))
    return known[1]
