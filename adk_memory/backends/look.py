"""One step of a turn reads a user's notes many times over, and on a server each read would be a round trip."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from adk_memory.backends.notes import NoteKey

_USER_WIDE = ("anything", "namespace", "pins", "mends")


@dataclass
class Look:
    """Within one, a back end may answer from what it has read, until it writes. Its first read takes all it can."""

    namespace: str
    keys: Collection[NoteKey]
    ids: Collection[str]
    is_open: bool = True
    read: dict[object, Any] = field(default_factory=dict, repr=False)
    """By whoever read it."""


_current: ContextVar[Look | None] = ContextVar("look", default=None)


@contextmanager
def one_look(namespace: str, keys: Collection[NoteKey] = (), ids: Collection[str] = ()) -> Iterator[None]:
    """Begins a fresh look, in which those notes and entries are likely to be asked for."""
    token = _current.set(look := Look(namespace, [*((what, namespace) for what in _USER_WIDE), *keys], ids))
    try:
        yield
    finally:
        look.is_open, look.read = False, {}  # A task that was started in it still holds it.
        _current.reset(token)


def current_look() -> Look | None:
    return look if (look := _current.get()) and look.is_open else None


def look_again() -> None:
    """After each write, even one that failed."""
    if look := current_look():
        look.read = {}
