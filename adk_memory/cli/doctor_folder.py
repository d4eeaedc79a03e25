"""What `doctor` looks for in the working folder, and in the agents' folders below it."""

import os
import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Literal, NamedTuple

from adk_memory.cli.settings import is_fetched
from adk_memory.context.text import counted
from adk_memory.entries import user_namespace
from adk_memory.errors import AdkMemoryError
from adk_memory.privacy.detect.detection import detect_many
from adk_memory.privacy.keys import Key
from adk_memory.privacy.placeholders import PLACEHOLDER
from adk_memory.privacy.policy import PrivacyPolicy
from adk_memory.transfer.formats.dates import DateReader
from adk_memory.transfer.formats.histories import Defaults, HistorySource
from adk_memory.transfer.formats.sources import read_source

_SAMPLE = 100
_SAMPLED_CHARACTERS = 2000
_SETTING = re.compile(r"^\s*(?:export\s+)?(ADK_MEMORY_[A-Z_]+|MEMORY_BACKEND_MANIFEST)\s*=", re.MULTILINE)
_WAY_OUT = "They were stored without MemoryPlugin's cover. `import` takes in what the file holds; then delete it."
_LAST_SEALED = """
    SELECT app_name, user_id, id, json_extract(event_data, '$.custom_metadata._adk_memory.sealed') AS sealed
    FROM events WHERE sealed IS NOT NULL ORDER BY rowid DESC LIMIT 1
"""


class Check(NamedTuple):
    level: Literal["ok", "warning", "error"]
    subject: str
    detail: str


def check_folder(folder: Path, policy: PrivacyPolicy, key: Key | None) -> Iterator[Check]:
    for path in [*_find(folder, ".adk/session.db"), *_find(folder, "*.session.json")]:
        yield _check_sessions(path, str(path.relative_to(folder)), policy)
        if path.suffix == ".db" and not _opens(path, key):
            detail = f"The key in force does not open {path.relative_to(folder)}, so the agent would see placeholders."
            yield Check("error", "Sessions", detail)
    for root in _find(folder, ".adk/artifacts", Path.is_dir):
        yield _check_files(root, str(root.relative_to(folder)))
    for path in _find(folder, ".env"):
        names = _SETTING.findall(path.read_text(encoding="utf-8-sig", errors="replace"))
        if unseen := ", ".join(sorted({name for name in names if name not in os.environ})):
            detail = f"{path.relative_to(folder)} sets {unseen}. `adk` reads that file and this command does not."
            yield Check("warning", "Settings", detail)


def _find(folder: Path, pattern: str, is_wanted: Callable[[Path], bool] = Path.is_file) -> list[Path]:
    paths = [path for depth in range(3) for path in sorted(folder.glob("*/" * depth + pattern))]
    return [path for path in paths if os.access(path, os.R_OK) and is_wanted(path)]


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
    if plain and not sample:
        return Check("warning", "Sessions", f"{name} may be unredacted. Checking it takes the model: run `warmup`.")
    return Check("ok", "Sessions", f"{name} shows no identifier" if texts else f"{name} holds no conversation")


def _opens(database: Path, key: Key | None) -> bool:
    """Judged by the last event that was sealed. A file that cannot be read has been reported already."""
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as db:
        for app, user, id, sealed in db.execute(_LAST_SEALED):
            where = {"scope": user_namespace(app, user), "record_id": f"event/{id}"}
            return key is not None and any(each.has_sealed(sealed, **where) for each in (key, *key.retired))
    return True


def _check_files(root: Path, name: str) -> Check:
    versions = [path for path in root.glob("**/versions/*/metadata.json") if os.access(path, os.R_OK)]
    if clear := sum(b'"adk_memory_sealed"' not in path.read_bytes() for path in versions):
        detail = f"{name} holds {counted(clear, 'file')} in the clear, stored without MemoryPlugin's cover."
        return Check("warning", "Artifacts", detail)
    return Check("ok", "Artifacts", f"{name} holds {counted(len(versions), 'file')}, none in the clear")
