"""How memories and the outcome of a transfer are shown."""

import re
from dataclasses import asdict
from datetime import datetime

from rich.text import Text

from adk_memory.cli import status
from adk_memory.cli.terminal import highlighted, note, one_line, print_fields, print_json
from adk_memory.config import MAX_TEXT_CHARACTERS
from adk_memory.context.text import counted
from adk_memory.entries import MemoryEntry, MemoryKind, namespace_owner
from adk_memory.transfer.intake import Tally

GENERATED_ID = re.compile("[0-9a-f]{32}")
SHORT_ID = 8
NOTHING_TO_REVEAL = "There was nothing to reveal: only privacy='reversible' seals originals."
_SHOWN_CHARACTERS = 300


def short_id(id: str) -> str:
    return id[:SHORT_ID] if GENERATED_ID.fullmatch(id) else id


def owner_label(namespace: str) -> str:
    owner = namespace_owner(namespace)
    return "/".join(owner) if owner else namespace


def day(date: datetime) -> str:
    return date.astimezone().date().isoformat()


def described(entry: MemoryEntry, passage: str | None = None) -> Text:
    """The text, led by who said it or by what it is."""
    kind = entry.metadata.kind
    label = {MemoryKind.SEMANTIC: "fact", MemoryKind.KNOWLEDGE: "knowledge"}.get(kind, entry.metadata.author)
    if entry.superseded_by:
        label = "superseded"
    return Text.assemble(
        (f"{one_line(label)}: " if label else "", "bold"),
        highlighted(one_line(passage or entry.content, _SHOWN_CHARACTERS)),
    )


def show_tally(tally: Tally, *, store: str, privacy: str, as_json: bool) -> int:
    """Says what came over and what did not, and gives the exit code."""
    if as_json:
        print_json({"store": store, "privacy": privacy, **asdict(tally)})
    else:
        rows = {
            "Already there": tally.present,
            "Skipped, erased before": tally.erased,
            "Refused": tally.refused,
            "Removed, gone from the source": tally.removed,
        }
        shown = {"Read": tally.read, "Added": tally.added} | {label: number for label, number in rows.items() if number}
        shown["Verified in the store"] = tally.verified
        print_fields({"Store": store, "Privacy": privacy} | {label: f"{number:,}" for label, number in shown.items()})
    for message in _caveats(tally):
        note(message)
    return status.ATTENTION if tally.refused else status.DONE


def _caveats(tally: Tally) -> list[str]:
    caveats = [
        (tally.checked, f"Not known to be redacted, so the detector read {{}}. It changed {tally.redacted:,}."),
        (tally.documents, "Knowledge is not redacted: {} went in unchanged."),
        (tally.lost_names, "Search by name no longer finds {}: a removed name is known only under its own key."),
        (tally.lost_originals, "The sealed originals of {} did not come over. Only the redacted text did."),
        (
            tally.refused,
            f"Left out {{}}: the text is over {MAX_TEXT_CHARACTERS:,} characters, "
            "or another namespace has the same id.",
        ),
    ]
    return [message.format(counted(number, "memory")) for number, message in caveats if number]
