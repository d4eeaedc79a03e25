"""Filtering by author and custom metadata. Both are stored redacted, so no store can be asked for them."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from adk_memory.core.drafts import as_json, check_filter
from adk_memory.entries import MemorySearchFilter
from adk_memory.privacy.redaction import Redaction, Redactor


@dataclass(frozen=True)
class Labels:
    """The forms in which the wanted author and metadata may be stored. Any one of each will do."""

    authors: Sequence[str] = field(repr=False)
    customs: Sequence[Mapping[str, Any]] = field(repr=False)

    def are_on(self, author: str | None, custom: Mapping[str, Any]) -> bool:
        has_custom = any(wanted.items() <= custom.items() for wanted in self.customs)
        return has_custom and (not self.authors or author in self.authors)


async def split_filter(
    filter: MemorySearchFilter | None, redactor: Redactor, namespace: str
) -> tuple[MemorySearchFilter | None, Labels | None]:
    """The part that a store is given, and the part that stays in this process."""
    check_filter(filter)
    if filter is None or (filter.author is None and not filter.custom):
        return filter, None
    labels = Labels([] if filter.author is None else [filter.author], [as_json(filter.custom or {})])
    if redactor.key is not None:  # A plain tag would match everyone.
        labels = await asyncio.to_thread(_with_pseudonyms, labels, redactor.within(namespace))
    return replace(filter, author=None, custom=None), labels


def _with_pseudonyms(labels: Labels, redaction: Redaction) -> Labels:
    authors = [each.value for each in redaction.texts(labels.authors, ["author_name"] * len(labels.authors))]
    return Labels([*labels.authors, *authors], [*labels.customs, redaction.value(labels.customs[0]).value])
