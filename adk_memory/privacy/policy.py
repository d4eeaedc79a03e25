"""What counts as an identifier."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from adk_memory._util.validation import NotBlank, checked_options
from adk_memory.errors import ConfigurationError

if TYPE_CHECKING:
    from presidio_analyzer import EntityRecognizer
    from presidio_anonymizer import OperatorConfig
    from presidio_anonymizer.operators import Operator

    _Words = Collection[str]
    _Recognizers = Collection[EntityRecognizer]
    _Operators = Mapping[str, OperatorConfig]
    _OperatorClasses = Collection[type[Operator]]
else:  # What pydantic turns them into. Presidio takes seconds to import.
    _Words = frozenset[NotBlank]
    _Recognizers = _OperatorClasses = tuple[Any, ...]
    _Operators = dict[str, Any]

DEFAULT_NER_MODEL = "built-in"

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


@checked_options
@dataclass(frozen=True, kw_only=True)
class PrivacyPolicy:
    """What to remove. The default is the clinical preset."""

    entities: _Words = CLINICAL_ENTITIES
    """The built-in types to remove."""
    keep: _Words = ()
    """Types to leave in the text, whatever `entities` and `recognizers` say."""
    allow: _Words = field(default=(), repr=False)
    """Words and phrases that stay, unless they are only part of an identifier."""
    deny: _Words = field(default=(), repr=False)
    """Words and phrases that always go, as `[CUSTOM]`."""
    restore: _Words | None = None
    """The types that reversible mode keeps recoverable. None is all."""
    visible: _Words = ()
    """Types that the shield lets the model see, though they are still removed from what is stored."""
    recognizers: _Recognizers = ()
    """Presidio recognizers to run beside the built-in ones."""
    score_threshold: float = 0.0
    """The least score at which those recognizers' results go."""
    operators: _Operators = field(default_factory=dict, hash=False, repr=False)
    """Presidio operators by type, in place of placeholders."""
    operator_classes: _OperatorClasses = ()
    """Operators of your own, which `operators` may then name."""
    ner_model: NotBlank = DEFAULT_NER_MODEL
    """A BERT token classifier, by its name on the Hugging Face hub or its folder, in place of the built-in tagger."""

    def __post_init__(self) -> None:
        # Stored immutably, so that a policy can key a cache.
        for name in ("entities", "keep", "allow", "deny", "visible", *["restore"] * (self.restore is not None)):
            object.__setattr__(self, name, frozenset(getattr(self, name)))
        object.__setattr__(self, "recognizers", tuple(map(_checked, self.recognizers)))
        object.__setattr__(self, "operator_classes", tuple(self.operator_classes))
        if not all(hasattr(each, "operator_name") for each in self.operators.values()):
            raise ConfigurationError("operators takes Presidio's OperatorConfig for each type.")
        if (
            unknown := {
                *self.entities,
                *self.keep,
                *self.visible,
                *(self.restore or ()),
                *self.operators.keys() - {"DEFAULT"},
            }
            - self.known_entities
        ):
            raise ConfigurationError(
                f"Unknown entity type {', '.join(sorted(unknown))}. "
                f"Choose from {', '.join(sorted(self.known_entities))}."
            )
        if {term.casefold() for term in self.allow} & {term.casefold() for term in self.deny}:
            raise ConfigurationError("A term is in both the allow list and the deny list. Take it out of one.")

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


def _checked(recognizer: object) -> "EntityRecognizer":
    from presidio_analyzer import EntityRecognizer

    if not isinstance(recognizer, EntityRecognizer):
        raise ConfigurationError(f"recognizers takes Presidio recognizers, not {type(recognizer).__name__}.")
    if recognizer.supported_language != "en":
        raise ConfigurationError(f"{type(recognizer).__name__} must be made with supported_language='en'.")
    if unfit := [entity for entity in recognizer.supported_entities if not _TYPE_NAME.fullmatch(entity)]:
        raise ConfigurationError(
            f"The entity type {unfit[0]!r} cannot be a placeholder. Use up to 40 capitals, digits and "
            "underscores, such as EMPLOYEE_ID."
        )
    return recognizer
