"""Which of two conflicting facts is current. A model says that they conflict; their dates decide the rest."""

from collections.abc import Iterable, Mapping


def successors(conflicts: Iterable[tuple[str, str]], dates: Mapping[str, float]) -> dict[str, str]:
    """For each fact that is history, the fact that made it so. On equal dates, the first of a pair wins."""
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
