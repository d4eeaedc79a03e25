"""Numbers of one shape that are listed together are of one kind: "it was 4410 or 4401"."""

import re
from collections.abc import Iterator

_JOINT = re.compile(r",? (?:or|and|o|y) |, ?")
_NUMBER = re.compile(r"\d+(?:-\d+)*(?![\w-]|[.,:/]\d)")
_ITEM_BEFORE = re.compile(rf"(?<![\w-])(\d+(?:-\d+)*)(?:{_JOINT.pattern})\Z")
_LONGEST_ITEM, _MOST_ITEMS = 40, 20


def start_of_list(text: str, start: int, end: int) -> int:
    """Where the first of the numbers that this one is listed with starts."""
    shape = _shape(text[start:end])
    for _ in range(_MOST_ITEMS):
        item = _ITEM_BEFORE.search(text, max(0, start - _LONGEST_ITEM), start)
        if item is None or _shape(item[1]) != shape:
            break
        start = item.start()
    return start


def listed_after(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The numbers that follow one which ends the span."""
    shape = _shape(text[start:end].rpartition(" ")[2])
    for _ in range(_MOST_ITEMS):
        item = (joint := _JOINT.match(text, end)) and _NUMBER.match(text, joint.end())
        if not item or _shape(item[0]) != shape:
            return
        yield item.span()
        end = item.end()


def _shape(number: str) -> str:
    return re.sub(r"\d", "0", number)
