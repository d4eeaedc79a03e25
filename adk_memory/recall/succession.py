"""How facts bear on each other. A link is found once, at the save; what holds follows from the links left."""

import base64
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from adk_memory.backends.base import StoredEntry
from adk_memory.backends.keywords import suffixes, telling_stems, without_placeholders
from adk_memory.backends.vector.index import Index
from adk_memory.entries import MemoryEntry, is_by_a_guest
from adk_memory.recall import reader
from adk_memory.recall.reader import VITAL, Clause

_LOOKED_AT, _CONSIDERED, _COMPARED, _NEAR_ENOUGH = 400, 40, 5, 0.35
_FORERUNNERS = 10
_DOUBTFUL, _PLAUSIBLE, _LIKELY, _PLAIN = 0.25, 0.35, 0.5, 0.8
_OUTRIGHT = 2.0
"""More than any chance: only a person can say so."""
_CLEAR_LEAD = 0.1
_KNOWN_ALREADY = 30
"""How much likelier "she" is someone whom the user has spoken of."""
_NAMED = 0.9
"""The chance above which a relation was said, and not guessed."""
_SHORT, _BARE_WORDS = 25, 6
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")


@dataclass(eq=False)
class Statement:
    """A clause in its turn, and once `settle` has run, its place among the others."""

    stored: StoredEntry
    clause: Clause
    subject: str = ""
    named_by: "Statement | None" = None
    """The earlier one that names the thing, if this only says "they halved it"."""
    first: "Statement | None" = None
    """What it merely repeats."""
    replaces: list["Statement"] = field(default_factory=list)
    replaced_by: "Statement | None" = None
    doubts: list["Statement"] = field(default_factory=list)
    """Those that it may have ended."""
    doubted_by: "Statement | None" = None
    """The latest that may have ended it."""
    ended_by_hand: datetime | None = None
    holds_since: datetime | None = None
    """When someone said by hand that it still holds."""
    is_mended: bool = False
    """Someone has said whom it is about."""

    def __post_init__(self) -> None:
        self.id = f"{self.stored.id}:{self.clause.key}"
        self.at = self.stored.entry.created_at
        self.order = self.at, self.stored.turn.position if self.stored.turn else 0, self.clause.span[0]
        self.category = self.clause.category
        about = self.stored.entry.metadata
        self.speaker = about.author if is_by_a_guest(about) else None
        self.subject = self.clause.about

    @cached_property
    def text(self) -> str:
        return self.stored.entry.content[slice(*self.clause.span)]

    @cached_property
    def direction(self) -> NDArray[np.float32]:
        """Near to those of facts on the same thing."""
        return _directions([self]).ravel()

    @property
    def name(self) -> str:
        named = self.named_by or self
        return named.stored.entry.content[slice(*named.clause.name)] if named.clause.name else ""

    @property
    def side(self) -> tuple[str | None, bool]:
        """Only facts of one side can bear on each other."""
        return self.speaker, self.subject == "user"

    @property
    def last_word(self) -> "Statement":
        last = self
        while last.replaced_by and last.replaced_by.order > last.order:
            last = last.replaced_by
        return last

    def ended_at(self, now: datetime) -> datetime | None:
        """A course gets a day's grace, as it may have begun the morning after."""
        if not (self.clause.days or self.replaced_by or self.ended_by_hand):
            return None
        runs_out = self.at + timedelta(days=self.clause.days + 1) if self.clause.days else None
        times = [
            self.replaced_by and self.replaced_by.at,
            self.ended_by_hand,
            runs_out if runs_out and runs_out < now else None,
        ]
        ends = (each for each in times if isinstance(each, datetime))
        return min((each for each in ends if not (self.holds_since and each < self.holds_since)), default=None)


def statements_in(entries: Iterable[StoredEntry]) -> list[Statement]:
    return sorted((Statement(each, Clause.of(own)) for each in entries for own in each.facts or ()), key=_order)


def settle(statements: Sequence[Statement], new: Sequence[Statement] | None = None) -> Sequence[Statement]:
    """Follows the links of them all, or of the `new` ones among them, oldest first. In doubt both facts stay."""
    by_id = {each.id: each for each in statements}
    links = defaultdict[Statement, dict[Statement, float | None]](dict)
    for one in (new := statements if new is None else new):
        for id, chance in {**dict.fromkeys(one.clause.repeats), **one.clause.replaces}.items():
            other = by_id.get(id)
            if other and (one.subject == other.subject or not (one.is_mended or other.is_mended)):
                earlier, later = sorted((one, other), key=_order)
                links[later][earlier] = chance
    superseded = [each for each in new if each.stored.entry.superseded_by]
    by_entry = {each.stored.id: each for each in statements} if superseded else {}
    for one in superseded:
        # What an extractor said is one more link. A fact that was corrected replaces the clause that it came from.
        successor = by_entry.get(str(one.stored.entry.superseded_by))
        if successor and (not one.stored.turn or one.id in successor.clause.repeats):
            links[one].pop(successor, None)
            links[successor][one] = _OUTRIGHT if one.stored.turn else 1.0
    for later in sorted(links, key=_order):
        for earlier, chance in links[later].items():
            if chance is None and not earlier.ended_at(later.at) and not later.clause.is_end:
                later.first = earlier.first or earlier
            elif chance is not None and _is_enough(chance, earlier, later):
                later.replaces.append(earlier)
                earlier.replaced_by = earlier.replaced_by or later
            else:
                later.doubts.append(earlier)
                earlier.doubted_by = later if chance is not None else earlier.doubted_by
        if source := later.first or next(iter(later.replaces), None):
            later.subject = source.subject
            is_sure = (links[later].get(source) or 1) >= _PLAIN  # A dose under the wrong name is worse than under none.
            later.named_by = source.named_by or source if is_sure and not later.clause.name else None
            later.category = later.category if later.clause.name else source.category
    for each in statements:  # A fact goes with its repeats.
        if each.first and each.replaced_by:
            each.first.replaced_by = each.first.replaced_by or each.replaced_by
    for each in statements:
        if each.first and each.first.replaced_by and each.first.replaced_by.order > each.order:
            each.replaced_by = each.replaced_by or each.first.replaced_by
    return statements


def with_facts(
    entries: Sequence[tuple[StoredEntry, MemoryEntry | None]], others: Iterable[StoredEntry]
) -> list[StoredEntry]:
    """Reads each entry after its turn before, and links its facts to those of the others. Blocks on the model."""
    ids, known, done = {each.id for each, _ in entries}, None, list[StoredEntry]()
    others = [each for each in others if each.facts and each.id not in ids]
    subjects = {_place(each): each.facts[-1]["about"] for each in others if each.facts and each.turn}
    directions = _directions(())
    for stored, before in sorted(entries, key=lambda each: (each[0].entry.created_at, each[0].turn or ())):
        lead, is_a_fact = before.content if before else "", bool(stored.entry.metadata.sources)
        new: list[Statement] = []
        told = reader.with_subject(lead, subjects.get(_place(stored, -1)) or subjects.get(_place(stored, -2)))
        for clause, chances in reader.read(stored.entry.content, told, is_a_fact=is_a_fact):
            if known is None:  # Most turns state nothing.
                directions = _directions(known := list(settle(statements_in(others))))
            one = Statement(stored, clause)
            is_bare = before and "?" in lead and len(one.text.split()) <= _BARE_WORDS and clause.span[0] < _SHORT
            asked = before.id if before and is_bare and not _stands_alone(one) else None
            one = Statement(stored, replace(clause, about=_subject(one, chances, [*known, *new]), asked=asked))
            near = [known[at] for at in np.argsort(directions @ one.direction)[-_LOOKED_AT:].tolist()]
            named = [each for each in new if each.name and each.category == one.category]
            if named and one.category in VITAL and not clause.name:  # "Mine is the 5" is about what was just named.
                near = [each for each in near if _share_a_name(each, named[-1])]
            new.append(Statement(stored, _linked(one, chances, lead, near)))
        done.append(replace(stored, facts=[each.clause.as_json() for each in new]))
        if new and known is not None:
            known, directions = list(settle([*known, *new], new)), np.concatenate([directions, _directions(new)])
            subjects |= {_place(stored): new[-1].subject} if stored.turn else {}
    return done


def _directions(statements: Sequence[Statement]) -> NDArray[np.float32]:
    packed = np.frombuffer(b"".join(base64.b64decode(each.clause.vector) for each in statements), np.int8)
    return np.divide(packed.reshape(-1, len(reader.HEADS["vector"])), 127, dtype=np.float32)


def _place(stored: StoredEntry, step: int = 0) -> object:
    return stored.turn and (stored.entry.metadata.session_id, stored.turn.position + step)


def _subject(new: Statement, chances: Mapping[str, float], known: Sequence[Statement]) -> str:
    """A name or a "she" is someone who was spoken of before."""
    if chances["user"] >= _LIKELY:
        return "user"
    spoken_of = [each for each in known if each.subject != "user" and each.speaker == new.speaker]
    names, subjects = set(suffixes(new.text)), {each.subject for each in spoken_of}
    namesake = next((each for each in spoken_of if re.search(rf"PERSON_(?:{'|'.join(names)})\]", each.text)), None)
    weights = {
        who: chance * (_KNOWN_ALREADY if who in subjects else 1) for who, chance in chances.items() if who != "user"
    }
    if chances[said := max(weights, key=chances.__getitem__)] >= _NAMED * (1 - chances["user"]):
        return said
    best = max(weights, key=weights.__getitem__)
    if namesake:
        return namesake.subject
    return best if best in subjects and weights[best] >= _LIKELY * sum(weights.values()) else "someone else"


def _linked(new: Statement, chances: Mapping[str, float], lead: str, known: Sequence[Statement]) -> Clause:
    """With its links to the nearest facts that held when it was said, or were said later."""
    held = [
        each
        for each in known
        if each.side == new.side and not (each.clause.is_end and each.order < new.order)
        if not (each.replaced_by and each.replaced_by.order < new.order)
        if each.subject == new.subject or "someone else" in (each.subject, new.subject) or chances[each.subject] > 0.05
    ]
    if not held:
        return new.clause
    nearness = _directions(held) @ new.direction
    nearness += [0.3 * (each.category == new.category) for each in held]
    for at in np.argsort(-nearness)[:_CONSIDERED]:
        nearness[at] += 0.5 * _share_a_name(held[at], new)
    # A distilled fact says again what the nearest clause of each of its sources did.
    nearest = [held[at] for at in np.argsort(-nearness)[:_CONSIDERED] if nearness[at] > _NEAR_ENOUGH]
    drawn_from = {each.stored.id: each.id for each in reversed(nearest)}
    repeats = [drawn_from[id] for id in new.stored.entry.metadata.sources if id in drawn_from]
    near = [each for each in nearest[:_COMPARED] if each.id not in repeats]
    earlier, later = (
        [each for each in near if each.order < new.order],
        [each for each in near if each.order > new.order],
    )
    relations = list(zip(earlier, _compare(new, earlier, lead), strict=True))
    relations += [(each, _compare(each, [new], "")[0]) for each in later[: _COMPARED // 2]]
    found: dict[Statement, float] = {}
    for other, relation in relations:
        first, second = sorted((other, new), key=_order)
        if (first.text == second.text and first.clause.asked is None) or (
            relation["repeats"] > _LIKELY and _values(second) <= _values(first)
        ):
            repeats.append(other.id)
        elif relation["replaces"] > _DOUBTFUL:
            found[other] = relation["replaces"]
    replaces = {each.id: chance for each, chance in _unrivalled(new, found).items()}
    # If the one between is erased, what that replaced must not come back.
    for each in (each for each in found if each.order < new.order):
        replaces = {
            **{older.id: replaces[each.id] for older in sorted(each.replaces, key=_order)[-_FORERUNNERS:]},
            **replaces,
        }
    return replace(
        new.clause,
        repeats=repeats,
        replaces={id: round(c, 2) for id, c in sorted(replaces.items(), key=lambda e: -e[1])},
    )


def _compare(later: Statement, earlier: Sequence[Statement], lead: str) -> list[dict[str, float]]:
    before = "" if _stands_alone(later) else f"{lead} {later.stored.entry.content[: later.clause.span[0]]}".strip()
    shown = [f"{each.name}: {each.text}" if each.named_by and each.name else each.text for each in earlier]
    return reader.compare(later.text, shown, before) if earlier else []


def _stands_alone(statement: Statement) -> bool:
    return bool(statement.clause.name) and len(statement.text) > _SHORT


def _unrivalled(new: Statement, found: Mapping[Statement, float]) -> dict[Statement, float]:
    """ "They halved it" changes one medicine. If it could be either of two, it only casts doubt on both."""
    rivals = [
        each for each in found if each.category in VITAL and each.order < new.order and not _share_a_name(each, new)
    ]
    settled = dict(found)
    for one in rivals:
        others = [
            each for each in found if each is not one and each.category == one.category and each.order < new.order
        ]
        if any(found[each] > found[one] - _CLEAR_LEAD and not _share_a_name(each, one) for each in others):
            settled[one] = _DOUBTFUL
    return settled


def _is_enough(chance: float, earlier: Statement, later: Statement) -> bool:
    """An allergy or a diagnosis ends only when that is said outright, and a medicine when it is named or plain."""
    if chance >= _OUTRIGHT:
        return True
    if earlier.category == "allergy":
        return (
            chance >= _LIKELY and later.category == "allergy" and (later.clause.is_end or _share_a_name(earlier, later))
        )
    if earlier.category == "health" and not earlier.clause.days:
        return chance >= _PLAIN and later.category == "health"
    if earlier.category == "medicine" and chance < _PLAIN and earlier.name and not _share_a_name(earlier, later):
        return False
    if _PLAUSIBLE <= chance < _LIKELY:
        return bool(_values(later) and _values(earlier) - _values(later)) and _share_a_name(earlier, later)
    return chance >= _LIKELY


def _share_a_name(one: Statement, other: Statement) -> bool:
    mine, theirs = telling_stems(one.name), telling_stems(other.name)
    return bool(mine and mine <= telling_stems(f"{other.name} {other.text}")) or bool(
        theirs and theirs <= telling_stems(one.text)
    )


def _values(statement: Statement) -> set[str]:
    return {*_NUMBER.findall(without_placeholders(statement.text)), *suffixes(statement.text)}


def _order(statement: Statement) -> tuple[datetime, int, int]:
    return statement.order


class Facts:
    """Those of one index. Make it through `Index.once`."""

    def __init__(self, index: Index) -> None:
        rows, earlier = np.flatnonzero(index.rows["has_facts"]).tolist(), index.before_extending(Facts)
        known = earlier.by_row if earlier else {}
        self.by_row: dict[int, StoredEntry] = {r: each for r in rows if (each := known.get(r) or index.entry_at(r))}
        self.entries = list(self.by_row.values())
        if earlier and len(self.by_row) == len(known):
            self.__dict__ = earlier.__dict__

    @cached_property
    def statements(self) -> Sequence[Statement]:
        return settle(statements_in(self.entries))

    @cached_property
    def successors(self) -> dict[int, list[int]]:
        """By the row of a turn, those of the turns that have the last word on its facts."""
        rows, found = {each.id: row for row, each in self.by_row.items()}, defaultdict[int, list[int]](list)
        for each in self.statements:
            last = each.last_word if each.replaced_by else each.doubted_by and each.doubted_by.last_word
            if last and last.stored is not each.stored:
                found[rows[each.stored.id]].append(rows[last.stored.id])
        return found
