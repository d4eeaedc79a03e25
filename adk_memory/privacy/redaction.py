"""Replacing identifiers. Whatever is stored or sent, by any layer and to any back end, goes through a `Redaction`."""

import asyncio
import copy
import logging
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from adk_memory._util.failures import failing_as
from adk_memory.errors import ConfigurationError, InvalidInputError, RedactionError
from adk_memory.observability import span
from adk_memory.privacy.detect.detection import detect_many, is_ordinary
from adk_memory.privacy.detect.layouts.json_text import fitted
from adk_memory.privacy.findings import Cover, Finding, merge, replaced
from adk_memory.privacy.keys import HOW_TO_SET_A_KEY, Key, KeySource, explicit_key, local_key
from adk_memory.privacy.known_values import KnownValues
from adk_memory.privacy.placeholders import PLACEHOLDER, fold, restore, spelled_words
from adk_memory.privacy.policy import PrivacyPolicy
from adk_memory.privacy.presets import policy_for
from adk_memory.privacy.restoring import Restorer
from adk_memory.privacy.structured import rewrite_value
from adk_memory.settings import PRIVACY_VARIABLE, privacy_mode, setting

logger = logging.getLogger(__name__)

KEYED_MODES = ("pseudonymize", "reversible")
_LONG_NUMBER = re.compile(r"(?!(?:\d+\.){3})(?:[ ().+-]{0,3}\d){9,19}")

T = TypeVar("T")
if TYPE_CHECKING:
    from adk_memory.privacy.detect.engines import Anonymizer

_ESCAPED = re.compile(r"\\+u([0-9a-cA-CeEfF][0-9a-fA-F]{3})")


@dataclass(frozen=True)
class Redacted(Generic[T]):
    value: T
    originals: dict[str, str] = field(default_factory=dict, repr=False)
    """The value behind each pseudonym, as it was first spelled. Empty in modes without pseudonyms."""
    counts: Counter[str] = field(default_factory=Counter)
    findings: Sequence[Finding] = field(default=(), kw_only=True)
    """Of a text: where the values stood."""
    doubted: set[str] = field(default_factory=set, kw_only=True)
    """The pseudonyms of the values that may be no identifiers."""

    def include(self, parts: Sequence["Redacted[str]"]) -> Self:
        for part in parts:
            self.originals.update({name: value for name, value in part.originals.items() if name not in self.originals})
            self.counts.update(part.counts)
            self.doubted.update(part.doubted)
        return self


class Redactor:
    """A privacy mode, with its key and its policy."""

    def __init__(
        self, mode: str = "pseudonymize", *, key: Key | None = None, policy: PrivacyPolicy | str | Path | None = None
    ) -> None:
        self.mode = privacy_mode(mode)
        if self.mode in KEYED_MODES and key is None:
            raise ConfigurationError(f"privacy={mode!r} needs a key. {HOW_TO_SET_A_KEY}")
        self.policy = policy_for(policy)
        self.is_default = False
        """Nobody chose the mode, so a store's own comes first."""
        self.given_key = key
        self._key = key

    @property
    def key(self) -> Key | None:
        return self._key if self.mode in KEYED_MODES else None

    @property
    def fingerprint(self) -> str | None:
        return self.key.fingerprint if self.key else None

    @property
    def awaits_rotation(self) -> bool:
        """It was given a new key, and its store is still under the old."""
        return bool(self.key and self.given_key and self.key.secret != self.given_key.secret)

    @classmethod
    def from_settings(
        cls,
        privacy: str | None = None,
        *,
        key: KeySource | None = None,
        policy: PrivacyPolicy | str | Path | None = None,
        shared: bool = False,
    ) -> Self:
        """A key is generated only where no other machine needs the same one."""
        mode = privacy_mode(privacy)
        chosen = explicit_key(key) if mode in KEYED_MODES else None
        if chosen is None and mode in KEYED_MODES and shared:
            raise ConfigurationError(f"A shared store needs the same key on every machine. {HOW_TO_SET_A_KEY}")
        redactor = cls(mode, key=chosen or (local_key() if mode == "pseudonymize" else None), policy=policy)
        redactor.is_default = setting(PRIVACY_VARIABLE, privacy) is None
        return redactor

    def recoverable(self, originals: Mapping[str, str]) -> dict[str, str]:
        """Of the values behind pseudonyms, those that the policy lets be sealed."""
        chosen, matches = self.policy.restore, filter(None, map(PLACEHOLDER.fullmatch, originals))
        return {match[0]: originals[match[0]] for match in matches if chosen is None or match["type"] in chosen}

    def partly_restored(self, redacted: Any, originals: Mapping[str, str]) -> Any:
        """Redacted data with those values back in it."""
        restorer = Restorer(self.recoverable(originals))
        return rewrite_value(redacted, lambda texts, _: list(map(restorer.restore, texts)))

    def follow(self, stored: str | None) -> None:
        """Takes the mode that a store was last written in, unless one was chosen. No store turns redaction off."""
        if self.is_default and stored in ("redact", *KEYED_MODES):
            self.mode = privacy_mode(stored)

    def follow_key(self, fingerprint: str | None, history: str | None) -> None:
        """Takes the key that a store is under now, which is the old one until a rotation begins."""
        if fingerprint and self.given_key and self._key and fingerprint != self._key.fingerprint:
            self._key = self.given_key.fitted_to(fingerprint, history) or self._key

    def mode_to_record(self, stored: str | None) -> str | None:
        """What a store should say after a write."""
        if self.mode in ("off", stored) or (self.is_default and stored):
            return stored
        if stored:
            logger.warning("The store was last written with privacy=%r, and now with privacy=%r.", stored, self.mode)
        return self.mode

    def within(self, scope: str, known: KnownValues | None = None) -> "Redaction":
        """A value has one pseudonym within a scope, and another in the next."""
        # A copy, which a rotation that begins meanwhile does not change.
        return Redaction(copy.copy(self), scope, KnownValues() if known is None else known)


class Redaction:
    """Redacts texts that belong together: a value that is found in one of them is removed from all.

    Its methods block on a model, so async callers run them in a thread.
    """

    def __init__(self, redactor: Redactor, scope: str, known: KnownValues) -> None:
        self.redactor = redactor
        self.scope = scope
        self._known = known
        self.total = Redacted(None)
        """All that it has removed so far."""

    def texts(
        self,
        texts: Sequence[str],
        labels: Sequence[str | None] | None = None,
        leads: Sequence[str] | None = None,
        cleared: str = "",
    ) -> list[Redacted[str]]:
        """A label is the key that its text stood under, such as `mrn`. A lead is the turn before it.

        `cleared` is a redacted text that they revise: what it kept is not removed now.
        """
        if self.redactor.mode == "off" or not texts:
            return [Redacted(text) for text in texts]
        with span("redact", texts=len(texts), characters=sum(map(len, texts))) as current, failing_closed():
            detected = detect_many(texts, policy=self.redactor.policy, labels=labels, leads=leads)
            for text, findings in zip(texts, detected, strict=True):
                for finding in _not_in(cleared, text, [each for each in findings if each.is_sure]):
                    self._known.learn(unescaped(text[finding.start : finding.end]), finding.entity_type)
            redacted = [self._replace(*each, cleared) for each in zip(texts, detected, strict=True)]
            current.set_attribute("identifiers", sum(each.counts.total() for each in redacted))
        self.total.include(redacted)
        return redacted

    def text(self, text: str, lead: str = "") -> Redacted[str]:
        return self.texts([text], leads=[lead])[0]

    def value(self, value: Any, leads: Mapping[str, str] | None = None) -> Redacted[Any]:
        """Redacts the keys, strings and numbers of structured data. `leads` has the turn before some of the strings."""
        parts: list[Redacted[str]] = []

        def rewrite(texts: Sequence[str], labels: Sequence[str | None]) -> list[str]:
            parts.extend(self.texts(texts, labels, [(leads or {}).get(text, "") for text in texts]))
            return [part.value for part in parts]

        return Redacted(rewrite_value(value, rewrite)).include(parts)

    def unaccented(self, redacted: str) -> str:
        """With the pseudonyms that its values have in memories from before 0.3, which ignored accents."""
        if (key := self.redactor.key) is None:
            return redacted
        values = self.total.originals.items()
        former = {name: f"{name.rpartition('_')[0]}_{suffix(key, fold(value), self.scope)}]" for name, value in values}
        return restore(redacted, former)

    def originals_in(self, stored: str) -> dict[str, str]:
        """The values that it has removed so far, by the pseudonyms that a stored text has for them."""
        values = self.total.originals
        former = {self.unaccented(name): value for name, value in values.items() if name not in stored}
        return {name: value for name, value in (former | values).items() if name in stored}

    def _replace(self, text: str, detected: Sequence[Finding], cleared: str) -> Redacted[str]:
        is_detected, key, policy = Cover.of(detected), self.redactor.key, self.redactor.policy
        known = [each for each in self._known.find(text) if each.entity_type in policy.removed_entities]
        findings = merge([*detected, *(e for e in known if not (is_detected(e) or is_ordinary(text, e, policy)))])
        findings = _not_in(cleared, text, findings)
        originals: dict[str, str] = {}

        def placeholder(entity_type: str, spelled: str) -> str:
            if key is None:
                return f"[{entity_type}]"
            value = unescaped(spelled)
            originals[name := f"[{entity_type}_{suffix(key, value, self.scope)}]"] = (
                value  # The last is replaced first.
            )
            return name

        redacted = anonymized(text, findings, policy, placeholder)
        sure = {unescaped(text[each.start : each.end]) for each in [*findings, *known] if each.is_sure}
        doubted = {name for name, value in originals.items() if value not in sure}
        counts = Counter(each.entity_type for each in findings)
        return Redacted(redacted, originals, counts, findings=findings, doubted=doubted)


def _not_in(cleared: str, text: str, findings: Sequence[Finding]) -> list[Finding]:
    kept = PLACEHOLDER.sub("\0", cleared)
    return [e for e in findings if not (kept and re.search(rf"(?<!\w){re.escape(text[e.start : e.end])}(?!\w)", kept))]


def suffix(key: Key, value: str, scope: str) -> str:
    """A pseudonym's suffix. It ignores the type, as the model may call a word a person now and a place later."""
    # A phone number is one value however it is spaced, but 1/12 is not 11/2.
    spelling = ("" if _LONG_NUMBER.fullmatch(fold(value)) else " ").join(spelled_words(value)) or value
    return key.suffix(spelling, scope=scope)


def failing_closed() -> AbstractContextManager[None]:
    return failing_as(RedactionError, "Redaction failed with {}, so nothing was stored or sent.")


async def redacting(work: Callable[[], T]) -> T:
    """Runs work on raw text in a thread. pydantic's and protobuf's errors, too, quote the value that they refuse."""
    with failing_closed():
        return await asyncio.to_thread(work)


def redact_phi(text: str, *, policy: PrivacyPolicy | str | Path | None = None) -> str:
    """The text with each identifier replaced by its type, such as `[PERSON]`. Redacting twice changes nothing."""
    if not isinstance(text, str):
        raise InvalidInputError(f"redact_phi takes a string, not {type(text).__name__}.")
    with failing_closed():
        chosen = policy_for(policy)
        return anonymized(text, detect_many([text], policy=chosen)[0], chosen)


def anonymized(
    text: str,
    findings: Sequence[Finding],
    policy: PrivacyPolicy,
    placeholder: Callable[[str, str], str] = lambda entity_type, _: f"[{entity_type}]",
) -> str:
    """`placeholder(type, value)` serves the types for which the policy has no operator."""
    if not findings:
        return text
    by_finding = dict(fitted(text, findings, _anonymizer(policy).replace(text, findings, placeholder)))
    return replaced(text, by_finding, by_finding.__getitem__)


def unescaped(value: str) -> str:
    """A name is one value, whether or not JSON has escaped its accents."""
    return _ESCAPED.sub(lambda match: chr(int(match[1], 16)), value)


@lru_cache(maxsize=32)
def _anonymizer(policy: PrivacyPolicy) -> "Anonymizer":
    from adk_memory.privacy.detect.engines import Anonymizer

    return Anonymizer(policy)
