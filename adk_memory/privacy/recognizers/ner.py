"""People and places: a BERT token classifier proposes, and the words around each name decide."""

import re

import numpy as np
from presidio_analyzer import EntityRecognizer, RecognizerResult
from presidio_analyzer.nlp_engine import NlpArtifacts

from adk_memory.errors import ConfigurationError
from adk_memory.inference import load_encoder
from adk_memory.privacy.recognizers import addresses, facilities, mentions, people
from adk_memory.privacy.recognizers.reading import Reading, Verdict
from adk_memory.privacy.recognizers.rules import as_results
from adk_memory.privacy.vocabulary import is_everyday, is_medical

NAMED_ENTITIES = frozenset({"PERSON", "LOCATION", "ADDRESS", "FACILITY", "ORGANIZATION"})

# In the order of a Verdict's fields.
_LABELS = (
    {"PER", "PERSON", "NAME", "PATIENT", "DOCTOR", "STAFF", "HCW"},
    {"LOC", "LOCATION", "GPE", "CITY", "STREET", "FAC", "HOSP", "HOSPITAL"},
    {"ORG", "ORGANIZATION", "PATORG"},
)
# Tables of numbers, encoded data and ruled lines would cost the model a token a character.
_NOT_PROSE = re.compile(r"[^A-Za-z]{48,}|[A-Za-z0-9+=]{48,}")
_LATIN_WORD = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}")
_SHORT = 40
_WORDS_OF_CODE = {"max", "min", "len", "mark", "bill", "grant", "long", "price", "val", "col", "dir", "dev"}


class NerRecognizer(EntityRecognizer):
    def __init__(self, model: str) -> None:
        self._model = model
        super().__init__(supported_entities=sorted(NAMED_ENTITIES))

    def load(self) -> None:
        self._encoder = load_encoder(self._model)
        labels = [re.sub(r"^[BIESLU]-", "", label.upper()) for label in self._encoder.labels]
        if not _LABELS[0].intersection(labels):
            raise ConfigurationError(f"The model {self._model!r} has no label for people, such as B-PER.")
        self._kind_of_label = np.array([[label in kind for kind in _LABELS] for label in labels], np.float32)

    def analyze(
        self,
        text: str,
        entities: list[str],
        nlp_artifacts: NlpArtifacts | None = None,
        *,
        unmasked: str | None = None,
        start: int = 0,
    ) -> list[RecognizerResult]:
        """The model reads from `start`. `unmasked` is the text with a natural word in place of each mask."""
        verdicts = self._verdicts((unmasked or text)[start:], start) if _may_hold_a_name(text[start:]) else {}
        reading = Reading(text, verdicts)
        sites = [*addresses.find(reading), *facilities.find(reading)]
        found = [*sites, *people.introduced(reading), *mentions.find(reading)]
        return as_results([*found, *people.repeated(reading, found)], entities)

    def _verdicts(self, text: str, offset: int) -> dict[int, Verdict]:
        if len(text) > _SHORT or " " in text:
            return self._read(_NOT_PROSE.sub(lambda run: " " * len(run[0]), text), offset)
        # The model reads a lone word as a headline, in which anything may be a name. A sentence settles it.
        verdicts = self._read(f"it is {text}.", offset - len("it is "))
        verdict = verdicts.get(offset, Verdict())
        if text.isalpha() and verdict.rare and verdict.person + verdict.place < 0.5:
            # That sentence lets unfamiliar surnames pass as adjectives.
            return self._read(f"field {text} is set", offset - len("field "))
        return verdicts

    def _read(self, text: str, offset: int) -> dict[int, Verdict]:
        [tokens] = self._encoder.classify([text])
        if not tokens.words:
            return {}
        firsts = np.flatnonzero(np.diff(tokens.words, prepend=-1))
        pieces = np.diff(firsts, append=len(tokens.words))
        odds = np.exp(tokens.logits[firsts] - tokens.logits[firsts].max(axis=1, keepdims=True))
        chances = (odds / odds.sum(axis=1, keepdims=True)) @ self._kind_of_label
        return {
            offset + tokens.offsets[first][0]: Verdict(person, place, organization, rare=count > 1)
            for first, (person, place, organization), count in zip(
                firsts.tolist(), chances.tolist(), pieces.tolist(), strict=True
            )
        }


def _may_hold_a_name(text: str) -> bool:
    """Spares the model other scripts, and the short keys and values of structured data."""
    if len(text) > _SHORT:
        return bool(_LATIN_WORD.search(text))
    words = _LATIN_WORD.findall(text)
    if "_" in text and " " not in text:
        words = [word for word in words if word not in _WORDS_OF_CODE]
    return any(word[0].isupper() for word in words[1:]) or not all(
        is_everyday(word) or is_medical(word) for word in map(str.lower, words)
    )
