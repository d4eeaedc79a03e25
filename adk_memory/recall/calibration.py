"""What "unrelated" looks like to an embedder.

One model scores unrelated texts 0.0, and another 0.8. So each is shown the same small talk once, to learn the
directions that all its vectors share, and how far chance alone moves a score.
"""

import asyncio
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from adk_memory.backends.vector.catalog import Catalog

_SMALL_TALK = {
    "tide times": "The tide was low when the boats came back to the harbour.",
    "bar chart": "Could you convert these figures into a bar chart?",
    "what did I paint?": "I finally finished painting the fence on Saturday.",
    "how is granite formed?": "Granite forms when magma cools slowly underground.",
    "train delays": "Our train was delayed, so we missed the first act.",
    "bylaws of the committee": "The committee postponed its vote on the new bylaws.",
    "beekeeping": "My neighbour keeps bees and sells the honey.",
    "what was the summary?": "Sure, here is a short summary of the main points.",
    "paper folding": "Fold the paper in half and cut along the dotted line.",
    "how to tie a bow tie": "I can never remember how to tie a bow tie.",
    "football referee": "The referee added four minutes to the second half.",
    "compound interest": "Interest is compounded quarterly on this kind of bond.",
    "glaciers": "We watched a documentary about glaciers.",
    "printer toner": "The printer on the second floor is out of toner again.",
    "what is a sonnet?": "A sonnet has fourteen lines.",
    "curtain colour": "I think the blue curtains looked better.",
    "moons of Jupiter": "Jupiter has dozens of small moons.",
    "what was the plan?": "That sounds like a sensible plan to me.",
    "bronze age pottery": "The museum is showing pottery from the bronze age.",
    "where is my umbrella?": "I left my umbrella at the library.",
    "wheat prices": "Wheat prices rose after the dry season.",
    "ladder": "Is the ladder still in the shed?",
    "who tunes pianos?": "She tunes pianos for a living.",
    "bridge repairs": "The bridge will be closed for repairs.",
    "moths": "Moths are drawn to the porch light.",
    "which seat do I prefer?": "I prefer the window seat in the lecture hall.",
    "Latin grammar": "Latin nouns change their endings by case.",
    "bicycle chain": "My bicycle chain keeps slipping.",
    "candles": "The candles burned down before midnight.",
    "where do the crates go?": "Please stack the crates by the loading dock.",
    "chess openings": "Chess openings take a long time to learn.",
    "was that clear?": "Thanks, that clears it up.",
}
_USUAL_NOISE = 0.05
_LEAST_NOISE = 0.02
_FEWEST_DIMENSIONS = 16


@dataclass(frozen=True)
class Calibration:
    shared_directions: NDArray[np.float32]
    noise: float
    """The standard deviation of a focused query's cosine with unrelated texts."""

    @classmethod
    async def measure(cls, catalog: Catalog, dimension: int) -> Self:
        if dimension < _FEWEST_DIMENSIONS:  # No direction to spare.
            return cls(np.zeros((0, dimension), np.float32), _USUAL_NOISE)
        questions, statements = list(_SMALL_TALK), list(_SMALL_TALK.values())
        embedded = await catalog.embed_documents(statements + questions, allow_zero=True)
        documents, queries = embedded[: len(statements)], embedded[len(statements) :]
        # Most hosted models embed a query as they do a document, which saves a request for each.
        if await catalog.embed_query(questions[0]) @ queries[0] < 0.999:
            queries = np.array(await asyncio.gather(*map(catalog.embed_query, questions)))

        _, strengths, directions = np.linalg.svd([documents.mean(axis=0), queries.mean(axis=0)], full_matrices=False)
        shared = directions[strengths > 1e-3].astype(np.float32)
        scores = np.array([_without(query, shared) for query in queries]) @ documents.T
        noise = float(scores[~np.eye(len(scores), dtype=bool)].std())
        return cls(shared, max(noise, _LEAST_NOISE) if noise > 1e-3 else _USUAL_NOISE)

    def focus(self, query: NDArray[np.float32]) -> NDArray[np.float32]:
        """The query less what all texts share, so that unrelated ones score about zero. It may be zero."""
        return _without(query, self.shared_directions)


def _without(vector: NDArray[np.float32], directions: NDArray[np.float32]) -> NDArray[np.float32]:
    rest: NDArray[np.float32] = vector - (directions @ vector) @ directions
    length = float(np.linalg.norm(rest))
    return rest / length if length > 1e-3 else np.zeros_like(rest)
