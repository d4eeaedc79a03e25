"""Any value as JSON data, whatever a tool has returned."""

import base64
import dataclasses
from collections.abc import Mapping, Sequence, Set
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from adk_memory.errors import InvalidInputError

BINARY, LEFT_OUT = "[BINARY]", "(left out: JSON cannot hold it)"
DEEPEST = 150
"""pydantic reads 200 levels, and ADK adds some of its own."""
_ROOM_AROUND = 10  # For the event or the message that a lenient copy is put in.
_LONGEST_NUMBER_BITS = 10_000


def as_json(value: Any, *, binary: bool = False, lenient: bool = False) -> Any:
    """Bytes become base64 if `binary`, and a tag if not. A model's signature always stays.

    What is too deep, contains itself or has too many digits is refused, or if `lenient` replaced by a note.
    """

    def walk(value: Any, binary: bool, path: tuple[int, ...]) -> Any:
        is_huge = isinstance(value, int) and value.bit_length() > _LONGEST_NUMBER_BITS
        if is_huge or id(value) in path or len(path) > DEEPEST - _ROOM_AROUND * lenient:
            if lenient:
                return LEFT_OUT
            raise InvalidInputError("A number has too many digits to be written as JSON.") if is_huge else too_deep()
        if value is None or type(value) in (str, int, float, bool):
            return value
        if isinstance(value, bytes | bytearray | memoryview):
            return base64.urlsafe_b64encode(value).decode() if binary else BINARY
        path += (id(value),)
        if isinstance(value, BaseModel):
            return walk(value.model_dump(exclude_none=True, warnings=False), binary, path)
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            return walk({field.name: getattr(value, field.name) for field in dataclasses.fields(value)}, binary, path)
        if isinstance(value, Mapping):
            return {str(key): walk(item, binary or key == "thought_signature", path) for key, item in value.items()}
        if isinstance(value, Sequence | Set) and not isinstance(value, str):
            return [walk(item, binary, path) for item in (sorted(value, key=str) if isinstance(value, Set) else value)]
        if hasattr(value, "tolist"):
            return walk(value.tolist(), binary, path)
        return to_jsonable_python(value, serialize_unknown=True)

    return walk(value, binary, ())


def too_deep() -> InvalidInputError:
    return InvalidInputError(f"A value is nested more than {DEEPEST} levels deep, or contains itself.")
