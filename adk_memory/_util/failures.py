"""Other libraries' errors may quote a user's text or a credential, so none is passed on, chained or logged."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TypeVar

from adk_memory.errors import AdkMemoryError

logger = logging.getLogger(__name__)

Foreign = TypeVar("Foreign", bound=Exception)


@contextmanager
def translated(kind: type[Foreign], explain: Callable[[Foreign], AdkMemoryError]) -> Iterator[None]:
    """Raises what `explain` makes of a foreign error of that kind, with no trace of the error itself."""
    try:
        yield
    except AdkMemoryError as error:
        error.__context__ = None
        raise
    except kind as error:
        failure = explain(error)
        try:
            raise failure from None
        finally:
            failure.__context__ = None  # `from None` only hides it, and error trackers read it all the same.


def failing_as(ours: type[AdkMemoryError], message: str) -> AbstractContextManager[None]:
    """Turns any foreign error into ours. Its type goes where the message has `{}`."""
    return translated(Exception, lambda error: ours(message.replace("{}", type(error).__name__)))


def report_failure(action: str, error: BaseException) -> str:
    """Logs a failure that must not end the user's turn, and returns its cause."""
    cause = f"{type(error).__name__}: {error}" if isinstance(error, AdkMemoryError) else type(error).__name__
    logger.error("%s failed: %s", action, cause)
    return cause
