"""Text to keywords, kept as digests, which lets a removed name be found without being kept."""

import hashlib
import re
import threading
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import regex
import Stemmer

from adk_memory.privacy.keys import Key
from adk_memory.privacy.placeholders import PLACEHOLDER, fold
from adk_memory.privacy.policy import BUILT_IN_ENTITIES
from adk_memory.privacy.redaction import suffix

STOP_WORDS = frozenset(
    """a about after again all also am an and any are as at be because been before being both but by can could d did
    do does doing done don for from had has have having he her here hers herself him himself his how i if in into is
    it its itself just ll m may me might more most much my myself of off on once only or other our ours out over own
    re s same shall she should so some such t than that the their theirs them themselves then there these they this
    those through to too under until up us ve very was we were what when where which while who whom whose why will
    with would you your yours yourself""".split()  # noqa: SIM905 - prose is easier to scan than quotes
)

# The stemmer knows only regular endings, and people ask "did she buy" about "I bought".
_FORMS = """become became, begin began begun, break broke broken, bring brought, build built, buy bought, catch caught,
    child children, choose chose chosen, come came, draw drew drawn, drink drank drunk, drive drove driven,
    eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found, fly flew flown, foot feet,
    forget forgot forgotten, get got gotten, give gave given, go went gone goes, grow grew grown, hear heard,
    hold held, keep kept, know knew known, lose lost, make made, man men, meet met, pay paid, ride rode ridden,
    run ran, say said, see saw seen, sell sold, send sent, shoot shot, sing sang sung, sit sat, sleep slept,
    speak spoke spoken, spend spent, steal stole stolen, swim swam swum, take took taken, teach taught, tell told,
    think thought, throw threw thrown, tooth teeth, wake woke woken, wear wore worn, win won, woman women,
    write wrote written"""
_IRREGULAR = {form: forms[0] for forms in map(str.split, _FORMS.split(",")) for form in forms[1:]}

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTERS = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}]]++"
_TOKEN = regex.compile(rf"(?V1)(?P<unspaced>[{_UNSPACED}]+)|{_LETTERS}(?:[./-]{_LETTERS})*+")
_JOINER = re.compile(r"[./-]")
_DIGIT = re.compile(r"\d")
_WORD_ALONE = regex.compile(r"[\p{Han}\p{Hangul}]")
_DECIMAL = re.compile(r"\d+\.\d+[a-z]*")

_SENTENCE_BREAK = re.compile(r"(?<=[.!?])(?<!\b[DM]r\.)(?<!\bMrs\.)(?<!\b\d\.)\s|(?<=[。！？])|\n")

_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = threading.Lock()
TERM_LENGTH = 16
_ACRONYM = re.compile(r"\b[A-Z]{2,}\b")
_FILLER = frozenset({"the", "of", "and", "at", "in", "on", "for", "to", "is", "my"})
_KNOWN_AS = {
    "ADDRESS": "address direccion domicilio",
    "EMAIL": "email correo",
    "PHONE": "phone number telefono numero",
    "URL": "link website enlace",
    "USERNAME": "username usuario",
    "ID": "number reference numero referencia",
    "MRN": "number numero mrn",
    "SSN": "number numero ssn",
    "IBAN": "number numero iban",
    "CREDIT_CARD": "number numero card tarjeta",
    **dict.fromkeys(["ACCOUNT", "HEALTH_PLAN", "LICENSE", "DEVICE", "VEHICLE"], "number numero"),
}

Names = Mapping[str, Sequence[str]]
"""For each pseudonym's suffix, the terms of the words it replaced."""


def split_words(text: str) -> list[str]:
    """The words of a text, folded. A code such as E11.9 counts whole as well as in parts."""
    words: list[str] = []
    for token in _TOKEN.finditer(fold(text)):
        run = token[0]
        if run.isascii() and run.isalpha():  # Nearly all are.
            words.append(run)
        elif token["unspaced"]:
            # Without spaces to go by, every pair of characters is a word.
            words += [run[at : at + 2] for at in range(len(run) - 1)] + _WORD_ALONE.findall(run)
        elif _DECIMAL.fullmatch(run):  # 2.5 is neither 25 nor 5.
            words.append(run)
        elif len(parts := _JOINER.split(run)) > 1 and _DIGIT.search(run):
            words += [*parts, "".join(parts)]
        else:
            words += parts
    return words


def sentences(text: str) -> list[str]:
    return [each for piece in _SENTENCE_BREAK.split(text) if (each := piece.strip())]


def telling_stems(text: str) -> set[str]:
    return set(map(stem, set(split_words(text)) - STOP_WORDS))


def stem(word: str) -> str:
    with _stemmer_lock:
        return str(_stemmer.stemWord(_IRREGULAR.get(word, word)))


# Words of asking and of time. They count in the ranking, but sharing one does not make a memory related.
VAGUE = frozenset(
    stem(word)
    for word in """ago ask best chat conversation day discuss earlier explain get go good happen hello help hi know
    last like make many mention month need new no not now ok one past please previous recent remember remind say
    talk tell thanks thing think time today two use user want way week work year yes yesterday""".split()  # noqa: SIM905
)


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

    @cached_property
    def doubt(self) -> str:
        """Ends the terms of a value that may be no identifier, and so is not removed elsewhere."""
        return self.term("?")

    def names(self, originals: Mapping[str, str], doubted: Collection[str] = ()) -> dict[str, list[str]]:
        names = {}
        for placeholder, value in originals.items():
            match = PLACEHOLDER.fullmatch(placeholder)
            # Nobody searches by password, and its digest would only help to guess it.
            if match and match["type"] != "SECRET":
                words = [word for word in split_words(value) if is_telling(word)]
                names[match["suffix"]] = [self.term(word) for word in words[:16]]
            if match and placeholder in doubted:
                names.setdefault(match["suffix"], []).append(self.doubt)
        return names

    def terms(self, text: str, names: Names) -> list[str]:
        """The terms of a redacted text, with those of the words that its pseudonyms replaced."""
        plain = without_placeholders(text)
        ignored = STOP_WORDS if plain.isupper() else STOP_WORDS.difference(map(str.lower, _ACRONYM.findall(plain)))
        terms = [self.term(stem(word)) for word in split_words(plain) if word not in ignored]
        for each in suffixes(text):
            terms += [self.pseudonym_term(each), *names.get(each, ())]
        return terms

    def type_terms(self, text: str) -> list[str]:
        """What the removed values are asked for by: "I live at [ADDRESS]" answers "what is my address?"."""
        if "[" not in text:
            return []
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


@dataclass(frozen=True)
class RemovedValues:
    vocabulary: Vocabulary
    types: Mapping[str, str] = field(default_factory=dict)
    """By the suffix of each pseudonym, which is a digest of its whole value."""
    name_words: frozenset[str] = frozenset()
    """The terms of each word of a person's name."""
    words: frozenset[str] = frozenset()
    """Those of all values, and "" if a value has none."""

    def __len__(self) -> int:
        return len(self.types)

    def __call__(self, value: str) -> str | None:
        key, namespace = self.vocabulary.key, self.vocabulary.namespace
        if key is None or not self.types:
            return None
        is_in_a_name = value.isalpha() and self.vocabulary.term(fold(value)) in self.name_words
        types = (self.types.get(suffix(key, spelling, namespace)) for spelling in {value, fold(value)})
        return "PERSON" if is_in_a_name else next(filter(None, types), None)

    def may_hold(self, word: str) -> bool:
        """Whether a folded word may be part of a value. This is cheaper to ask than about each phrase with it."""
        is_plain = word.isascii() and word.isalpha() and "" not in self.words
        return bool(self.types) and (not is_plain or self.vocabulary.term(word) in self.words)

    def with_those_of(self, texts: Iterable[str], names: Names) -> Self:
        found = (match for text in texts for match in PLACEHOLDER.finditer(text))
        new = {
            match["suffix"]: match["type"] for match in found if match["suffix"] and match["suffix"] not in self.types
        }
        new = {each: kind for each, kind in new.items() if self.vocabulary.doubt not in names.get(each, ())}
        if not new:
            return self
        of_people = [names.get(each, ()) for each, entity_type in new.items() if entity_type == "PERSON"]
        words = self.words.union(*(names.get(each) or [""] for each in new))
        return replace(self, types={**self.types, **new}, name_words=self.name_words.union(*of_people), words=words)


@dataclass(frozen=True)
class Keyword:
    terms: tuple[str, ...]
    """A memory that holds any of these holds the word."""
    telling: bool = True
    capitalised: bool = False
    distinctive: bool = False
    """It is no everyday word."""
