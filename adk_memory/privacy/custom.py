"""A policy's own recognizers and word lists."""

import re
import threading
from collections.abc import Collection, Iterator

import spacy
from presidio_analyzer import EntityRecognizer, RecognizerResult
from presidio_analyzer.nlp_engine import SpacyNlpEngine

from adk_memory.errors import ConfigurationError
from adk_memory.privacy.findings import Finding
from adk_memory.privacy.views import plain_spelling

# Presidio compares each result with every other, so a long text is read in overlapping windows.
_WINDOW, _OVERLAP = 4000, 500
_SURROGATE = re.compile("[\ud800-\udfff]")


class TermList:
    """Finds whole words and phrases, whatever their case, accents or spacing."""

    def __init__(self, terms: Collection[str]) -> None:
        spellings = sorted({tuple(plain_spelling(term).split()) for term in terms} - {()}, key=_longest_first)
        choices = "|".join(r"\s+".join(map(re.escape, words)) for words in spellings)
        self._pattern = re.compile(rf"(?<![a-z0-9])(?:{choices})(?![a-z0-9])", re.IGNORECASE) if choices else None

    def spans(self, text: str) -> list[tuple[int, int]]:
        return [match.span() for match in self._pattern.finditer(text)] if self._pattern else []

    def has(self, text: str) -> bool:
        """Whether the whole text is one of the terms."""
        return bool(self._pattern and self._pattern.fullmatch(plain_spelling(text).strip()))


def _longest_first(words: tuple[str, ...]) -> int:
    return -len(" ".join(words))


class AddedRecognizers:
    """Runs Presidio recognizers over a blank spaCy pipeline.

    They are called directly, as Presidio's AnalyzerEngine would log the words around each finding at DEBUG.
    """

    def __init__(self, recognizers: Collection[EntityRecognizer]) -> None:
        self._recognizers = recognizers
        self._engine = SpacyNlpEngine(models=[{"lang_code": "en", "model_name": "blank"}])
        self._nlp = spacy.blank("en")
        self._lock = threading.Lock()
        self._engine.nlp = {"en": self._nlp}  # type: ignore[assignment]

    def find(self, text: str) -> Iterator[Finding]:
        text = _SURROGATE.sub(" ", text)
        for offset in range(0, max(len(text) - _OVERLAP, 1), _WINDOW - _OVERLAP):
            window = text[offset : offset + _WINDOW]
            for result in self._analyze(window):
                start, end = max(result.start, 0), min(result.end, len(window))
                if result.score > 0 and start < end:
                    yield Finding(result.entity_type, offset + start, offset + end, result.score)

    def _analyze(self, text: str) -> list[RecognizerResult]:
        results = []
        # Outside a memory zone, spaCy would keep every word it has read.
        with self._lock, self._nlp.memory_zone():
            artifacts = self._engine.process_text(text, "en")
            for recognizer in self._recognizers:
                found = recognizer.analyze(text, recognizer.supported_entities, artifacts) or []
                if any(result.entity_type not in recognizer.supported_entities for result in found):
                    name = type(recognizer).__name__
                    raise ConfigurationError(f"{name} found a type that is not in its supported_entities.")
                results += found
        return results
