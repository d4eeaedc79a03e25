"""What counts as an identifier."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from adk_memory.errors import ConfigurationError

if TYPE_CHECKING:
    from presidio_analyzer import EntityRecognizer

DEFAULT_NER_MODEL = "dslim/bert-base-NER-uncased"

# fmt: off
CLINICAL_ENTITIES = frozenset({
    "PERSON", "LOCATION", "ADDRESS", "FACILITY", "DATE", "AGE",
    "PHONE", "EMAIL", "URL", "IP_ADDRESS", "USERNAME",
    "SSN", "MRN", "HEALTH_PLAN", "ACCOUNT", "LICENSE", "DEVICE", "VEHICLE", "ID",
    "CREDIT_CARD", "IBAN", "SECRET",
})
# fmt: on
DENIED = "CUSTOM"
BUILT_IN_ENTITIES = CLINICAL_ENTITIES | {"ORGANIZATION", DENIED}

_TYPE_NAME = re.compile(r"[A-Z][A-Z0-9_]{0,39}")


@dataclass(frozen=True, kw_only=True)
class PrivacyPolicy:
    """What to remove. The default is clinical; `PrivacyPolicy(keep={"LOCATION", "DATE"})` suits a general assistant."""

    entities: Collection[str] = CLINICAL_ENTITIES
    """The built-in types to remove."""
    keep: Collection[str] = ()
    """Types to leave in the text, whatever `entities` and `recognizers` say."""
    allow: Collection[str] = field(default=(), repr=False)
    """Words and phrases that stay, unless they are only part of an identifier."""
    deny: Collection[str] = field(default=(), repr=False)
    """Words and phrases that always go, as `[CUSTOM]`."""
    recognizers: Collection["EntityRecognizer"] = ()
    """Presidio recognizers to run beside the built-in ones."""
    ner_model: str = DEFAULT_NER_MODEL
    """A BERT token classifier, by its name on the Hugging Face hub or its folder."""

    def __post_init__(self) -> None:
        # Stored immutably, so that a policy can key a cache.
        for name in ("entities", "keep", "allow", "deny"):
            object.__setattr__(self, name, _strings(name, getattr(self, name)))
        object.__setattr__(self, "recognizers", _recognizers(self.recognizers))
        if unknown := {*self.entities, *self.keep} - self.known_entities:
            raise ConfigurationError(
                f"Unknown entity type {', '.join(sorted(unknown))}. "
                f"Choose from {', '.join(sorted(self.known_entities))}."
            )
        if {term.casefold() for term in self.allow} & {term.casefold() for term in self.deny}:
            raise ConfigurationError("A term is in both the allow list and the deny list. Take it out of one.")
        if not isinstance(self.ner_model, str) or not self.ner_model.strip():
            raise ConfigurationError("ner_model must be a model's name on the hub, or its folder, as a string.")

    @property
    def known_entities(self) -> frozenset[str]:
        """Every type that has a placeholder, removed under this policy or not."""
        return BUILT_IN_ENTITIES | self._added_entities

    @property
    def removed_entities(self) -> frozenset[str]:
        return frozenset({*self.entities, *self._added_entities} - {*self.keep} | {DENIED})

    @property
    def _added_entities(self) -> set[str]:
        return {entity for recognizer in self.recognizers for entity in recognizer.supported_entities}


def _strings(name: str, values: object) -> frozenset[str]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise ConfigurationError(f"{name} takes a list of strings, not {type(values).__name__}.")
    listed = list(values)
    if not all(isinstance(value, str) and value.strip() for value in listed):
        raise ConfigurationError(f"Each item of {name} must be a string that is not blank.")
    return frozenset(listed)


def _recognizers(values: object) -> tuple["EntityRecognizer", ...]:
    if not isinstance(values, Iterable):
        raise ConfigurationError(f"recognizers takes a list, not {type(values).__name__}.")
    recognizers = tuple(values)
    for recognizer in recognizers:
        from presidio_analyzer import EntityRecognizer

        if not isinstance(recognizer, EntityRecognizer):
            raise ConfigurationError(f"recognizers takes Presidio recognizers, not {type(recognizer).__name__}.")
        if recognizer.supported_language != "en":
            raise ConfigurationError(f"{type(recognizer).__name__} must be made with supported_language='en'.")
        for entity in recognizer.supported_entities:
            if not _TYPE_NAME.fullmatch(entity):
                raise ConfigurationError(
                    f"The entity type {entity!r} cannot be a placeholder. Use up to 40 capitals, digits and "
                    "underscores, such as EMPLOYEE_ID."
                )
    return recognizers
