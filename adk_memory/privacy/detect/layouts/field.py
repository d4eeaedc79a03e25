"""A value, its label, and where it stands."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from adk_memory.privacy.findings import Finding


@dataclass(frozen=True)
class Field:
    label: str
    value: str
    start: int
    offsets: Sequence[int] = ()
    """If the value was spelled with escapes: where each character begins, counted from `start`, and the end."""

    def locate(self, finding: Finding) -> Finding:
        """A finding in the value, with offsets into the whole text."""
        start, end = (self.offsets[at] if self.offsets else at for at in (finding.start, finding.end))
        return replace(finding, start=self.start + start, end=self.start + end)


Stretch = tuple[int, int, list[Field]]
"""A part of a text, and all its fields."""
