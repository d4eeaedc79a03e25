"""Measuring, cutting and fencing the text of a prompt."""

import re
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from adk_memory.config import deterministic_json
from adk_memory.errors import InvalidInputError

CHARACTERS_PER_TOKEN = 4
_GAP = " […] "
_BROKEN_END, _BROKEN_START = re.compile(r"[\s,][^\s,]{0,40}\Z"), re.compile(r"\A[^\s,]{0,40}[\s,](?=.)")

SectionContent = str | Sequence[str] | Mapping[str, Any] | None


def estimate_tokens(text: str) -> int:
    """Characters divided by four: close for English prose, too low for code and most other scripts."""
    return len(text) // CHARACTERS_PER_TOKEN


def character_budget(name: str, tokens: int) -> int:
    """Budgets are spent in characters, so that rounding cannot add up over many short texts."""
    if tokens < 1:
        raise InvalidInputError(f"{name} is {tokens}. Pass 1 or more.")
    return tokens * CHARACTERS_PER_TOKEN


def shorten(text: str, limit: int) -> str:
    """At most `limit` characters: the start and the end, with a mark where the middle was."""
    if len(text) <= limit:
        return text
    room = limit - len(_GAP)
    if room < 3:
        return text[: max(limit, 0)]
    # Half a word or half a phone number says nothing, and no detector would know it.
    head, tail = text[: room - room // 3 + 1], text[-(room // 3) - 1 :]
    return (_BROKEN_END.sub("", head) or head)[: len(head) - 1] + _GAP + _BROKEN_START.sub("", tail)[1 - len(tail) :]


def one_line(text: str) -> str:
    return " ".join(text.split())


def as_data(text: str) -> str:
    """The text with no way to open or close a section."""
    return escape(text, quote=False)


def section(name: str, escaped: str) -> str:
    return f"<{name}>\n{escaped}\n</{name}>"


def build_structured_context(
    role: SectionContent, environment: SectionContent, task: SectionContent, constraints: SectionContent
) -> str:
    """Four escaped XML sections. A list becomes bullets, a mapping becomes JSON, and an empty section is left out."""
    sections = {"role": role, "environment": environment, "task": task, "constraints": constraints}
    return "\n\n".join(section(name, as_data(_as_text(content))) for name, content in sections.items() if content)


def inject_at_boundaries(context: str, critical_info: str) -> str:
    """The context with the critical text, escaped, before and after it: models attend least to the middle."""
    if not critical_info.strip():
        return context
    critical = section("critical", as_data(critical_info))
    return "\n\n".join([critical, context, critical])


def _as_text(content: str | Sequence[str] | Mapping[str, Any]) -> str:
    if isinstance(content, str):
        return content
    if isinstance(content, Mapping):
        return deterministic_json(dict(content))
    return "\n".join(f"- {item}" for item in content)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun if number == 1 else re.sub('(?<![aeiou])y$', 'ie', noun) + 's'}"
