"""One page of a long list."""

from collections.abc import Sequence
from typing import Generic, TypeVar

T = TypeVar("T")

PAGE_SIZE = 50


class Page(Generic[T]):
    """A number past the end gives the last page, as a list may have shrunk since it was bookmarked."""

    def __init__(self, items: Sequence[T], number: int) -> None:
        self.total = len(items)
        self.last = max(1, -(-self.total // PAGE_SIZE))
        self.number = min(max(number, 1), self.last)
        self.start = (self.number - 1) * PAGE_SIZE
        self.items = items[self.start : self.start + PAGE_SIZE]
