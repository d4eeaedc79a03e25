"""Cutting a list into batches."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")


def batches(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def batches_within(items: Sequence[T], size: int, budget: int, cost: Callable[[T], int]) -> Iterator[Sequence[T]]:
    """An item that is over the budget by itself goes alone."""
    start = spent = 0
    for end, each in enumerate(map(cost, items)):
        if end > start and (end - start == size or spent + each > budget):
            yield items[start:end]
            start, spent = end, 0
        spent += each
    if items:
        yield items[start:]
