"""Prints a text with each identifier replaced by its type. It uses no store and no key."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from rich.text import Text

from adk_memory.cli import options, status
from adk_memory.cli.terminal import console, note, print_json, progress, safe
from adk_memory.config import MAX_TEXT_CHARACTERS
from adk_memory.context.text import counted
from adk_memory.errors import InvalidInputError
from adk_memory.privacy.detect.detection import detect_phi
from adk_memory.privacy.findings import Finding
from adk_memory.privacy.redaction import anonymized
from adk_memory.transfer.formats.text import TextFile

_PIECE_CHARACTERS = 20_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", default="-", help="default: standard input")
    parser.add_argument("--check", action="store_true", help="exit with 3 if there is an identifier")
    parser.add_argument("--show-originals", action="store_true", help="on a terminal, show what each tag replaced")
    options.add(parser, "--json", options.POLICY)


def run(args: argparse.Namespace) -> int:
    out, policy = console(), options.policy_of(args)
    if args.show_originals and (args.json or not sys.stdout.isatty()):
        raise InvalidInputError("--show-originals is only for a terminal, so that no file gets them by accident.")
    if args.file == "-" and sys.stdin.isatty():
        note("Type or paste the text, and end it with Ctrl-D.", style="dim")
    pieces = list(_pieces(TextFile(args.file)))
    found = []
    with progress("Redacting", len(pieces)) as advance:
        for piece in pieces:
            found.append(detect_phi(piece, policy=policy))
            advance(1)

    parts = [part for piece, findings in zip(pieces, found, strict=True) for part in _parts(piece, findings)]
    redacted = "".join(anonymized(piece, findings, policy) for piece, findings in zip(pieces, found, strict=True))
    counts = Counter(finding.entity_type for findings in found for finding in findings)
    if args.json:
        print_json({"text": redacted, "counts": dict(counts.most_common()), "findings": list(_places(parts))})
    elif out.is_terminal:
        out.print(_highlighted(parts, args.show_originals), soft_wrap=True, end="" if redacted.endswith("\n") else "\n")
        kinds = ", ".join(f"{number:,} {kind}" for kind, number in counts.most_common())
        note(
            f"Removed {counted(counts.total(), 'identifier')}: {kinds}." if counts else "Found no identifier.",
            style="dim",
        )
    else:
        sys.stdout.buffer.write(redacted.encode())
    return status.ATTENTION if args.check and counts else status.DONE


def _pieces(file: TextFile) -> Iterator[str]:
    """Cut at an empty line where there is one, as an address or a label and its value may span lines."""
    lines: list[str] = []
    size = 0
    for number, line in file.lines():
        if len(line) > MAX_TEXT_CHARACTERS:
            raise file.error(number, f"it is longer than {MAX_TEXT_CHARACTERS:,} characters. Split it up")
        lines.append(line)
        size += len(line)
        if size > _PIECE_CHARACTERS * (5 if line.strip() else 1):
            yield "".join(lines)
            lines, size = [], 0
    if lines:
        yield "".join(lines)


def _parts(text: str, findings: Sequence[Finding]) -> Iterator[tuple[str, Finding | None]]:
    done = 0
    for finding in findings:
        yield text[done : finding.start], None
        yield text[finding.start : finding.end], finding
        done = finding.end
    yield text[done:], None


def _places(parts: Sequence[tuple[str, Finding | None]]) -> Iterator[dict[str, Any]]:
    start, line = 0, 1
    for text, finding in parts:
        if finding is not None:
            place = {"line": line, "start": start, "end": start + len(text)}
            yield {"type": finding.entity_type, **place, "score": round(finding.score, 3)}
        start, line = start + len(text), line + text.count("\n")


def _highlighted(parts: Sequence[tuple[str, Finding | None]], show_originals: bool) -> Text:
    shown = Text()
    for text, finding in parts:
        if finding is None or show_originals:
            shown.append(safe(text), style="strike red" if finding else "")
        if finding is not None:
            shown.append(f"[{finding.entity_type}]", style="bold black on yellow")
    return shown
