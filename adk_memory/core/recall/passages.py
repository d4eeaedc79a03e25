"""Cutting a text to the part that bears on a query."""

from adk_memory.context.text import shorten
from adk_memory.core.words import sentences, telling_stems


def passage(text: str, query: str, limit: int) -> str:
    """The run of sentences that holds most of the query's words, or else the start."""
    if len(text) <= limit:
        return text
    parts, asked = sentences(text), telling_stems(query)
    holds = [asked & telling_stems(part) for part in parts]
    runs = []
    for start in range(len(parts)):
        end = start + 1
        while end < len(parts) and len(" ".join(parts[start : end + 1])) <= limit:
            end += 1
        # What a sentence announces follows it, so a run that opens with the words is better than one that ends so.
        runs.append((len(set().union(*holds[start:end])), len(holds[start]), -start, end))
    *_, back, end = max(runs)
    kept = shorten(" ".join(parts[-back:end]), limit)
    return " ".join(["[…]"] * (back < 0) + [kept] + ["[…]"] * (end < len(parts)))


def question_in(text: str) -> str:
    """The last thing that it asks."""
    parts = sentences(text)
    return shorten(next((part for part in reversed(parts) if "?" in part), parts[-1]), 200)
