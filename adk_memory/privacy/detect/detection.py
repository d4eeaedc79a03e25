"""Finding the identifiers in texts. Presidio and the model load on first use."""

import hashlib
import secrets
import threading
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from adk_memory._util.caching import Recent
from adk_memory.errors import InvalidInputError
from adk_memory.privacy.findings import Finding, replaced
from adk_memory.privacy.placeholders import as_plain_tags
from adk_memory.privacy.policy import PrivacyPolicy
from adk_memory.privacy.presets import policy_for

if TYPE_CHECKING:
    from adk_memory.privacy.detect.detector import Detector

_LONGEST_ANSWER, _LONGEST_WITH_NUMBER, _LEAD_CHARACTERS = 60, 120, 140
_loading = threading.Lock()
# So that a text that passes several layers meets the model once. It holds offsets under salted digests, never text.
_recent: Recent[bytes, Sequence[Finding]] = Recent(50_000, size=lambda findings: 1 + len(findings))
_salt = secrets.token_bytes(16)


def detect_phi(text: str, *, policy: PrivacyPolicy | str | Path | None = None) -> list[Finding]:
    """The identifiers in a text: in order, never overlapping, with offsets into the text as it was given."""
    return detect_many([text], policy=policy_for(policy))[0]


def detect_many(
    texts: Sequence[str],
    *,
    policy: PrivacyPolicy | None = None,
    labels: Sequence[str | None] | None = None,
    leads: Sequence[str] | None = None,
) -> list[list[Finding]]:
    """`detect_phi` for a batch. `labels[i]` is the key that `texts[i]` stood under, and `leads[i]` the turn before."""
    if others := [type(text).__name__ for text in texts if not isinstance(text, str)]:
        raise InvalidInputError(f"Identifiers are detected in strings, not in {others[0]}.")
    detector, policy_id = _loaded(policy_for(policy))
    salt = _salt + policy_id

    def digest(*parts: str) -> bytes:
        return hashlib.blake2b(ascii(parts).encode(), key=salt, digest_size=16).digest()

    def detect(text: str, label: str | None, lead: str) -> Sequence[Finding]:
        label, lead = label or "", lead_for(text, lead)
        findings = _recent.get(key := digest(label, text, lead))
        if findings is None and "[" in text:
            findings = _recent.get(digest(label, as_plain_tags(text)))
        if findings is not None:
            return findings
        findings = _recent.put(key, detector.detect(text, label, as_plain_tags(lead)))
        if findings:
            # The model would read the redacted text in a new light; this keeps its first verdict on what was left.
            _recent.put(digest(label, as_plain_tags(replaced(text, findings))), [])
        return findings

    around = zip(texts, labels or [None] * len(texts), leads or [""] * len(texts), strict=True)
    return [list(detect(*each)) for each in around]


def lead_for(text: str, lead: str) -> str:
    """As much of the turn before as is read. A long text speaks for itself, though less so for a number in it."""
    is_answer = len(text) <= _LONGEST_ANSWER or (len(text) <= _LONGEST_WITH_NUMBER and any(map(str.isdigit, text)))
    return lead[-_LEAD_CHARACTERS:] if is_answer else ""


def is_ordinary(text: str, finding: Finding, policy: PrivacyPolicy) -> bool:
    """Whether a word that was removed elsewhere is here no more than a word."""
    return _loaded(policy)[0].is_ordinary(text, finding)


def clear_detection_cache() -> None:
    """Forgets the digests and offsets of every text seen so far."""
    global _salt
    _salt = secrets.token_bytes(16)  # What a detection still running adds will then match nothing.
    _recent.clear()


def _loaded(policy: PrivacyPolicy) -> tuple["Detector", bytes]:
    with _loading:
        return _detector(policy)


@lru_cache(maxsize=32)
def _detector(policy: PrivacyPolicy) -> tuple["Detector", bytes]:
    from adk_memory.privacy.detect.detector import Detector

    return Detector(policy), secrets.token_bytes(8)
