"""Reads the made-up histories. README.md has their format. As a script, it checks files and counts what they hold."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

FOLDER = Path(__file__).with_name("histories")
_TURN = re.compile(r"(\d+) ([UA]): (.+)")
_QUESTION = re.compile(r"Q (\w+): (.+) =>([\d ]*)(?:\|([\d ]*))?")


@dataclass(frozen=True)
class Said:
    number: int
    by_user: bool
    text: str
    days_ago: float
    conversation: int


@dataclass(frozen=True)
class Question:
    kind: str
    text: str
    needs: frozenset[int]
    stale: frozenset[int] = frozenset()


@dataclass
class History:
    source: str
    title: str
    turns: list[Said] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)


def read(path: Path) -> Iterator[History]:
    histories, days_ago, conversation = list[History](), 0.0, 0
    for number, line in enumerate(map(str.strip, path.read_text(encoding="utf-8").splitlines()), 1):
        if line.startswith("# "):
            histories.append(History(path.stem.partition("_")[0], line[2:]))
        elif line.startswith("-- "):
            days_ago, conversation = float(line[3:]), conversation + 1
        elif turn := _TURN.fullmatch(line):
            if any(each.number == int(turn[1]) for each in histories[-1].turns):
                raise ValueError(f"{path}:{number}: the number is taken")
            histories[-1].turns.append(
                Said(int(turn[1]), turn[2] == "U", turn[3].replace("\\n", "\n"), days_ago, conversation)
            )
        elif asked := _QUESTION.fullmatch(line):
            needs, stale = (frozenset(map(int, (each or "").split())) for each in asked.group(3, 4))
            if not {*needs, *stale, *map(int, re.findall(r"\{(\d+)", asked[2]))} <= {
                e.number for e in histories[-1].turns
            }:
                raise ValueError(f"{path}:{number}: it names an unknown turn")
            histories[-1].questions.append(Question(asked[1], asked[2], needs, stale))
        elif line:
            raise ValueError(f"{path}:{number}: the line is not well formed")
    return iter(histories)


if __name__ == "__main__":
    found = [history for name in sys.argv[1:] for history in read(Path(name))]
    print(f"{len(found)} histories, {sum(len(each.turns) for each in found)} turns")
    print(dict(Counter(question.kind for each in found for question in each.questions)))
