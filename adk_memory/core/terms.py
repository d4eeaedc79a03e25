"""Keywords as digests, which lets a removed name be found without being kept."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from adk_memory.core.words import STOP_WORDS, split_words, stem
from adk_memory.privacy.keys import Key
from adk_memory.privacy.placeholders import PLACEHOLDER
from adk_memory.privacy.policy import BUILT_IN_ENTITIES

TERM_LENGTH = 16
_ACRONYM = re.compile(r"\b[A-Z]{2,}\b")
_FILLER = frozenset({"the", "of", "and", "at", "in", "on", "for", "to", "is", "my"})
_KNOWN_AS = {
    "ADDRESS": "address",
    "EMAIL": "email",
    "PHONE": "phone number",
    "URL": "link website",
    "USERNAME": "username",
    "ID": "number reference",
    "MRN": "number mrn",
    "SSN": "number ssn",
    "IBAN": "number iban",
    "CREDIT_CARD": "number card",
    **dict.fromkeys(["ACCOUNT", "HEALTH_PLAN", "LICENSE", "DEVICE", "VEHICLE"], "number"),
}

Names = Mapping[str, Sequence[str]]
"""For each pseudonym's suffix, the terms of the words it replaced."""


def digest(*parts: object) -> str:
    """An id that follows from its parts."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def turn_term(session_id: str | None, position: int) -> str:
    """The term that only one turn of a conversation holds, by which a store can find a hit's neighbours."""
    return digest("turn", session_id, position)[:TERM_LENGTH]


@dataclass(frozen=True)
class Vocabulary:
    """The terms of one namespace. With a key, they tell a store nothing about a query."""

    key: Key | None
    namespace: str

    def term(self, word: str) -> str:
        if self.key is None:
            return digest(self.namespace, word)[:TERM_LENGTH]
        return self.key.token(f"term:{word}", scope=self.namespace)

    def pseudonym_term(self, suffix: str) -> str:
        return self.term(f"[{suffix}]")

    def names(self, originals: Mapping[str, str]) -> dict[str, list[str]]:
        names = {}
        for placeholder, value in originals.items():
            match = PLACEHOLDER.fullmatch(placeholder)
            # Nobody searches by password, and its digest would only help to guess it.
            if match and match["type"] != "SECRET":
                words = [word for word in split_words(value) if is_telling(word)]
                names[match["suffix"]] = [self.term(word) for word in words[:16]]
        return names

    def terms(self, text: str, names: Names) -> list[str]:
        """The terms of a redacted text, with those of the words that its pseudonyms replaced."""
        plain = without_placeholders(text)
        ignored = STOP_WORDS if plain.isupper() else STOP_WORDS.difference(map(str.lower, _ACRONYM.findall(plain)))
        terms = [self.term(stem(word)) for word in split_words(plain) if word not in ignored]
        for suffix in suffixes(text):
            terms += [self.pseudonym_term(suffix), *names.get(suffix, ())]
        return terms

    def type_terms(self, text: str) -> list[str]:
        """What the removed values are asked for by: "I live at [ADDRESS]" answers "what is my address?"."""
        words = (word for match in PLACEHOLDER.finditer(text) for word in _KNOWN_AS.get(match["type"], "").split())
        return [self.term(stem(word)) for word in dict.fromkeys(words)]


def without_placeholders(text: str) -> str:
    """What else is in brackets, such as [HIV], stays."""
    return PLACEHOLDER.sub(
        lambda match: " " if match["suffix"] or match["type"] in BUILT_IN_ENTITIES else match[0], text
    )


def suffixes(text: str) -> list[str]:
    return [match["suffix"] for match in PLACEHOLDER.finditer(text) if match["suffix"]]


def is_telling(word: str) -> bool:
    """Whether a word of a removed value says which value it was. Initials and "of the" do not."""
    return (len(word) > 1 or not word.isascii() or word.isdigit()) and word not in _FILLER
