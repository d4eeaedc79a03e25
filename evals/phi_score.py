"""Scores a redactor by its output alone, so that any two can be compared."""

import re
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from evals.phi_data import Case

_TAG = re.compile(r"[\[<][A-Z][A-Z_]+[a-z0-9]*[\]>]")
_YEAR = re.compile(r"(?:19|20)\d\d")
# Parts of a labelled value that point to no one: "Hospital" may stay when "Avalon" goes.
_HARMLESS = {
    *("the", "of", "at", "in", "and", "on", "s"),
    *("dr", "mr", "mrs", "ms", "miss", "prof", "md", "jr", "sr", "st", "mt"),
    *("hospital", "hosp", "clinic", "center", "centre", "ctr", "medical", "med", "health", "healthcare", "general"),
    *("university", "city", "county", "street", "avenue", "ave", "road", "rd", "apt", "suite", "unit", "box"),
    *("mrn", "id", "email", "http", "https", "www", "com", "last", "next", "week", "month", "year"),
    *("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"),
}


@dataclass
class Score:
    identifiers: Counter[str] = field(default_factory=Counter)
    leaks: Counter[str] = field(default_factory=Counter)
    """Identifiers of which a telling word survived, by type."""
    clean_texts: int = 0
    clean_texts_changed: int = 0
    other_words: int = 0
    other_words_lost: int = 0
    texts: int = 0
    seconds: float = 0.0
    misses: list[str] = field(default_factory=list)

    def add(self, case: Case, output: str) -> None:
        left = _words(output)
        labelled = [value for _, value in case.identifiers] + case.optional
        others = _words(case.text) - _words(" ".join(labelled))
        for kind, value in case.identifiers:
            telling = [
                word for word in _words(value) if len(word) > 1 and not (kind == "DATE" and _YEAR.fullmatch(word))
            ]
            self.identifiers.update([kind] if telling else [])
            if any(left[word] > others[word] for word in telling):
                self.leaks[kind] += 1
                self.misses.append(f"leaked {kind!r} {value!r}: {output!r}")
        if not labelled:
            self.clean_texts += 1
            if output != case.text:
                self.clean_texts_changed += 1
                self.misses.append(f"changed {case.text!r}: {output!r}")
        self.other_words += others.total()
        self.other_words_lost += (others - left).total()
        self.texts += 1


def score(cases: Iterable[Case], redactors: Mapping[str, Callable[[str], str]]) -> dict[str, Score]:
    """The redactors take turns on each text, so that a busy machine slows them alike."""
    scores = {name: Score() for name in redactors}
    for case in cases:
        for name, redact in redactors.items():
            started = time.perf_counter()
            output = redact(case.text)
            scores[name].seconds += time.perf_counter() - started
            scores[name].add(case, output)
    return scores


def _words(text: str) -> Counter[str]:
    return Counter(word for word in re.findall(r"[^\W_]+", _TAG.sub(" ", text).lower()) if word not in _HARMLESS)
