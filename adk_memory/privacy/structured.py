"""Walking metadata, tool payloads and state, so that keys, strings and numbers are all redacted."""

import dataclasses
import re
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from types import EllipsisType
from typing import Any, TypeAlias

from adk_memory._util.json_data import DEEPEST, as_json, too_deep
from adk_memory.privacy.detect.fields import among, is_telling, key_words, kind_of_key

Rewrite = Callable[[Sequence[str], Sequence[str | None]], Sequence[str]]

# In {"type": "mrn", "value": "4471"}, the label is a neighbour of the value.
_NAMING_KEYS = ("name", "key", "type", "system", "label", "field")
# These describe an identifier without being part of it: {"address": {"use": "home", "country": "US"}}.
_PEOPLE_IN_FHIR = ("Patient/", "Practitioner/", "RelatedPerson/")
_HEADER_KEYS = {"columns", "cols", "column names", "header", "headers", "fields", "schema"}
_DESCRIBING_KEYS = {
    "type",
    "kind",
    "use",
    "system",
    "label",
    "status",
    "state",
    "country",
    "year",
    "count",
    "scheme",
    "coding",
    "url",
    "prefix",
}
_NAME_IN_CODE = re.compile(r"(app:)?[a-z_][A-Za-z_]*\d{0,2}")


def is_secret_key(key: str) -> bool:
    """Whether a key such as `password`, `apiKey` or `auth_token` names a credential."""
    return kind_of_key(key) == "SECRET"


def rewrite_value(value: Any, rewrite: Rewrite) -> Any:
    """`value` as JSON data, after one call of `rewrite(texts, labels)` for all its keys and values.

    A number stays a number unless it is rewritten.
    """
    leaves: list[_Leaf] = []
    outline = _outline(as_json(value), None, leaves, depth=0)
    if leaves:
        rewritten = rewrite([leaf.text for leaf in leaves], [leaf.label for leaf in leaves])
        for leaf, text in zip(leaves, rewritten, strict=True):
            if text != leaf.text:
                leaf.value = text
    return _filled(outline)


def labelled_leaves(data: Any) -> list[tuple[str, str | None]]:
    """Each key, string and number of JSON data with its label, in the order of writing."""
    leaves: list[_Leaf] = []
    _outline(data, None, leaves, depth=0)
    return [(leaf.text, leaf.label) for leaf in leaves]


@dataclasses.dataclass(eq=False)
class _Leaf:
    value: str | int | float
    text: str
    label: str | None


def _outline(value: Any, label: str | None, leaves: list[_Leaf], depth: int, columns: Sequence[str] = ()) -> Any:
    """The shape of `value`, with a leaf in place of each key, string and number."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str | int | float):
        leaves.append(_Leaf(value, _text(value), label))
        return leaves[-1]
    if depth > DEEPEST:
        raise too_deep()
    if isinstance(value, list):
        if len(columns) == len(value) and value != columns and not any(isinstance(item, list) for item in value):
            return [_outline(item, column, leaves, depth + 1) for column, item in zip(columns, value, strict=True)]
        columns = _header(value[:1]) or columns
        return [_outline(item, label, leaves, depth + 1, columns) for item in value]
    outline, columns = {}, _header([item for key, item in value.items() if key_words(key) in _HEADER_KEYS])
    for key, item in value.items():
        name = _outline(key, None, leaves, depth + 1)
        outline[name] = _outline(item, _label(key, label, value), leaves, depth + 1, columns)
    return outline


def _header(rows: Sequence[Any]) -> list[str]:
    """The first that names a table's columns, as a list of names or of {"name": ...}."""
    for row in (row for row in rows if isinstance(row, list)):
        names: list[Any] = [cell.get("name") if isinstance(cell, dict) else cell for cell in row]
        if all(isinstance(name, str) and not re.search(r"\d{3}", name) for name in names) and any(
            map(is_telling, names)
        ):
            return names
    return []


def _filled(outline: Any) -> Any:
    if isinstance(outline, _Leaf):
        return outline.value
    if isinstance(outline, list):
        return [_filled(item) for item in outline]
    if not isinstance(outline, dict):
        return outline
    filled = {}
    repeats: dict[Any, int] = {}
    for leaf, item in outline.items():
        key = first_choice = _filled(leaf)
        while key in filled:
            repeats[first_choice] = repeats.get(first_choice, 1) + 1
            key = f"{first_choice} ({repeats[first_choice]})"
        filled[key] = _filled(item)
    return filled


def _label(key: str, outer: str | None, siblings: Mapping[Any, Any]) -> str:
    """The key itself, unless the keys around it say more, as in {"patient": {"name": ...}}."""
    if key == "value":
        for name in map(siblings.get, _NAMING_KEYS):
            if isinstance(name, str) and kind_of_key(name):
                return name
    if key == "code" and "system" in siblings:  # FHIR's coding.
        return "snomed"
    if key in ("display", "reference") and str(siblings.get("reference")).startswith(_PEOPLE_IN_FHIR):
        return "full name" if key == "display" else "identifier"
    if key == "id" and siblings.get("resourceType") == "Patient":
        return "patient id"
    if key == "year" and outer:  # A year of birth may imply a great age.
        return f"{outer}.{key}"
    key = among(key, siblings)
    if outer is None or kind_of_key(key):
        return key
    if kind_of_key(f"{outer}.{key}"):
        return f"{outer}.{key}"
    return outer if kind_of_key(outer) and key_words(key) not in _DESCRIBING_KEYS else key


def _text(value: str | int | float) -> str:
    # JSON that has passed through protobuf has only floats.
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)


class Treatment(Enum):
    KEEP = "keep"
    REDACT = "redact"
    DROP = "drop"


KEEP, REDACT, DROP = Treatment.KEEP, Treatment.REDACT, Treatment.DROP

Fields: TypeAlias = Mapping[str | EllipsisType, "Shape"]
"""A shape for each field. With `...: REDACT`, the fields that are not named are redacted instead of left out."""
Shape: TypeAlias = Treatment | Fields | Callable[[Mapping[str, Any]], Fields]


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
        if isinstance(shape, Treatment) or not isinstance(value, dict | list):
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
