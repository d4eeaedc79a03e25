"""Fits the model that says which exchanges are on a topic."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import optimize, special

from adk_memory.backends.vector.index import Index
from adk_memory.recall import topic
from adk_memory.recall.query import Query
from adk_memory.recall.weights import chances
from evals.answerable import STORIES, read
from training.ranking.histories import History, Question, Said

STORY = "stories"
BAR = 0.5


@dataclass
class Case:
    source: str
    index: Index
    exchanges: Sequence[topic.Exchange]
    features: dict[str, np.ndarray]
    goes: np.ndarray

    def with_second(self, first: Mapping[str, float]) -> dict[str, np.ndarray]:
        return self.features | topic.second_features(self.index, self.exchanges, chances(self.features, first))


def cases(source: str, index: Index, query: Query, goes: np.ndarray, rng: random.Random) -> Iterator[Case]:
    """The whole history, and two parts of it: a new user has said little, and perhaps nothing on the topic."""
    talks, on_it = sorted(set(index.conversation)), list(index.conversation[goes])
    for kept in (talks, rng.sample(talks, 1), rng.sample(talks, 3) + rng.sample(on_it, min(len(on_it), 1))):
        stays = np.isin(index.conversation, kept)
        part = index.without([index.records[row].id for row in np.flatnonzero(~stays)])
        exchanges = topic.exchanges_in(part)
        wanted = np.array([goes[stays][own].any() for own in exchanges])
        yield Case(source, part, exchanges, topic.first_features(part, exchanges, query), wanted)


def stories() -> Iterator[History]:
    """The evaluations' tuning sets, in which people hint at things and the replies are short."""
    for title, story in (read(STORIES / "tuning") | read(STORIES / "direct_tuning")).items():
        history, numbers = History(STORY, title), {}
        for talk, session in enumerate(story["sessions"]):
            for place, text in enumerate(session["turns"]):
                numbers[f"{talk}.{place}"] = len(history.turns)
                history.turns.append(Said(len(history.turns), place % 2 == 0, text, session["days_ago"], talk))
        for each in story["topics"]:
            history.topics.append(Question("topic", each["topic"], frozenset(numbers[at] for at in each["goes"])))
        yield history


def fit(cases: Sequence[Case]) -> dict[str, Any]:
    cases = [case for case in cases for _ in range(3 if case.source == STORY else 1)]  # They are few.
    goes = np.concatenate([case.goes for case in cases])
    first = logistic([case.features for case in cases], goes)
    return {"first": first, "second": logistic([case.with_second(first) for case in cases], goes), "bar": BAR}


def fit_and_report(cases: Sequence[Case]) -> dict[str, Any]:
    for source in sorted({case.source for case in cases}):
        numbers, own = fit([c for c in cases if c.source != source]), [c for c in cases if c.source == source]
        taken = np.concatenate([chances(c.with_second(numbers["first"]), numbers["second"]) >= BAR for c in own])
        goes = np.concatenate([case.goes for case in own])
        left, wrong = (goes & ~taken).sum(), (taken & ~goes).sum()
        print(f"Topics in {source}: {left} of {goes.sum()} left, {wrong} of {taken.sum()} wrong")
    return fit(cases)


def logistic(features: Sequence[Mapping[str, np.ndarray]], wanted: np.ndarray) -> dict[str, float]:
    inputs = np.concatenate([np.array(list(each.values()), float).T for each in features])

    def loss(tried: np.ndarray) -> tuple[float, np.ndarray]:
        scores = inputs @ tried
        return (np.logaddexp(0, scores) - wanted * scores).sum() + tried @ tried, (
            special.expit(scores) - wanted
        ) @ inputs + 2 * tried

    best = optimize.minimize(loss, np.zeros(inputs.shape[1]), jac=True, method="L-BFGS-B").x
    return dict(zip(features[0], np.round(best, 2).tolist(), strict=True))
