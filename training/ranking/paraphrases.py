"""Fits the model that says which memories a reply gives away.

In copies/, a blank line parts the made-up people. `N: turn => reply` is a memory, and `[N M] message => reply` a later
exchange, with the memories that its reply gives away. A language model wrote and labelled them.
"""

import random
import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from scipy import optimize, special

from adk_memory import InMemoryVectorStore, VectorMemory
from adk_memory.longterm.paraphrases import features
from adk_memory.recall.calibration import Calibration
from adk_memory.recall.weights import chances
from training.ranking.histories import History

BAR = 0.5
"""Each reply is judged against dozens of memories, so a lower one erases much that is unrelated."""
STRANGERS = 12


async def fit_and_report(histories: Sequence[History]) -> dict[str, Any]:
    """Exchanges from the histories, which give nothing away, join each person's. So do other people's memories."""
    catalog, rng = VectorMemory(store=InMemoryVectorStore(), privacy="off").back_end.catalog, random.Random(0)
    paths = sorted(Path(__file__).with_name("copies").glob("*.txt"))
    worlds = [world for path in paths for world in path.read_text().strip().split("\n\n")]
    memories = [await catalog.embed_documents(re.findall(r"(?m)^\d: (.*) =>", world)) for world in worlds]
    calibration, cases = await Calibration.measure(catalog, memories[0].shape[1]), []
    others = [
        ("", a.text, b.text[:800]) for each in histories for a, b in pairwise(each.turns) if a.by_user and not b.by_user
    ]
    for number, (world, own) in enumerate(zip(worlds, memories, strict=True)):
        exchanges = re.findall(r"(?m)^\[([\d ]*)\] (.*) => (.*)", world) + rng.sample(others, STRANGERS)
        vectors = await catalog.embed_documents([reply for *_, reply in exchanges])
        messages = await catalog.embed_documents([message for _, message, _ in exchanges])
        for (labels, asked, reply), vector, message in zip(exchanges, vectors, messages, strict=True):
            in_view = np.concatenate([own, *rng.sample(memories[:number] + memories[number + 1 :], 5)])
            exchange = (reply, vector[None]), (asked, message[None])
            wanted = np.isin(np.arange(len(in_view)) + 1, list(map(int, labels.split())))
            for rows in [*([row] for row in range(len(own))), slice(len(own)), slice(None)]:
                cases.append((number % 4, features(in_view[rows], *exchange, calibration), wanted[rows]))

    def fit(chosen: list[Any]) -> dict[str, float]:
        return logistic([each for _, each, _ in chosen], np.concatenate([each for *_, each in chosen]))

    weights, unseen = fit([case for case in cases if case[0]]), [case for case in cases if not case[0]]
    taken = np.concatenate([chances(each, weights) >= BAR for _, each, _ in unseen])
    wanted = np.concatenate([each for *_, each in unseen])
    print(f"Paraphrases: {taken[wanted].mean():.2f} found, and {taken[~wanted].mean():.3f} of the other pairs")
    return {"weights": fit(cases), "bar": BAR}


def logistic(features: Sequence[Mapping[str, np.ndarray]], wanted: np.ndarray) -> dict[str, float]:
    inputs = np.concatenate([np.array(list(each.values()), float).T for each in features])

    def loss(tried: np.ndarray) -> tuple[float, np.ndarray]:
        scores = inputs @ tried
        return (np.logaddexp(0, scores) - wanted * scores).sum() + tried @ tried, (
            special.expit(scores) - wanted
        ) @ inputs + 2 * tried

    best = optimize.minimize(loss, np.zeros(inputs.shape[1]), jac=True, method="L-BFGS-B").x
    return dict(zip(features[0], np.round(best, 2).tolist(), strict=True))
