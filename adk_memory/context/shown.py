"""The blocks that earlier requests held. Later ones repeat them, so that their common start does not change."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from adk_memory._util.caching import Recent
from adk_memory.context.assembly import Context

_KEPT_CHARACTERS = 20_000_000


@dataclass(frozen=True)
class Blocks:
    """What one agent was shown in one conversation."""

    by_message: Mapping[str, Context] = field(default_factory=dict, repr=False)
    last_removal: float | None = None
    """Of the user's memory, before any of this was read from it. None if the memory cannot tell."""

    def __len__(self) -> int:
        return sum(len(block.text) for block in self.by_message.values())

    def still_good(
        self, messages: Collection[str], *, last_removal: float | None, pinned: Collection[str], room: int
    ) -> dict[str, Context]:
        """Those on these messages that hold nothing which may have been erased or unpinned since."""
        may_be_erased = last_removal is None or last_removal != self.last_removal

        def is_good(text: str, section: str) -> bool:
            return text in pinned if section == "pinned" else not (section == "memories" and may_be_erased)

        good = {
            message: block
            for message, block in self.by_message.items()
            if message in messages and all(is_good(*item) for item in block.shows.items())
        }
        # All go at once, so that the prefix changes seldom.
        return good if len(Blocks(good)) <= room else {}


shown_blocks: Recent[tuple[object, ...], Blocks] = Recent(_KEPT_CHARACTERS, lambda blocks: 1000 + len(blocks))
"""Each key starts with a namespace, so that an erasure can drop its blocks."""
