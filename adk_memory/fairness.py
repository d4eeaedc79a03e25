"""Long work gives way, between its slices, to searches and short saves."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

LONG_CHARACTERS = 4000
_LONGEST_PAUSE, _LEAST_RUN = 0.2, 0.02
"""So that long work still ends when short work never does."""

_is_long: ContextVar[bool] = ContextVar("is_long", default=False)
_changed = threading.Condition()
_urgent = 0
_last_pause = threading.local()


@contextmanager
def work_on(characters: int) -> Iterator[None]:
    """Marks what runs inside, and in the threads that get its context, as long or as urgent."""
    global _urgent
    is_long = characters > LONG_CHARACTERS or _is_long.get()
    token = _is_long.set(is_long)
    with _changed:
        _urgent += not is_long
    try:
        yield
    finally:
        _is_long.reset(token)
        with _changed:
            _urgent -= not is_long
            _changed.notify_all()


def is_long() -> bool:
    return _is_long.get()


def give_way() -> None:
    """Blocks long work for a moment while urgent work is under way. Only for worker threads."""
    if _urgent and _is_long.get() and time.monotonic() > getattr(_last_pause, "end", 0) + _LEAST_RUN:
        with _changed:
            is_free = _changed.wait_for(lambda: not _urgent, _LONGEST_PAUSE)
        _last_pause.end = 0 if is_free else time.monotonic()
