"""Putting something else in the place of findings. Presidio loads on first use."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from adk_memory.privacy.findings import Finding, replaced
from adk_memory.privacy.layouts.json_text import fitted
from adk_memory.privacy.policy import PrivacyPolicy

if TYPE_CHECKING:
    from adk_memory.privacy.engines import Anonymizer

_ESCAPED = re.compile(r"\\+u([0-9a-cA-CeEfF][0-9a-fA-F]{3})")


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
    from adk_memory.privacy.engines import Anonymizer

    return Anonymizer(policy)
