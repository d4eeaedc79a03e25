"""Reads the made-up lives. README.md has their format. As a script, it checks files and counts what they hold."""

import re
import sys
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

FOLDER = Path(__file__).with_name("lives")
WHO = """me mother father wife husband partner son daughter child sister brother grandmother grandfather relative friend
    colleague neighbour client dog cat pet other""".split()  # noqa: SIM905
CATEGORIES = "allergy medicine health style identity diet household work money setup preference plan event".split()  # noqa: SIM905

_FACT = re.compile(r"\{(\d+) (\w+) (\w+)((?: [^ |{}]+)*)\|([^{}]+)\}")
_PART = re.compile(r"\*(?P<name>[^*]+)\*|<(?P<length>[^<>]+)>|~(?P<stale>[^~]+)~")
_FLAG = re.compile(r"end|days|months|secret|[>=]\d+(,\d+)*")

Span = tuple[int, int]


@dataclass
class Fact:
    number: int
    who: str
    category: str
    flags: list[str]
    turn: "Turn" = field(repr=False)
    span: Span = (0, 0)
    parts: list[tuple[str, Span]] = field(default_factory=list)
    """Where its name, its length of time and its stale value stand in the turn."""

    @property
    def text(self) -> str:
        return self.turn.text[slice(*self.span)]

    def linked(self, sign: str) -> list[int]:
        return [int(number) for flag in self.flags if flag[0] == sign for number in flag[1:].split(",")]


@dataclass
class Turn:
    conversation: int
    lead: str
    text: str = ""
    facts: list[Fact] = field(default_factory=list)


@dataclass
class Life:
    title: str
    turns: list[Turn] = field(default_factory=list)
    questions: list[tuple[str, list[int]]] = field(default_factory=list)

    @property
    def facts(self) -> dict[int, Fact]:
        return {fact.number: fact for turn in self.turns for fact in turn.facts}


def read(path: Path) -> Iterator[Life]:
    life, lead, conversation = Life(""), "", 0
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        kind, text = line[:2], line[2:].strip().replace("\\n", "\n")
        try:
            if kind == "# ":
                yield from [life] * bool(life.turns)
                life, lead, conversation = Life(text), "", 0
            elif kind == "--":
                lead, conversation = "", conversation + 1
            elif kind == "A:":
                _require(not _FACT.search(text), "an assistant's turn has no facts")
                lead = text
            elif kind == "U:":
                life.turns.append(_turn(text, Turn(conversation, lead), life))
                lead = ""
            elif kind == "Q:":
                question, _, needs = text.rpartition("=>")
                life.questions.append((question.strip(), [int(each) for each in re.findall(r"\d+", needs)]))
                _require(bool(question) and life.facts.keys() >= set(life.questions[-1][1]), "it needs an unknown fact")
            else:
                _require(not line.strip(), "a line starts with #, --, U:, A: or Q:")
        except ValueError as error:
            raise ValueError(f"{path}:{number}: {error}") from None
    yield from [life] * bool(life.turns)


def is_set_aside(life: Life) -> bool:
    """One in twenty-five is never trained on."""
    return zlib.crc32(life.title.encode()) % 25 == 0


def is_for_the_ranker(life: Life) -> bool:
    """The linker never learns these questions, so the ranker sees how well it does on new ones."""
    return bool(life.questions) and zlib.crc32(life.title.encode()) % 7 == 0


def _turn(marked: str, turn: Turn, life: Life) -> Turn:
    done, known = 0, set(life.facts)
    for match in _FACT.finditer(marked):
        turn.text += marked[done : match.start()]
        fact = Fact(int(match[1]), match[2], match[3], match[4].split(), turn)
        _require(fact.who in WHO and fact.category in CATEGORIES, f"{fact.who} or {fact.category} is unknown")
        _require(all(map(_FLAG.fullmatch, fact.flags)), f"one of {fact.flags} is no flag")
        _require(fact.number not in known, f"{fact.number} is taken")
        _require(known >= {*fact.linked(">"), *fact.linked("=")}, f"{fact.number} names no earlier fact")
        start, inside = len(turn.text), 0
        for part in _PART.finditer(match[5]):
            turn.text += match[5][inside : part.start()]
            kind, inside = str(part.lastgroup), part.end()
            fact.parts.append((kind, (len(turn.text), len(turn.text) + len(part[kind]))))
            turn.text += part[kind]
        turn.text += match[5][inside:]
        fact.span, done = (start, len(turn.text)), match.end()
        _require("*" not in fact.text, f"{fact.number} has a stray or nested *")
        turn.facts.append(fact)
        known.add(fact.number)
    turn.text += marked[done:]
    _require(not re.search(r"\{\d+ \w+[ |]", turn.text), "a fact is not well formed")
    return turn


def _require(condition: bool, problem: str) -> None:
    if not condition:
        raise ValueError(problem)


if __name__ == "__main__":
    lives = [life for name in sys.argv[1:] for life in read(Path(name))]
    turns = [turn for life in lives for turn in life.turns]
    facts = [fact for turn in turns for fact in turn.facts]
    print(f"{len(lives)} lives, {len(turns)} turns, {sum(not turn.facts for turn in turns)} of them without a fact")
    print(f"{len(facts)} facts, {sum(fact.who != 'me' for fact in facts)} of them about others")
    print(f"{sum(len(life.questions) for life in lives)} questions")
    print(dict(Counter(fact.category for fact in facts)))
    print(dict(Counter(flag[0] if flag[0] in ">=" else flag for fact in facts for flag in fact.flags)))
