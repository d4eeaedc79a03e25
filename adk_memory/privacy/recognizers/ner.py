"""People, places and organisations, as a BERT token classifier reads them."""

import re
from collections.abc import Iterator

import numpy as np
from presidio_analyzer import EntityRecognizer, RecognizerResult
from presidio_analyzer.nlp_engine import NlpArtifacts

from adk_memory.errors import ConfigurationError
from adk_memory.inference import load_encoder
from adk_memory.privacy.findings import Finding

_TYPES = ("PERSON", "LOCATION", "ORGANIZATION")
_TYPE_OF_LABEL = {
    **dict.fromkeys(["PER", "PERSON", "NAME", "PATIENT", "DOCTOR", "STAFF", "HCW"], "PERSON"),
    **dict.fromkeys(["LOC", "LOCATION", "GPE", "CITY", "STREET", "FAC", "HOSP", "HOSPITAL"], "LOCATION"),
    **dict.fromkeys(["ORG", "ORGANIZATION", "PATORG"], "ORGANIZATION"),
}
# A leak costs more than a lost word, so a word need not be more likely a name than not.
_THRESHOLD = 0.3
_JOINS_A_NAME = re.compile(r" ?[-'&]? ?|\. ?|'s ")
_HAS_LATIN_WORD = re.compile(r"[A-Za-z]{2}")
# Long runs without a space are numbers, keys or rules drawn in text. They cost the model a token a character.
_NOT_PROSE = re.compile(r"[^A-Za-z]{48,}|[A-Za-z0-9+=]{48,}")


class NerRecognizer(EntityRecognizer):
    """Reports every name the model sees. Which of them identify someone is for `people` and `places` to say."""

    def __init__(self, model: str) -> None:
        self._model = model
        super().__init__(supported_entities=list(_TYPES))

    def load(self) -> None:
        self._encoder = load_encoder(self._model)
        types = [_TYPE_OF_LABEL.get(re.sub(r"^[BIESLU]-", "", label.upper())) for label in self._encoder.labels]
        if "PERSON" not in types:
            raise ConfigurationError(f"The model {self._model!r} has no label for people, such as B-PER.")
        self._label_is_type = np.array([[found == wanted for wanted in _TYPES] for found in types], np.float32)

    def analyze(
        self, text: str, entities: list[str], nlp_artifacts: NlpArtifacts | None = None
    ) -> list[RecognizerResult]:
        return [
            RecognizerResult(mention.entity_type, mention.start, mention.end, mention.score)
            for mention in self.find(text)
            if mention.entity_type in entities
        ]

    def find(self, text: str) -> Iterator[Finding]:
        run: list[tuple[int, int, np.ndarray]] = []
        for word in self._named_words(text):
            if run and not _JOINS_A_NAME.fullmatch(text, run[-1][1], word[0]):
                yield _mention(run)
                run = []
            run.append(word)
        if run:
            yield _mention(run)

    def _named_words(self, text: str) -> Iterator[tuple[int, int, np.ndarray]]:
        """Each word that may be part of a name, with its chance of being each type."""
        if not _HAS_LATIN_WORD.search(text):
            return
        [tokens] = self._encoder.classify([_NOT_PROSE.sub(lambda run: " " * len(run[0]), text)])
        if not tokens.words:
            return
        firsts = np.flatnonzero(np.diff(tokens.words, prepend=-1))
        lasts = np.append(firsts[1:], len(tokens.words)) - 1
        odds = np.exp(tokens.logits[firsts] - tokens.logits[firsts].max(axis=1, keepdims=True))
        chances = (odds / odds.sum(axis=1, keepdims=True)) @ self._label_is_type
        for word in np.flatnonzero(chances.sum(axis=1) >= _THRESHOLD):
            start, end = tokens.offsets[firsts[word]][0], tokens.offsets[lasts[word]][1]
            if text[start].isalpha() and text[start:end].isascii():
                yield start, end, chances[word]


def _mention(run: list[tuple[int, int, np.ndarray]]) -> Finding:
    chances = np.mean([word[2] for word in run], axis=0)
    return Finding(_TYPES[int(chances.argmax())], run[0][0], run[-1][1], min(1.0, round(float(chances.sum()), 3)))
