"""From the lives to what the reader is trained on: turns and pairs of clauses, varied anew for each epoch."""

import json
import random
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from adk_memory.recall.reader import WHO, comparison, with_subject
from training.facts.lives import WHO as MARKED_WHO
from training.facts.lives import Fact, Life, Turn

_HERE = Path(__file__).parent
_WORDS = {path.stem: path.read_text().splitlines() for path in (_HERE.parent / "tagger" / "words").glob("*.txt")}
_FRAMES, _OWN_FRAMES = (
    [line.replace("\\n", "\n") for line in (_HERE / name).read_text().splitlines() if "{}" in line]
    for name in ("frames.txt", "own_frames.txt")
)
_SWAPS = {"medicine": ["drug"], "allergy": ["drug", "food"], "health": ["condition"], "setup": ["tech", "product"]}
_MANY_AT_ONCE = ("medicine", "allergy", "health", "style", "preference")
_UNREDACTED = {"[PERSON]": "first", "[LOCATION]": "district", "[FACILITY]": "facility"}
_TAG = re.compile(r"(\[[A-Z_]+\])")

Piece = tuple[str, Fact | None, str | None]
"""Some words, the fact that they belong to, and which part of it they are."""


@dataclass
class Example:
    lead: str
    pieces: list[Piece]
    relations: list[str] | None = None
    """Of a comparison, one for each piece. Its lead holds the later clause."""

    @property
    def text(self) -> str:
        return "".join(text for text, _, _ in self.pieces)


def epoch(lives: Sequence[Life], chatter: Sequence[tuple[str, str]], rng: random.Random) -> list[Example]:
    examples: list[Example] = []
    strangers = [fact for life in lives for fact in life.facts.values() if fact.category in _MANY_AT_ONCE]
    for life in lives:
        swap = _swapper(life, rng)
        examples += [_mapped(each, swap) for each in [*_turns(life, chatter, rng), *comparisons(life, strangers, rng)]]
    examples += [Example(lead, [(text, None, None)]) for lead, text in rng.sample(chatter, len(lives) // 2)]
    return [_mapped(each, _typist(rng)) for each in examples]


def small_talk(memora: Path) -> list[tuple[str, str]]:
    """The user's turns in Memora's sessions that add nothing to memory, each after the assistant's."""
    sessions = [json.loads(path.read_bytes()) for path in sorted(memora.glob("data/weekly/*/conversations/*.json"))]
    talks = [
        e["conversation"] for e in sessions if e["session_type"] == "no_memory" and e["persona"] != "sales_manager"
    ]
    turns = [(a["message"], b["message"]) for talk in talks for a, b in pairwise(talk) if b["speaker"] == "user_agent"]
    return [
        (lead, text) for lead, text in turns if not re.search(r"\b(I|my) (\w+ )?(love|like|enjoy|prefer|fav)", text)
    ]


def as_example(turn: Turn) -> Example:
    facts = [fact for fact in turn.facts if fact.category != "event"]
    spans = [span for fact in facts for span in (fact.span, *(span for _, span in fact.parts))]
    pieces: list[Piece] = []
    for start, end in pairwise(sorted({0, len(turn.text), *(edge for span in spans for edge in span)})):
        fact = next((each for each in facts if each.span[0] <= start < each.span[1]), None)
        part = next((kind for kind, span in (fact.parts if fact else []) if span[0] <= start < span[1]), None)
        pieces.append((turn.text[start:end], fact, part))
    return Example(turn.lead, pieces)


def comparisons(life: Life, strangers: Sequence[Fact], rng: random.Random) -> Iterator[Example]:
    """A fact with those that it bears on, the likest of those that it does not, and some of other people's."""
    held: dict[int, tuple[Fact, str]] = {}
    for turn in life.turns:
        earlier = dict(held)
        for fact in (fact for fact in turn.facts if fact.category != "event"):
            links = dict.fromkeys(fact.linked("="), "repeats") | dict.fromkeys(fact.linked(">"), "replaces")
            related = {*links, *(n for each in links for n in life.facts[each].linked("="))}
            others = [
                n for n, (old, _) in earlier.items() if n not in related and (old.who == "me") == (fact.who == "me")
            ]
            others.sort(key=lambda n: -_likeness(earlier[n][0], fact) - 1.2 * rng.random())
            # Now and then what it bears on was never read, and nothing else may take its place.
            shown = [n for n in links if n in earlier and not (_name_of(fact) and rng.random() < 0.08)]
            listed = [(_known_as(*earlier[n]), links.get(n, "beside")) for n in [*shown, *others[: rng.randint(0, 4)]]]
            listed += [(e.text, "beside") for e in rng.sample(strangers, 6) if _cannot_bear_on(fact, e)][
                : rng.randint(0, 1)
            ]
            is_hard = bool(others) and _likeness(earlier[others[0]][0], fact) >= 1.3
            if listed and (links or rng.random() < (0.75 if is_hard else 0.22)):
                rng.shuffle(listed)
                before = (
                    "" if _name_of(fact) and len(fact.text) > 25 else f"{turn.lead} {turn.text[: fact.span[0]]}".strip()
                )
                lead, texts = comparison(fact.text, [text for text, _ in listed], before)
                yield Example(lead, [(text, None, None) for text in texts], [relation for _, relation in listed])
            inherited = next((earlier[number][1] for number in links if number in earlier), "")
            for number in fact.linked(">"):
                held.pop(number, None)
            if "end" not in fact.flags:
                held[fact.number] = fact, _name_of(fact) or inherited


def _known_as(fact: Fact, name: str) -> str:
    return fact.text if _name_of(fact) or not name else f"{name}: {fact.text}"


def _cannot_bear_on(fact: Fact, strangers: Fact) -> bool:
    """Another's drug is no predecessor of one that is named, though their job could be."""
    if not _name_of(strangers) or _name_of(strangers).lower() in fact.text.lower() or "end" in strangers.flags:
        return False
    return fact.category == strangers.category and fact.category in _MANY_AT_ONCE and bool(_name_of(fact))


def _name_of(fact: Fact) -> str:
    return next((fact.turn.text[slice(*span)] for kind, span in fact.parts if kind == "name"), "")


def _likeness(one: Fact, other: Fact) -> float:
    shared = set(re.findall(r"\w{4,}", one.text.lower())) & set(re.findall(r"\w{4,}", other.text.lower()))
    return (one.category == other.category) + bool(shared) + 0.3 * (one.who == other.who)


def _turns(life: Life, chatter: Sequence[tuple[str, str]], rng: random.Random) -> Iterator[Example]:
    """Some are run together. Some are also put in another's mouth, or quoted by the user themselves."""
    waiting: Example | None = None
    for last, turn in pairwise([None, *life.turns]):
        example = as_example(turn)
        if waiting and not turn.lead:
            example = replace(
                waiting, pieces=[*waiting.pieces, (rng.choice([" ", " ", "\n", "\n\n"]), None, None), *example.pieces]
            )
        elif waiting:
            yield waiting
        if not example.lead and rng.random() < 0.15:
            example.lead = rng.choice([*(each.lead for each in life.turns), rng.choice(chatter)[0]]).rpartition(".")[0]
        if last and last.facts and last.conversation == turn.conversation and not (waiting and not turn.lead):
            example.lead = with_subject(example.lead, WHO[MARKED_WHO.index(last.facts[-1].who)])
        waiting = (
            example if example.pieces[-1][0][-1] in ".?!" and len(example.text) < 500 and rng.random() < 0.12 else None
        )
        yield from [] if waiting else [example]
        own = [
            fact.text
            for fact in turn.facts
            if fact.who == "me" and re.match(r"(?i)(i|im|my|soy|tengo|tomo)\b", fact.text)
        ]
        if own and rng.random() < 0.12:
            said = turn.text if rng.random() < 0.4 and not turn.lead else f"{own[0][0].upper()}{own[0][1:]}."
            yield Example("", [(rng.choice(_FRAMES).replace("{}", said), None, None)])
        if own and not turn.lead and rng.random() < 0.08:
            pieces = as_example(turn).pieces
            alone = [each for each in pieces if each[1] and each[1].text == own[0]]
            opening, _, closing = rng.choice(_OWN_FRAMES).partition("{}")
            said_so = pieces if rng.random() < 0.3 else [*alone, (".", None, None)]
            yield Example("", [(opening, None, None), *said_so, (closing, None, None)])
    yield from [waiting] if waiting else []


def _swapper(life: Life, rng: random.Random) -> Callable[[str], str]:
    """Gives a life other drugs, conditions and tools, so that none is learnt by heart."""
    swaps = {
        name.lower(): rng.choice(_WORDS[rng.choice(_SWAPS[fact.category])])
        for fact in life.facts.values()
        if fact.category in _SWAPS and re.fullmatch(r"\w{6,}", name := _name_of(fact))
        # What is later pointed at by meaning has to keep its meaning.
        if not any(fact.number in each.linked(">") + each.linked("=") for each in life.facts.values())
        if not (fact.linked(">") or fact.linked("=")) and rng.random() < 0.25
    }
    swaps |= {tag.lower(): rng.choice(_WORDS[kind]) for tag, kind in _UNREDACTED.items() if rng.random() < 0.15}
    pattern = re.compile("|".join(map(re.escape, swaps)) or "(?!)", re.IGNORECASE)
    return lambda text: pattern.sub(lambda match: swaps.get(match[0].lower(), match[0]), text)


def _typist(rng: random.Random) -> Callable[[str], str]:
    is_lower, is_dictated, is_hasty, is_unaccented = (rng.random() < share for share in (0.15, 0.1, 0.2, 0.3))

    def typed(text: str) -> str:
        if is_dictated:
            text = re.sub(r"[.,;:!?](?!\d)|'", "", text)
        if is_unaccented:
            text = "".join(each for each in unicodedata.normalize("NFD", text) if not unicodedata.combining(each))
        if is_hasty:
            text = re.sub(
                r"(?<=\w\w)(\w)(\w)", lambda m: rng.choice([m[2] + m[1], m[1]]) if rng.random() < 0.04 else m[0], text
            )
        return text.lower() if is_lower or is_dictated else text

    return lambda text: "".join(each if _TAG.fullmatch(each) else typed(each) for each in _TAG.split(text))


def _mapped(example: Example, change: Callable[[str], str]) -> Example:
    lead = change(example.lead) if example.relations else example.lead
    return replace(example, lead=lead, pieces=[(change(text), fact, part) for text, fact, part in example.pieces])
