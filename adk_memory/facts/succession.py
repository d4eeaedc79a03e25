"""Which of two conflicting facts is current. A model says that they conflict; their dates decide the rest."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from adk_memory.entries import MemoryEntry
from adk_memory.longterm.drafts import Draft
from adk_memory.privacy.placeholders import fold

Conflict = tuple[str, str]
"""The ids of a new fact and of the one that it claims to supersede."""


def settle(drafts: Sequence[Draft], known: Sequence[MemoryEntry], conflicts: Sequence[Conflict]) -> list[Draft]:
    """The drafts with what they supersede and what supersedes them, less those that merely repeat a fact."""
    facts: list[MemoryEntry | Draft] = [*known, *drafts]
    first_to_say = {_wording(fact.content): fact.id for fact in reversed(facts)}
    twins = {draft.id: twin for draft in drafts if (twin := first_to_say[_wording(draft.content)]) != draft.id}
    conflicts = [(id, rival) for id, rival in conflicts if twins.get(id) != rival]
    disputed = {id for conflict in conflicts for id in conflict}
    # A dose may go back to what it was. Then the repeat is news, and takes the place of its twin.
    news = {id: twin for id, twin in twins.items() if {id, twin} & disputed}
    successor = successors([*conflicts, *news.items()], {fact.id: fact.created_at.timestamp() for fact in facts})
    return [
        replace(
            draft,
            supersedes=[fact.id for fact in known if successor.get(fact.id) == draft.id],
            superseded_by=successor.get(draft.id),
        )
        for draft in drafts
        if draft.id in news or draft.id not in twins
    ]


def successors(conflicts: Iterable[Conflict], dates: Mapping[str, float]) -> dict[str, str]:
    """For each fact that is history, the fact that made it so. On equal dates, the claim holds."""
    successor: dict[str, str] = {}
    for claimant, rival in conflicts:
        newer, older = (claimant, rival) if dates[claimant] >= dates[rival] else (rival, claimant)
        if not _leads_to(newer, older, successor):  # A circle would leave no fact current.
            successor.setdefault(older, newer)
    return successor


def _leads_to(start: str, end: str, successor: Mapping[str, str]) -> bool:
    while start != end and start in successor:
        start = successor[start]
    return start == end


def _wording(text: str) -> str:
    return " ".join(fold(text).split()).removesuffix(".")
