"""What `doctor` looks for in the working folder, and in the agents' folders below it."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from adk_memory.cli.settings import is_fetched
from adk_memory.errors import AdkMemoryError
from adk_memory.privacy.detect.detection import detect_many
from adk_memory.privacy.placeholders import PLACEHOLDER
from adk_memory.privacy.policy import PrivacyPolicy
from adk_memory.transfer.formats.dates import DateReader
from adk_memory.transfer.formats.histories import Defaults, HistorySource
from adk_memory.transfer.formats.sources import read_source

_SAMPLE = 100
_SAMPLED_CHARACTERS = 2000
_SETTING = re.compile(r"^\s*(?:export\s+)?(ADK_MEMORY_[A-Z_]+|MEMORY_BACKEND_MANIFEST)\s*=", re.MULTILINE)
_WAY_OUT = "Run the agent with RedactingSessionService. `import` takes in what the file holds; then delete it."


class Check(NamedTuple):
    level: Literal["ok", "warning", "error"]
    subject: str
    detail: str


def check_folder(folder: Path, policy: PrivacyPolicy) -> Iterator[Check]:
    for path in [*_find(folder, ".adk/session.db"), *_find(folder, "*.session.json")]:
        yield _check_sessions(path, str(path.relative_to(folder)), policy)
    for path in _find(folder, ".env"):
        names = _SETTING.findall(path.read_text(encoding="utf-8-sig", errors="replace"))
        if unseen := ", ".join(sorted({name for name in names if name not in os.environ})):
            detail = f"{path.relative_to(folder)} sets {unseen}. `adk` reads that file and this command does not."
            yield Check("warning", "Settings", detail)
    if os.environ.get("ADK_TELEMETRY_SCHEMA_VERSION_OPT_IN") == "1" and not _is_off(
        "ADK_CAPTURE_MESSAGE_CONTENT_IN_SPANS"
    ):
        yield Check(
            "warning", "Traces", "ADK puts prompts in its spans. Set ADK_CAPTURE_MESSAGE_CONTENT_IN_SPANS=false."
        )


def _find(folder: Path, pattern: str) -> list[Path]:
    paths = [path for depth in range(3) for path in sorted(folder.glob("*/" * depth + pattern))]
    return [path for path in paths if os.access(path, os.R_OK) and path.is_file()]


def _is_off(variable: str) -> bool:
    return os.environ.get(variable, "").lower() in ("false", "0")


def _check_sessions(path: Path, name: str, policy: PrivacyPolicy) -> Check:
    try:
        source = read_source(str(path), Defaults(), DateReader(), None)
        histories = source.histories() if isinstance(source, HistorySource) else []
        texts = [turn.text[:_SAMPLED_CHARACTERS] for history in histories for turn in history.turns]
        plain = [text for text in texts if not PLACEHOLDER.search(text)]
        sample = plain[:: len(plain) // _SAMPLE + 1] if is_fetched(policy.ner_model) else []
        exposed = sum(map(bool, detect_many(sample, policy=policy)))
    except AdkMemoryError as error:
        return Check("warning", "Sessions", f"{name} may be unredacted, and could not be checked. {error}")
    if exposed:
        found = f"{exposed} of the {len(sample)} turns checked hold identifiers"
        return Check("warning", "Sessions", f"{name} is unredacted: {found}. {_WAY_OUT}")
    if texts and len(plain) == len(texts):
        return Check("warning", "Sessions", f"{name} looks unredacted: no turn holds a placeholder. {_WAY_OUT}")
    return Check("ok", "Sessions", f"{name} looks redacted" if texts else f"{name} holds no conversation")
