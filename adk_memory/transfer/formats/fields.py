"""JSON objects, read by keys in any spelling: `userId`, `user_id` and `USER ID` are one."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ValidationError, ValidationInfo, model_validator

from adk_memory._util.failures import translated
from adk_memory._util.validation import first_problem
from adk_memory.errors import InvalidInputError
from adk_memory.longterm.drafts import is_key
from adk_memory.transfer.formats.dates import DateReader
from adk_memory.transfer.formats.text import TextFile

T = TypeVar("T")
Model = TypeVar("Model", bound=BaseModel)

_GAP = re.compile(r"[\s\ufeff\x1a\x1e]*")  # Files that were joined may each have brought a BOM.
_LAST_SECOND = 10**10
_TYPE_NAMES: dict[type, str] = {str: "a string", list: "a list"}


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
        self._value = value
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

    def id(self, *names: str) -> str | None:
        with translated(ValueError, lambda error: self.error(f"{names[0]} {error}")):
            return _id(self.raw(*names))

    def need_id(self, *names: str) -> str:
        if (id := self.id(*names)) is None:
            raise self.error(f"{names[0]} is missing")
        return id

    def parse(self, model: type[Model], dates: DateReader) -> Model:
        def explain(error: ValidationError) -> InvalidInputError:
            path, problem = first_problem(error)
            return self.error(f"{'.'.join(map(str, path))} {problem}".strip())

        with translated(ValidationError, explain):
            return model.model_validate(self._value, context=dates)

    def children(self, name: str, noun: str) -> list["Fields"]:
        return [Fields(each, f"{self.place}, {noun} {n}") for n, each in enumerate(self.get(list, name) or [], 1)]

    def error(self, problem: str) -> InvalidInputError:
        return InvalidInputError(f"{self.place}: {problem}." if self.place else problem)


class FileModel(BaseModel):
    """Reads its keys in any spelling, and takes null for absent."""

    @model_validator(mode="before")
    @classmethod
    def _by_any_spelling(cls, value: object) -> object:
        if not isinstance(value, Mapping):
            return value
        fields = Fields(value, "")
        return {name: each for name in cls.model_fields if (each := fields.raw(name)) is not None}


def _id(value: object) -> str | None:
    """A number counts as its digits, and an empty string as no id."""
    if type(value) is int or (type(value) is float and value.is_integer() and abs(value) < 2**53):
        value = str(int(value))
    if value is None or (isinstance(value, str) and not value.strip()):
        return None
    if isinstance(value, str) and is_key(value, "session_id"):
        return value
    raise ValueError("must be a whole number, or a string of at most 1,024 characters")


def _seconds(value: object, info: ValidationInfo) -> float | None:
    if isinstance(value, int | float) and 0 <= value < _LAST_SECOND:
        return value
    date = (info.context or DateReader()).parse(value)
    return date.timestamp() if date else None


Seconds = Annotated[float, BeforeValidator(_seconds)]
Id = Annotated[str, BeforeValidator(_id)]
OptionalId = Annotated[str | None, BeforeValidator(_id)]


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
