"""Replacing what the detector found, in one of the four privacy modes."""

import base64
import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, Self, TypeVar, cast, get_args

from adk_memory.config import PRIVACY_VARIABLE
from adk_memory.errors import AdkMemoryError, ConfigurationError, InvalidInputError, RedactionError
from adk_memory.observability import span
from adk_memory.privacy.detection import Finding, detect_many
from adk_memory.privacy.keys import HOW_TO_SET_A_KEY, Key, explicit_key, local_key
from adk_memory.privacy.placeholders import SUFFIX_LENGTH, fold, folded_words
from adk_memory.privacy.policy import PrivacyPolicy
from adk_memory.privacy.structured import rewrite_value

PrivacyMode = Literal["pseudonymize", "redact", "reversible", "off"]
KEYED_MODES = ("pseudonymize", "reversible")
_LONG_NUMBER = re.compile(r"(?!(?:\d+\.){3})(?:[ ().+-]{0,3}\d){9,19}")

T = TypeVar("T")


@dataclass(frozen=True)
class Redacted(Generic[T]):
    value: T
    originals: Mapping[str, str] = field(default_factory=dict, repr=False)
    """The value behind each pseudonym, as it was first spelled. Empty in modes without pseudonyms."""
    counts: Mapping[str, int] = field(default_factory=dict)


def privacy_mode(privacy: str | None = None) -> PrivacyMode:
    """The mode that was passed, or else the one in the environment, or else the default."""
    mode = (os.environ.get(PRIVACY_VARIABLE) or "pseudonymize") if privacy is None else privacy
    if mode not in get_args(PrivacyMode):
        raise ConfigurationError(f"Unknown privacy mode {mode!r}. Choose from {', '.join(get_args(PrivacyMode))}.")
    return cast(PrivacyMode, mode)


class Redactor:
    """Replaces identifiers. Its methods block on a model, so async callers run them in a thread."""

    def __init__(
        self, mode: str = "pseudonymize", *, key: Key | None = None, policy: PrivacyPolicy | None = None
    ) -> None:
        self.mode = privacy_mode(mode)
        if self.mode in KEYED_MODES and key is None:
            raise ConfigurationError(f"privacy={mode!r} needs a key. {HOW_TO_SET_A_KEY}")
        self.key = key if self.mode in KEYED_MODES else None
        self.policy = policy

    @classmethod
    def from_settings(
        cls,
        privacy: str | None = None,
        *,
        key: str | None = None,
        policy: PrivacyPolicy | None = None,
        shared: bool = False,
    ) -> Self:
        """Arguments beat the environment. A key is generated only where no other machine needs the same one."""
        mode = privacy_mode(privacy)
        if mode not in KEYED_MODES:
            return cls(mode, policy=policy)
        chosen = explicit_key(key)
        if chosen is None and shared:
            raise ConfigurationError(f"A shared store needs the same key on every machine. {HOW_TO_SET_A_KEY}")
        if chosen is None and mode != "reversible":
            chosen = local_key()
        return cls(mode, key=chosen, policy=policy)

    def redact(
        self, texts: Sequence[str], *, scope: str, labels: Sequence[str | None] | None = None
    ) -> list[Redacted[str]]:
        """Redacts a batch. A value has one pseudonym within a scope, and another in the next."""
        if self.mode == "off" or not texts:
            return [Redacted(text) for text in texts]
        with span("redact", texts=len(texts), characters=sum(map(len, texts))) as current:
            found = self._detect(texts, labels)
            current.set_attribute("identifiers", sum(map(len, found)))
            return [self._replace(text, findings, scope) for text, findings in zip(texts, found, strict=True)]

    def redact_value(self, value: Any, *, scope: str) -> Redacted[Any]:
        """Redacts the keys, strings and numbers of structured data."""
        originals: dict[str, str] = {}
        counts: Counter[str] = Counter()

        def rewrite(texts: Sequence[str], labels: Sequence[str | None]) -> list[str]:
            redacted = self.redact(texts, scope=scope, labels=labels)
            for each in reversed(redacted):
                originals.update(each.originals)
                counts.update(each.counts)
            return [each.value for each in redacted]

        return Redacted(rewrite_value(value, rewrite), originals, dict(counts))

    def suffix(self, value: str, *, scope: str) -> str:
        """A pseudonym's suffix. It ignores the type, as the model may call a word a person now and a place later."""
        # A phone number is one value however it is spaced, but 1/12 is not 11/2.
        spelling = ("" if _LONG_NUMBER.fullmatch(fold(value)) else " ").join(folded_words(value)) or value
        suffix = (
            base64.b32encode(self._key.digest(f"pseudonym:{spelling}", scope=scope))[:SUFFIX_LENGTH].decode().lower()
        )
        return f"a{suffix[1:]}" if suffix.isdigit() else suffix

    def seal(self, text: str, *, scope: str, record_id: str) -> str:
        return self._key.seal(text, scope=scope, record_id=record_id)

    def unseal(self, sealed: str, *, scope: str, record_id: str) -> str:
        return self._key.unseal(sealed, scope=scope, record_id=record_id)

    @property
    def _key(self) -> Key:
        if self.key is None:
            raise ConfigurationError(f"privacy={self.mode!r} has no key.")
        return self.key

    def _detect(self, texts: Sequence[str], labels: Sequence[str | None] | None) -> list[list[Finding]]:
        try:
            return detect_many(texts, policy=self.policy, labels=labels)
        except AdkMemoryError:
            raise
        except Exception as error:
            cause = type(error).__name__
        # Raised out here so that the original error, which may quote the text, is not attached.
        raise RedactionError(f"Redaction failed with {cause}, so nothing was stored or sent. Check the policy.")

    def _replace(self, text: str, findings: Sequence[Finding], scope: str) -> Redacted[str]:
        pieces = []
        originals: dict[str, str] = {}
        done = 0
        for finding in findings:
            placeholder = f"[{finding.entity_type}]"
            if self.key is not None:
                value = text[finding.start : finding.end]
                placeholder = f"[{finding.entity_type}_{self.suffix(value, scope=scope)}]"
                originals.setdefault(placeholder, value)
            pieces += [text[done : finding.start], placeholder]
            done = finding.end
        counts = Counter(finding.entity_type for finding in findings)
        return Redacted("".join([*pieces, text[done:]]), originals, dict(counts))


def redact_phi(text: str, *, policy: PrivacyPolicy | None = None) -> str:
    """The text with each identifier replaced by its type, such as `[PERSON]`. Redacting twice changes nothing."""
    if not isinstance(text, str):
        raise InvalidInputError(f"redact_phi takes a string, not {type(text).__name__}.")
    return Redactor("redact", policy=policy).redact([text], scope="")[0].value
