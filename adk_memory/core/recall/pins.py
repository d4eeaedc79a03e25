"""Memories that were put into the profile, or taken out of it, by hand. They are noted as tombstones are."""

import time
from collections.abc import Mapping

from adk_memory.core.back_end import BackEnd, Tombstone
from adk_memory.core.drafts import check_key
from adk_memory.core.erasure import find_named
from adk_memory.core.search.index import Index
from adk_memory.core.stored import Target
from adk_memory.entries import require_id
from adk_memory.errors import InvalidInputError

_IN, _OUT = "1", "0"


async def set_pin(back_end: BackEnd, namespace: str, id: str, *, is_pinned: bool) -> None:
    back_end.require("profile")
    found = await find_named(back_end, check_key("namespace", namespace), require_id("The memory's id", id))
    if not found:
        raise InvalidInputError("This user has no memory with that id.")
    pin = Tombstone(time.time(), _IN if is_pinned else _OUT)
    await back_end.put_tombstones(namespace, {("pin", namespace, each.id): pin for each in found})
    await back_end.put_tombstones(namespace, {("pins", namespace): Tombstone(time.time())})


async def read_pins(back_end: BackEnd, namespace: str, index: Index) -> Mapping[str, bool]:
    """Whether each memory that has a pin is in or out, by its id."""
    if not (changed := await back_end.tombstones(namespace, [("pins", namespace)])):
        return {}
    version, known = changed["pins", namespace].at, back_end.pins.get(namespace)
    if known is None or known[0] != version:
        targets: list[Target] = [("pin", namespace, record.id) for record in index.records]
        pins = {
            str(target[2]): each.checksum == _IN
            for target, each in (await back_end.tombstones(namespace, targets)).items()
        }
        known = back_end.pins.put(namespace, (version, pins))
    return known[1]
