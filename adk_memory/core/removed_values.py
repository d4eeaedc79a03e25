"""What any process has removed for one user, known again by the keyed digests that their memories hold."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from adk_memory.core.terms import Names, Vocabulary
from adk_memory.privacy.placeholders import PLACEHOLDER, fold
from adk_memory.privacy.redaction import suffix


@dataclass(frozen=True)
class RemovedValues:
    vocabulary: Vocabulary
    types: Mapping[str, str] = field(default_factory=dict)
    """By the suffix of each pseudonym, which is a digest of its whole value."""
    name_words: frozenset[str] = frozenset()
    """The terms of each word of a person's name."""

    def __len__(self) -> int:
        return len(self.types)

    def __call__(self, value: str) -> str | None:
        key, namespace = self.vocabulary.key, self.vocabulary.namespace
        if key is None or not self.types:
            return None
        is_in_a_name = value.isalpha() and self.vocabulary.term(fold(value)) in self.name_words
        return "PERSON" if is_in_a_name else self.types.get(suffix(key, value, namespace))

    def with_those_of(self, texts: Iterable[str], names: Names) -> Self:
        found = (match for text in texts for match in PLACEHOLDER.finditer(text))
        new = {
            match["suffix"]: match["type"] for match in found if match["suffix"] and match["suffix"] not in self.types
        }
        words = [term for each, entity_type in new.items() if entity_type == "PERSON" for term in names.get(each, ())]
        return replace(self, types={**self.types, **new}, name_words=self.name_words.union(words)) if new else self
