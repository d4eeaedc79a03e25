"""Finding the identifiers in texts. Presidio and the model load on first use."""

import gc
import secrets
import threading
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from adk_memory.errors import ConfigurationError, InvalidInputError
from adk_memory.privacy.cache import FindingsCache
from adk_memory.privacy.findings import Finding
from adk_memory.privacy.placeholders import as_plain_tags
from adk_memory.privacy.policy import PrivacyPolicy

if TYPE_CHECKING:
    from adk_memory.privacy.detector import Detector

__all__ = ["Finding", "clear_detection_cache", "detect_many", "detect_phi"]

_DEFAULT_POLICY = PrivacyPolicy()
_cache = FindingsCache()
_loading = threading.Lock()


def detect_phi(text: str, *, policy: PrivacyPolicy | None = None) -> list[Finding]:
    """The identifiers in a text: in order, never overlapping, with offsets into the text as it was given."""
    return detect_many([text], policy=policy)[0]


def detect_many(
    texts: Sequence[str], *, policy: PrivacyPolicy | None = None, labels: Sequence[str | None] | None = None
) -> list[list[Finding]]:
    """`detect_phi` for a batch. `labels[i]` is the key that `texts[i]` stood under in structured data, if any."""
    _check_arguments(texts, policy, labels)
    if not texts:
        return []
    with _loading:
        detector, policy_id = _detector(policy or _DEFAULT_POLICY)

    items = [(text, label or "") for text, label in zip(texts, labels or [None] * len(texts), strict=True)]
    found: dict[tuple[str, str], list[Finding]] = {}
    pending: dict[tuple[str, str], bytes] = {}
    for text, label in dict.fromkeys(items):
        key = _cache.key(policy_id, label, text)
        known = _cache.get(key)
        if known is None and "[" in text:
            known = _cache.get(_cache.key(policy_id, label, as_plain_tags(text), "redacted"))
        if known is None:
            pending[text, label] = key
        else:
            found[text, label] = known

    for (text, label), key in pending.items():
        found[text, label] = findings = detector.detect(text, label)
        _cache.put(key, findings)
        if findings:
            # The model would read the redacted text in a new light; this keeps its first verdict on what was left.
            _cache.put(_cache.key(policy_id, label, _tagged(text, findings), "redacted"), [])
    return [list(found[item]) for item in items]


def clear_detection_cache() -> None:
    """Forgets the digests and offsets of every text seen so far."""
    _cache.clear()


@lru_cache(maxsize=32)
def _detector(policy: PrivacyPolicy) -> tuple["Detector", str]:
    from adk_memory.privacy.detector import Detector

    detector = Detector(policy)
    _spare_imports_the_collector()
    return detector, secrets.token_hex(8)


@cache
def _spare_imports_the_collector() -> None:
    """Presidio, spaCy and ADK leave so many objects that each full collection would stall the event loop."""
    gc.freeze()


def _tagged(text: str, findings: Sequence[Finding]) -> str:
    pieces = []
    done = 0
    for finding in findings:
        pieces += [text[done : finding.start], f"[{finding.entity_type}]"]
        done = finding.end
    return as_plain_tags("".join([*pieces, text[done:]]))


def _check_arguments(texts: Sequence[str], policy: object, labels: Sequence[str | None] | None) -> None:
    if policy is not None and not isinstance(policy, PrivacyPolicy):
        raise ConfigurationError(f"policy takes a PrivacyPolicy, not {type(policy).__name__}.")
    if isinstance(texts, str):
        raise InvalidInputError("detect_many takes a list of texts. For one text, use detect_phi.")
    for text in texts:
        if not isinstance(text, str):
            raise InvalidInputError(f"Identifiers are detected in strings, not in {type(text).__name__}.")
    if labels is not None and len(labels) != len(texts):
        raise InvalidInputError(f"There are {len(labels)} labels for {len(texts)} texts.")
