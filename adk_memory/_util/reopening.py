"""Deployment tools copy and pickle an app. Its connections, locks and threads can do neither."""

from collections.abc import Callable
from functools import partial
from typing import Any, Self


class Reopenable:
    """A handle on something outside the app: a copy is the same handle, and a pickle is the call that opened it."""

    _reopen: Callable[[], Any]

    def __new__(cls, *args: Any, **options: Any) -> Self:
        opened = super().__new__(cls)
        opened._reopen = partial(cls, *args, **options)
        return opened

    def __deepcopy__(self, _: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Callable[[], Any], tuple[()]]:
        return self._reopen, ()


def opened_by(handle: Reopenable, call: Callable[[], Any]) -> None:
    """For a factory that reads settings, which the process that unpickles the handle should read for itself."""
    handle._reopen = call
