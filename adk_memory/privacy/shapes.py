"""Redacting a structure field by field. A field that its shape does not name is left out, so new ones cannot leak."""

import re
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from types import EllipsisType
from typing import Any, TypeAlias

_NAME_IN_CODE = re.compile(r"(app:)?[a-z_][A-Za-z_]*\d{0,2}")


class Rule(Enum):
    KEEP = "keep"
    REDACT = "redact"
    DROP = "drop"


KEEP, REDACT, DROP = Rule.KEEP, Rule.REDACT, Rule.DROP

Fields: TypeAlias = Mapping[str | EllipsisType, "Shape"]
"""A shape for each field. With `...: REDACT`, the fields that are not named are redacted instead of left out."""
Shape: TypeAlias = Rule | Fields | Callable[[Mapping[str, Any]], Fields]


def keep(*names: str) -> dict[str | EllipsisType, Shape]:
    return dict.fromkeys(names, KEEP)


def by_id(shape: Shape) -> Shape:
    """The shape of a mapping whose keys are ids and whose values all have one shape."""
    return lambda mapping: dict.fromkeys(mapping, shape)


def apply_shape(value: Any, shape: Shape, redact: Callable[[list[Any]], list[Any]]) -> Any:
    """A copy of JSON data in which all that the shape marks `REDACT` has been through one call of `redact`."""
    pending: list[Any] = []

    def plan(value: Any, shape: Shape) -> Callable[[list[Any]], Any]:
        if shape is KEEP:
            return lambda _: value
        if isinstance(shape, Rule) or not isinstance(value, dict | list):
            pending.append(value)
            index = len(pending) - 1
            return lambda redacted: redacted[index]
        if isinstance(value, list):
            items = [plan(item, shape) for item in value]
            return lambda redacted: [item(redacted) for item in items]
        fields = shape(value) if callable(shape) else shape
        named = {key: plan(item, fields[key]) for key, item in value.items() if fields.get(key, DROP) is not DROP}
        others = {key: item for key, item in value.items() if key not in fields and ... in fields}
        rest = plan(others, REDACT if others else KEEP)
        return lambda redacted: {**rest(redacted), **{key: item(redacted) for key, item in named.items()}}

    build = plan(value, shape)
    return build(redact(pending) if pending else [])


def redact_state_entries(
    entries: Sequence[tuple[str, Any]], redact: Callable[[list[Any]], list[Any]]
) -> list[tuple[str, Any]]:
    """Redacts keys and values of state. Programs look keys up, so one spelled like a variable stays as it is."""
    # Each value goes with its key, which may be all that marks it as an identifier.
    redacted = redact([{key: value} for key, value in entries]) if entries else []
    return [
        (key if _NAME_IN_CODE.fullmatch(key) else redacted_key, value)
        for (key, _), entry in zip(entries, redacted, strict=True)
        for redacted_key, value in entry.items()
    ]
