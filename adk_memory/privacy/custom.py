"""A policy's own recognizers and word lists."""

import re
from collections.abc import Collection, Iterator

import spacy
from presidio_analyzer import EntityRecognizer
from presidio_analyzer.nlp_engine import SpacyNlpEngine

from adk_memory.privacy.findings import Finding
from adk_memory.privacy.views import plain_spelling

# Presidio compares each result with every other, so a long text is read in overlapping windows.
_WINDOW, _OVERLAP = 4000, 500


class TermList:
    """Finds whole words and phrases, whatever their case, accents or spacing."""

    def __init__(self, terms: Collection[str]) -> None:
        spellings = sorted({tuple(plain_spelling(term).split()) for term in terms} - {()}, key=_longest_first)
        choices = "|".join(r"\s+".join(map(re.escape, words)) for words in spellings)
        self._pattern = re.compile(rf"(?<![a-z0-9])(?:{choices})(?![a-z0-9])", re.IGNORECASE) if choices else None

    def spans(self, text: str) -> list[tuple[int, int]]:
        return [match.span() for match in self._pattern.finditer(text)] if self._pattern else []


def _longest_first(words: tuple[str, ...]) -> int:
    return -len(" ".join(words))


class AddedRecognizers:
    """Runs Presidio recognizers over a blank spaCy pipeline.

    They are called directly, as Presidio's AnalyzerEngine would log the words around each finding at DEBUG.
    """

    def __init__(self, recognizers: Collection[EntityRecognizer]) -> None:
        self._recognizers = recognizers
        self._engine = SpacyNlpEngine(models=[{"lang_code": "en", "model_name": "blank"}])
        self._engine.nlp = {"en": spacy.blank("en")}  # type: ignore[assignment]

    def find(self, text: str) -> Iterator[Finding]:
        for offset in range(0, max(len(text) - _OVERLAP, 1), _WINDOW - _OVERLAP):
            window = text[offset : offset + _WINDOW]
            artifacts = self._engine.process_text(window, "en")
            for recognizer in self._recognizers:
                for result in recognizer.analyze(window, recognizer.supported_entities, artifacts) or []:
                    if result.score > 0 and 0 <= result.start < min(result.end, len(window)):
                        end = min(result.end, len(window))
                        yield Finding(result.entity_type, offset + result.start, offset + end, result.score)
