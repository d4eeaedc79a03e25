"""Finding the identifiers in texts. Presidio and the model load on first use."""

import hashlib
import secrets
import threading
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from adk_memory.caching import Recent
from adk_memory.errors import ConfigurationError, InvalidInputError
from adk_memory.privacy.findings import Finding, replaced
from adk_memory.privacy.placeholders import as_plain_tags
from adk_memory.privacy.policy import PrivacyPolicy

if TYPE_CHECKING:
    from adk_memory.privacy.detector import Detector

_DEFAULT_POLICY = PrivacyPolicy()
_loading = threading.Lock()
# So that a text that passes several layers meets the model once. It holds offsets under salted digests, never text.
_recent: Recent[bytes, Sequence[Finding]] = Recent(50_000, size=lambda findings: 1 + len(findings))
_salt = secrets.token_bytes(16)


def detect_phi(text: str, *, policy: PrivacyPolicy | None = None) -> list[Finding]:
    """The identifiers in a text: in order, never overlapping, with offsets into the text as it was given."""
    return detect_many([text], policy=policy)[0]


def detect_many(
    texts: Sequence[str], *, policy: PrivacyPolicy | None = None, labels: Sequence[str | None] | None = None
) -> list[list[Finding]]:
    """`detect_phi` for a batch. `labels[i]` is the key that `texts[i]` stood under in structured data, if any."""
    if not isinstance(policy, PrivacyPolicy | None):
        raise ConfigurationError(f"policy takes a PrivacyPolicy, not {type(policy).__name__}.")
    if others := [type(text).__name__ for text in texts if not isinstance(text, str)]:
        raise InvalidInputError(f"Identifiers are detected in strings, not in {others[0]}.")
    with _loading:
        detector, policy_id = _detector(policy or _DEFAULT_POLICY)
    salt = _salt + policy_id

    def digest(*parts: str) -> bytes:
        return hashlib.blake2b(ascii(parts).encode(), key=salt, digest_size=16).digest()

    def detect(text: str, label: str) -> Sequence[Finding]:
        findings = _recent.get(key := digest(label, text))
        if findings is None and "[" in text:
            findings = _recent.get(digest(label, as_plain_tags(text), "redacted"))
        if findings is not None:
            return findings
        findings = _recent.put(key, detector.detect(text, label))
        if findings:
            # The model would read the redacted text in a new light; this keeps its first verdict on what was left.
            _recent.put(digest(label, as_plain_tags(replaced(text, findings)), "redacted"), [])
        return findings

    return [list(detect(text, label or "")) for text, label in zip(texts, labels or [None] * len(texts), strict=True)]


def clear_detection_cache() -> None:
    """Forgets the digests and offsets of every text seen so far."""
    global _salt
    _salt = secrets.token_bytes(16)  # What a detection still running adds will then match nothing.
    _recent.clear()


@lru_cache(maxsize=32)
def _detector(policy: PrivacyPolicy) -> tuple["Detector", bytes]:
    from adk_memory.privacy.detector import Detector

    return Detector(policy), secrets.token_bytes(8)
