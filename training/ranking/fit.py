"""Fits the ranker's numbers, which ship in adk_memory/recall/ranker.json.

python -m training.ranking.fit FOLDER [--ablate]

FOLDER keeps the store between runs. Each figure is for a source that the weights were not fitted on.
"""

import argparse
import asyncio
import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

import numpy as np
from scipy import optimize, sparse, special

from adk_memory import SQLiteVectorStore, VectorMemory
from adk_memory.backends.keywords import STOP_WORDS, telling_stems
from adk_memory.backends.vector.records import entry_id
from adk_memory.longterm.conversations import Conversation
from adk_memory.longterm.reading import as_search
from adk_memory.recall import ranking, weights
from adk_memory.recall.query import INTENTS, grams
from adk_memory.turns import Turn
from training.facts import lives
from training.ranking import histories, paraphrases
from training.ranking.histories import History, Question, Said

NUMBERS = Path(weights.__file__).with_name("ranker.json")
KEY, DAY, NOON = "a-key-for-made-up-people-0123456789abcdef", 86_400, 1_798_977_600
LIVES_A_HISTORY = 5
SHRINKING, FIRST = 0.005, 10
INTENT_OF_KIND = {"said": "said", "order": "order", "preference": "other", "choice": "other", "none": "other"}
INTENT_OF_KIND |= dict.fromkeys(["fact", "changed", "passing", "contradiction", "dated", "several"], "own")
INTENT_OF_KIND |= {"time": "when", "when": "when", "instruction": "other"}


@dataclass
class Case:
    source: str
    kind: str
    features: np.ndarray
    needed: np.ndarray


def all_histories() -> list[History]:
    written = [each for path in sorted(histories.FOLDER.glob("*.txt")) for each in histories.read(path)]
    return [*written, *_from_lives()]


def _from_lives() -> Iterator[History]:
    """Several lives make one history, so that each question has as many turns to pass over as in a real one."""
    everyone = [life for path in sorted(lives.FOLDER.glob("*.txt")) for life in lives.read(path)]
    chosen = sorted(filter(lives.is_for_the_ranker, everyone), key=lambda life: life.title[::-1])
    for start in range(0, len(chosen), LIVES_A_HISTORY):
        history = History("lives", chosen[start].title)
        for number, life in enumerate(chosen[start : start + LIVES_A_HISTORY]):
            place = {}
            for turn in life.turns:
                talk = 100 * number + turn.conversation
                for text in filter(None, [turn.lead, turn.text]):
                    said = Said(
                        len(history.turns), text is turn.text, text, 300 - 45 * turn.conversation - number, talk
                    )
                    history.turns.append(said)
                place |= dict.fromkeys((fact.number for fact in turn.facts), len(history.turns) - 1)
            history.questions += [
                Question("link", text, frozenset(map(place.__getitem__, ids))) for text, ids in life.questions
            ]
        yield history


def common_words(everything: Sequence[History]) -> str:
    users = Counter(stem for each in everything for stem in telling_stems(" ".join(turn.text for turn in each.turns)))
    return " ".join(sorted(stem for stem, count in users.items() if count >= len(everything) / 10 and stem.isalpha()))


def fit_intents(everything: Sequence[History]) -> dict[str, list[float]]:
    labelled, intent = [], ""
    for line in Path(__file__).with_name("intents.txt").read_text().splitlines():
        intent = line[3:] if line.startswith("## ") else intent
        labelled += [(line, intent)] if line and not line.startswith("#") else []
    questions = [each for history in everything if history.source != "lives" for each in history.questions]
    labelled += [(each.text, INTENT_OF_KIND[each.kind]) for each in questions if each.kind in INTENT_OF_KIND]
    labelled += [
        (each.text, "other")
        for history in everything
        for each in history.questions[::3]
        if each.kind in ("link", "cue")
    ]
    found = [grams(text) for text, _ in labelled]
    names = sorted(gram for gram, count in Counter(gram for own in found for gram in own).items() if count > 1)
    column = {name: number for number, name in enumerate(names)}
    cells = [(len(own) ** -0.35, row, column[gram]) for row, own in enumerate(found) for gram in own if gram in column]
    values, rows, columns = zip(*cells, strict=True)
    inputs, wanted = (
        sparse.csr_array((values, (rows, columns))),
        np.eye(len(INTENTS))[[INTENTS.index(i) for _, i in labelled]],
    )
    balance = (wanted @ (wanted.mean(axis=0) * len(INTENTS)) ** -0.5)[:, None]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        chances = special.log_softmax(inputs @ flat.reshape(len(names), -1), axis=1)
        slope = inputs.T @ (balance * (np.exp(chances) - wanted))
        return -(balance * wanted * chances).sum() + 0.03 * flat @ flat, slope.ravel() + 0.06 * flat

    best = optimize.minimize(loss, np.zeros(len(names) * len(INTENTS)), jac=True, method="L-BFGS-B").x.reshape(
        len(names), -1
    )
    return {
        name: np.round(own, 1).tolist() for name, own in zip(names, best, strict=True) if np.ptp(own) > 0.8 or not name
    }


async def cases(folder: Path, everything: Sequence[History]) -> tuple[list[str], list[Case]]:
    memory, found, names = VectorMemory(store=SQLiteVectorStore(folder / "histories.db"), key=KEY), [], []
    rng = random.Random(0)
    for history in everything:
        namespace, talks, ids = f"{history.source}/{history.title}", defaultdict(list), {}
        for each in history.turns:
            author, at = "user" if each.by_user else "model", NOON - DAY * each.days_ago + each.number
            talks[each.conversation].append(Turn(str(each.number), str(each.number), at, each.text, author, author))
        for number, turns in talks.items():
            await (conversation := Conversation(memory, namespace, str(number))).add(turns)
            ids |= {int(turn.id): conversation.entry_id(turn) for turn in turns}
        index, dates = (
            await memory.index(namespace),
            {t.id: datetime.fromtimestamp(t.at) for own in talks.values() for t in own},
        )
        owners = np.array(list(map(entry_id, index.records)))
        for question in _also_in_their_own_words(history, rng):
            text = _dated(question.text, dates)
            query = (await memory.searcher.read((await as_search(memory, text, namespace))[0]))[0]
            own, _ = ranking.features(index, query, index.similarities(query.vector))
            names, needed = list(own), np.isin(owners, [ids[each] for each in question.needs])
            found.append(Case(history.source, question.kind, np.array(list(own.values()), np.float32).T, needed))
    await memory.close()
    return names, found


def _also_in_their_own_words(history: History, rng: random.Random) -> Iterator[Question]:
    """The writers avoided the words of the turn that a question needs. People who ask for something reuse some."""
    for question in (each for each in history.questions if each.needs):
        yield question
        if INTENT_OF_KIND.get(question.kind, "other") != "other":
            said = rng.choice([each.text for each in history.turns if each.number in question.needs])
            words = sorted(set(re.findall(r"[a-z]{4,}", said)) - STOP_WORDS)
            yield replace(question, text=" ".join([question.text, *rng.sample(words, min(len(words), 2))]))


def _dated(text: str, dates: dict[str, datetime]) -> str:
    return re.sub(
        r"\{(\d+)( month)?\}", lambda m: f"{'' if m[2] else dates[m[1]].day} {dates[m[1]]:%B %Y}".strip(), text
    )


def fit(found: Sequence[Case], used: np.ndarray) -> np.ndarray:
    """Each needed turn competes with those that are not needed. Every source counts the same."""
    sizes = Counter(case.source for case in found)
    inputs, needed = (
        np.concatenate([case.features[:, used] for case in found]),
        np.concatenate([c.needed for c in found]),
    )
    owner = np.repeat(np.arange(len(found)), [len(case.needed) for case in found])
    worth = np.array([1 / len(sizes) / sizes[case.source] / case.needed.sum() for case in found])[owner[needed]]
    spread = inputs.std(axis=0) + 0.05

    def loss(tried: np.ndarray) -> tuple[float, np.ndarray]:
        powers = np.exp((inputs @ tried.astype(np.float32)).astype(float))
        rivals = np.bincount(owner, powers * ~needed)[owner[needed]]
        misses = rivals / (rivals + powers[needed])
        pull = powers * np.bincount(owner[needed], worth * misses / rivals, len(found))[owner]
        pull[needed] = -worth * misses
        cost = SHRINKING * (spread * tried) @ (spread * tried)
        return worth @ np.log1p(rivals / powers[needed]) + cost, pull.astype(
            np.float32
        ) @ inputs + 2 * SHRINKING * spread**2 * tried

    fitted = np.zeros(len(used))
    fitted[used] = optimize.minimize(loss, np.zeros(used.sum()), jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x
    return fitted


def recall(found: Sequence[Case], fitted: np.ndarray) -> float:
    return float(np.mean([c.needed[np.argsort(-c.features @ fitted)[:FIRST]].sum() / c.needed.sum() for c in found]))


def unseen(found: Sequence[Case], used: np.ndarray) -> dict[str, float]:
    return {
        source: recall([c for c in found if c.source == source], fit([c for c in found if c.source != source], used))
        for source in sorted({case.source for case in found})
    }


def report(title: str, figures: dict[str, float]) -> None:
    print(
        f"{title:28}",
        *(f"{name} {value:.3f}" for name, value in figures.items()),
        f"mean {np.mean([*figures.values()]):.3f}",
    )


def save(**numbers: object) -> None:
    NUMBERS.write_text(
        json.dumps(json.loads(NUMBERS.read_text()) | numbers, separators=(",", ":")).replace("],", "],\n") + "\n"
    )
    weights.fitted.cache_clear()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--ablate", action="store_true", help="also leave out each signal in turn")
    arguments, everything = parser.parse_args(), all_histories()
    save(common_words=common_words(everything), intents=fit_intents(everything))
    save(paraphrases=asyncio.run(paraphrases.fit_and_report([each for each in everything if each.source != "lives"])))
    names, found = asyncio.run(cases(arguments.folder, everything))
    report("Nearest vectors alone", unseen(found, np.array(names) == "meaning.all"))
    report("All signals", unseen(found, everything_used := np.ones(len(names), bool)))
    for signal in dict.fromkeys(name.partition(".")[0] for name in names) if arguments.ablate else ():
        report(f"Without {signal}", unseen(found, ~np.char.startswith(names, signal)))
    save(weights=dict(zip(names, np.round(fit(found, everything_used), 2).tolist(), strict=True)))


if __name__ == "__main__":
    main()
