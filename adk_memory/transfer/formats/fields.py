"""JSON objects, read by keys in any spelling: `userId`, `user_id` and `USER ID` are one."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, TypeVar

from adk_memory.core.drafts import check_key
from adk_memory.errors import InvalidInputError
from adk_memory.transfer.formats.text import TextFile

T = TypeVar("T")

_GAP = re.compile(r"[\s\ufeff\x1a\x1e]*")  # Files that were joined may each have brought a BOM.
_TYPE_NAMES = {str: "a string", list: "a list", dict: "an object", bool: "true or false"}


class _Object(dict[str, Any]):
    """Remembers all that it was given, where a dict would let the last of two equal keys win in silence."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs


_decoder = json.JSONDecoder(object_pairs_hook=_Object, strict=False)


class Fields:
    """`place` says where the object stands, as in "chat.jsonl, line 7"."""

    def __init__(self, value: object, place: str) -> None:
        self.place = place
        if not isinstance(value, Mapping):
            raise self.error("expected a JSON object")
        self._values: dict[str, list[Any]] = {}
        for key, each in value.pairs if isinstance(value, _Object) else value.items():
            self._values.setdefault(_folded(key), []).extend([] if each is None else [each])

    def has(self, *names: str) -> bool:
        """Whether one of the keys is there, if only with null."""
        return any(_folded(name) in self._values for name in names)

    def raw(self, *names: str) -> Any:
        """The value under the first of the names that has one."""
        for name in names:
            if values := self._values.get(_folded(name)):
                if any(value != values[0] for value in values[1:]):
                    raise self.error(f"{name} is given twice")
                return values[0]
        return None

    def get(self, kind: type[T], *names: str) -> T | None:
        value = self.raw(*names)
        if value is None or isinstance(value, kind):
            return value
        raise self.error(f"{names[0]} must be {_TYPE_NAMES[kind]}")

    def need(self, kind: type[T], *names: str) -> T:
        if (value := self.get(kind, *names)) is None:
            raise self.error(f"{names[0]} is missing")
        return value

    def number(self, name: str) -> int:
        if not (digits := re.fullmatch(r"([0-9]{1,15})(\.0*)?", str(self.raw(name)).strip())):
            raise self.error(f"{name} must be a whole number")
        return int(digits[1])

    def id(self, *names: str) -> str | None:
        """A number counts as its digits, and an empty string as no id."""
        value = self.raw(*names)
        if type(value) is int or (type(value) is float and value.is_integer() and abs(value) < 2**53):
            value = str(int(value))
        if value is None or (isinstance(value, str) and not value.strip()):
            return None
        try:
            return check_key("session_id", value)
        except InvalidInputError:
            raise self.error(f"{names[0]} must be a whole number, or a string of at most 1,024 characters") from None

    def need_id(self, *names: str) -> str:
        if (id := self.id(*names)) is None:
            raise self.error(f"{names[0]} is missing")
        return id

    def child(self, name: str) -> "Fields":
        return Fields(self.get(dict, name) or {}, self.place)

    def children(self, name: str, noun: str) -> list["Fields"]:
        return [Fields(each, f"{self.place}, {noun} {n}") for n, each in enumerate(self.get(list, name) or [], 1)]

    def error(self, problem: str) -> InvalidInputError:
        return InvalidInputError(f"{self.place}: {problem}.")


def read_objects(file: TextFile) -> Iterator[Fields]:
    """The objects of JSON Lines, of an indented document, or of a list."""
    lines = file.lines()
    is_first = True
    for number, line in lines:
        if _GAP.fullmatch(line):
            continue
        if is_first and line.strip("\ufeff \t\n")[-1] in "{[,":  # Indented, so it cannot be read line by line.
            line += "".join(rest for _, rest in lines)
        yield from _objects(line.rstrip(), file, number)
        is_first = False


def _objects(text: str, file: TextFile, line: int) -> Iterator[Fields]:
    at = 0
    while (start := _skip_gap(text, at)) < len(text):
        line += text.count("\n", at, start)
        try:
            value, at = _decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            where = line + text.count("\n", start, error.pos)
            cause = f"{error.msg.removesuffix(' at').lower()} at column {error.colno}"
        except (RecursionError, ValueError):
            where, cause = line, "it is nested too deeply, or has too long a number"
        else:
            place = f"{file.label}, line {line}"
            if isinstance(value, list):
                yield from (Fields(each, f"{place}, item {number}") for number, each in enumerate(value, 1))
            else:
                yield Fields(value, place)
            line += text.count("\n", start, at)
            continue
        raise file.error(where, f"it is not valid JSON ({cause})")  # Out here the text is not attached.


def _skip_gap(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


@lru_cache(maxsize=1024)
def _folded(key: str) -> str:
    return re.sub(r"[\s_-]", "", key).lower()
