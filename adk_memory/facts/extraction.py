"""What an extractor is shown, what it answers, and which answers are accepted."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol, runtime_checkable

from adk_memory.backends.keywords import suffixes
from adk_memory.errors import ModelError
from adk_memory.privacy.placeholders import PLACEHOLDER

MAX_FACT_CHARACTERS = 1000
MAX_FACTS_PER_ANSWER = 200


@dataclass(frozen=True)
class Excerpt:
    """An entry or a known fact, redacted. Its id is a short label that holds for one call."""

    id: str
    text: str = field(repr=False)
    speaker: str | None = None


@dataclass(frozen=True)
class ExtractedFact:
    text: str = field(repr=False)
    sources: Sequence[str]
    """The ids of the entries that state it."""
    supersedes: Sequence[str] = ()
    """The ids of the facts that cannot hold along with it. Of each pair, the one stated later stays current."""
    id: str | None = None
    """Needed only if another fact of the same answer supersedes this one."""


@runtime_checkable
class Extractor(Protocol):
    async def extract(self, entries: Sequence[Excerpt], known: Sequence[Excerpt]) -> Sequence[ExtractedFact]:
        """The facts in `entries`, which come oldest first, that are not among the `known` ones."""


def unusable(problem: str) -> ModelError:
    return ModelError(f"The extractor's answer {problem}, so none of it was stored. Distilling again is safe.")


def accept(answer: object, entries: Sequence[Excerpt], known: Sequence[Excerpt]) -> list[ExtractedFact]:
    """The facts of an answer, if all of it is sound. One invented id casts doubt on the rest."""
    if not isinstance(answer, list | tuple) or not all(map(_is_well_formed, answer)):
        raise unusable("is not a list of ExtractedFact with a text and lists of ids")
    if len(answer) > MAX_FACTS_PER_ANSWER:
        raise unusable(f"has more than {MAX_FACTS_PER_ANSWER} facts")
    entry_ids = {entry.id for entry in entries}
    fact_ids = [fact.id for fact in [*known, *answer] if fact.id is not None]
    if len(entry_ids.union(fact_ids)) < len(entry_ids) + len(fact_ids):
        raise unusable("gives a new fact an id that is taken")
    shown = " ".join(f"{each.speaker} {each.text}" for each in [*entries, *known])
    pseudonyms = {match["suffix"]: match[0] for match in PLACEHOLDER.finditer(shown) if match["suffix"]}
    facts = [replace(fact, text=_mend_pseudonyms(fact.text.strip(), pseudonyms)) for fact in answer]
    for fact in facts:
        if not 0 < len(fact.text) <= MAX_FACT_CHARACTERS:
            raise unusable(f"has a fact that is empty or longer than {MAX_FACT_CHARACTERS:,} characters")
        if not fact.sources:
            raise unusable("has a fact without a source")
        if not entry_ids.issuperset(fact.sources) or not set(fact_ids).issuperset(fact.supersedes):
            raise unusable("names an id that it was not shown")
        if not pseudonyms.keys() >= set(suffixes(fact.text)):
            raise unusable("has a pseudonym that it was not shown")
    return facts


def _is_well_formed(fact: object) -> bool:
    return (
        isinstance(fact, ExtractedFact)
        and isinstance(fact.text, str)
        and isinstance(fact.id, str | None)
        and all(
            isinstance(ids, list | tuple) and all(isinstance(id, str) for id in ids)
            for ids in (fact.sources, fact.supersedes)
        )
    )


def _mend_pseudonyms(text: str, pseudonyms: dict[str, str]) -> str:
    """Models drop the brackets or change the case, and the fact would no longer be found by name."""
    return re.sub(
        r"\[?\b[A-Za-z][A-Za-z0-9_]*_([A-Za-z0-9]+)\b\]?",
        lambda match: pseudonyms.get(match[1].lower(), match[0]),
        text,
    )
