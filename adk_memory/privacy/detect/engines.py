"""Presidio's two engines, set up to log no text, to keep findings apart, and to take linear time."""

import copy
import re
import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import spacy
from presidio_analyzer import AnalyzerEngine, EntityRecognizer, RecognizerRegistry, RecognizerResult
from presidio_analyzer.context_aware_enhancers import ContextAwareEnhancer
from presidio_analyzer.nlp_engine import NlpArtifacts, NoOpNlpEngine, SpacyNlpEngine
from presidio_anonymizer import AnonymizerEngine, OperatorConfig
from presidio_anonymizer import RecognizerResult as Span
from presidio_anonymizer.entities import InvalidParamError
from presidio_anonymizer.operators import Operator, OperatorType

from adk_memory._util.batching import batches
from adk_memory.errors import ConfigurationError
from adk_memory.privacy.findings import Finding
from adk_memory.privacy.policy import PrivacyPolicy

# Presidio compares each result with every other, so a long text is read in windows. The margin holds a private key.
_WINDOW, _BEFORE, _AFTER = 16_000, 300, 3500
_REPLACED_AT_ONCE = 100
_CONTEXT_WORDS = 5
_BLANK = [{"lang_code": "en", "model_name": "blank"}]
_SURROGATE = re.compile("[\ud800-\udfff]")


class Analyzer:
    """With `tokens`, recognizers get those of a blank spaCy pipeline."""

    def __init__(
        self, recognizers: Collection[EntityRecognizer], *, tokens: bool = False, threshold: float = 0
    ) -> None:
        self._supported = {entity for recognizer in recognizers for entity in recognizer.supported_entities}
        self._nlp, self._lock = spacy.blank("en") if tokens else None, threading.Lock()
        nlp_engine: Any = (SpacyNlpEngine if tokens else NoOpNlpEngine)(models=_BLANK)
        nlp_engine.nlp = {"en": self._nlp}
        self._engine = AnalyzerEngine(
            RecognizerRegistry(list(recognizers)),
            nlp_engine,
            default_score_threshold=threshold,
            context_aware_enhancer=_QuietEnhancer(),
        )

    def find(self, text: str, entities: Collection[str]) -> Iterator[Finding]:
        text, wanted = _SURROGATE.sub(" ", text), sorted(self._supported.intersection(entities))
        for own in range(0, len(text) if wanted else 0, _WINDOW):
            shift = max(0, own - _BEFORE)
            window = text[shift : own + _WINDOW + _AFTER]
            with self._forgetting():
                results = self._engine.analyze(window, "en", wanted)
            for result in results:
                if result.entity_type not in self._supported:
                    raise ConfigurationError("A recognizer found a type that is not in its supported_entities.")
                start, end = shift + max(result.start, 0), shift + min(result.end, len(window))
                if result.score > 0 and result.entity_type in wanted and start < min(end, own + _WINDOW) and end > own:
                    yield Finding(result.entity_type, start, end, result.score)

    @contextmanager
    def _forgetting(self) -> Iterator[None]:
        """Outside a memory zone, spaCy would keep every word that it has read."""
        if self._nlp is None:
            yield
            return
        with self._lock, self._nlp.memory_zone():
            yield


def lenient_copy(recognizer: EntityRecognizer) -> EntityRecognizer:
    """Presidio passes arguments by name, and drops results that bear another recognizer's id. This copy allows both."""

    def analyze(text: str, entities: list[str], nlp_artifacts: NlpArtifacts) -> list[RecognizerResult]:
        results = recognizer.analyze(text, recognizer.supported_entities, nlp_artifacts) or []
        for result in results:
            own = {RecognizerResult.RECOGNIZER_IDENTIFIER_KEY: recognizer.id}
            result.recognition_metadata = {**(result.recognition_metadata or {}), **own}
        return results

    vars(copied := copy.copy(recognizer)).update(analyze=analyze)
    return copied


class _QuietEnhancer(ContextAwareEnhancer):
    """Raises a score by a recognizer's context words as Presidio's own does, which logs the words that it reads."""

    def __init__(self) -> None:
        super().__init__(0.35, 0.4, _CONTEXT_WORDS, 0)

    def enhance_using_context(
        self,
        text: str,
        raw_results: list[RecognizerResult],
        nlp_artifacts: NlpArtifacts,
        recognizers: list[EntityRecognizer],
        context: list[str] | None = None,
    ) -> list[RecognizerResult]:
        contexts = {recognizer.id: recognizer.context for recognizer in recognizers if recognizer.context}
        for result in raw_results if contexts else ():
            about = result.recognition_metadata
            before = " ".join(re.findall(r"\w+", text[max(0, result.start - 200) : result.start])[-_CONTEXT_WORDS:])
            words = contexts.get(about[RecognizerResult.RECOGNIZER_IDENTIFIER_KEY], ())
            is_raised = about.get(RecognizerResult.IS_SCORE_ENHANCED_BY_CONTEXT_KEY)
            if not is_raised and any(word.lower() in before.lower() for word in words):
                raised = max(result.score + self.context_similarity_factor, self.min_score_with_context_similarity)
                result.score = min(raised, self.MAX_SCORE)
        return raw_results


class Anonymizer(AnonymizerEngine):
    def __init__(self, policy: PrivacyPolicy) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._operators = dict(policy.operators)
        self.add_anonymizer(_Placeholder)
        for operator in policy.operator_classes:
            self.add_anonymizer(operator)
        if unknown := {each.operator_name for each in self._operators.values()}.difference(self.get_anonymizers()):
            raise ConfigurationError(f"Presidio has no operator {min(unknown)!r}. Add its class to operator_classes.")

    def replace(self, text: str, findings: Sequence[Finding], placeholder: Callable[[str, str], str]) -> list[str]:
        """What stands in for each finding. `placeholder(type, value)` serves the types that have no operator."""
        operators = dict(self._operators)
        if "DEFAULT" not in operators:
            operators["DEFAULT"] = OperatorConfig("placeholder", {"of": placeholder})
        replacements: list[str] = []
        for part in batches(findings, _REPLACED_AT_ONCE):  # It copies the text for each finding.
            shift = part[0].start
            spans = [Span(each.entity_type, each.start - shift, each.end - shift, each.score) for each in part]
            try:  # Unmerged, since two values side by side have two pseudonyms.
                done = self.anonymize(text[shift : part[-1].end], spans, operators, merge_entities_with_spaces=False)
            except InvalidParamError:
                raise ConfigurationError("An operator refused its parameters. Check the policy's operators.") from None
            replacements += [item.text or "" for item in reversed(done.items)]
        return replacements

    def _remove_conflicts_and_get_text_manipulation_data(self, analyzer_results: list[Span], *_: Any) -> list[Span]:
        return analyzer_results  # They never overlap.


class _Placeholder(Operator):
    def operate(self, text: str, params: Any = None) -> str:
        return str(params["of"](params["entity_type"], text))

    def validate(self, params: Any = None) -> None:
        """Only this package passes them."""

    def operator_name(self) -> str:
        return "placeholder"

    def operator_type(self) -> OperatorType:
        return OperatorType.Anonymize
