"""Writes all that is held on one user, or on everyone, as JSON Lines that `import` reads back.

The file holds no identifier unless --reveal is given.
"""

import argparse
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO

from adk_memory._util.workers import on_worker
from adk_memory.cli import options, status
from adk_memory.cli.opening import Opened, local_path, opened
from adk_memory.cli.settings import find_key, key_mismatch, key_of
from adk_memory.cli.terminal import note, print_json, progress, say
from adk_memory.cli.views import NOTHING_TO_REVEAL
from adk_memory.context.text import counted
from adk_memory.errors import InvalidInputError
from adk_memory.privacy.redaction import Redactor
from adk_memory.transfer.adapting import redacted
from adk_memory.transfer.formats.exports import ExportWriter
from adk_memory.transfer.moving import MovingEntry, read_store

_AUDITED_AT_ONCE = 1000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=options.name, help="where to write, or - for standard output")
    parser.add_argument("--force", action="store_true", help="replace the file if it exists")
    options.add(parser, options.STORE, options.OWNER, options.POLICY, "--reveal --key-env --audit")


async def run(args: argparse.Namespace) -> int:
    if args.file == "-" and args.json:
        raise InvalidInputError("Standard output cannot take both the export and --json. Name a file.")
    async with opened(args.uri, audit=args.audit) as place:
        namespace = await place.namespace(args)
        with _output(args.file, place, force=args.force) as file:
            counts = await _write(args, place, namespace, file)

    if args.json:
        print_json({"file": args.file, **counts})
    elif args.file != "-":
        say(f"Wrote {counted(counts['memories'], 'memory')} to {args.file}.")
    if counts["redacted"]:
        note(f"Redacted {counted(counts['redacted'], 'memory')} that the store holds raw. --reveal keeps them raw.")
    if counts["revealed"]:
        note(f"The export holds the original words of {counted(counts['revealed'], 'memory')}, identifiers included.")
    elif args.reveal:
        note(NOTHING_TO_REVEAL)
    return status.ATTENTION if namespace is not None and not counts["memories"] else status.DONE


async def _write(args: argparse.Namespace, place: Opened, namespace: str | None, file: IO[str]) -> dict[str, int]:
    found, fingerprint = find_key(args.key_env), place.identity.get("key")
    memory, redactor = place.keyless(), Redactor("redact", policy=options.policy_of(args))
    if fingerprint and args.reveal:
        memory = place.revealing(found)
    elif fingerprint and not key_of(place.identity, found):
        note(
            f"{key_mismatch('The store', fingerprint, found)} The export is unsigned, so `import` will check its text."
        )
    found = key_of(place.identity, found) if fingerprint else found

    writer = ExportWriter(file, found)
    writer.begin(place.identity, namespace)
    counts = {"memories": 0, "redacted": 0, "revealed": 0}
    exported: list[MovingEntry] = []
    with progress("Exporting") as advance:
        async for item in read_store(memory, namespace):
            if not isinstance(item, MovingEntry):
                writer.write_bookkeeping(item)
                continue
            moving, is_raw = item, not (item.is_redacted or item.is_document)
            if args.reveal and (is_raw or moving.sealed):
                memory.report("reveal", [moving])  # Raw text counts as a reveal too.
                moving = replace(moving, original=moving.unsealed(found)[0] if moving.sealed and found else None)
                counts["revealed"] += 1
            elif is_raw:
                moving = await on_worker(partial(redacted, item, redactor))
                counts["redacted"] += moving.entry != item.entry
            writer.write_memory(moving)
            counts["memories"] += 1
            advance(1)
            exported.append(moving)
            if len(exported) == _AUDITED_AT_ONCE:
                memory.report("export", exported)
                exported = []
    memory.report("export", exported)
    writer.end()
    return counts


@contextmanager
def _output(name: str, place: Opened, *, force: bool) -> Iterator[IO[str]]:
    """The file appears whole or not at all, and only its owner can read it."""
    if name == "-":
        yield sys.stdout
        return
    path = Path(name).expanduser().resolve()
    if path.exists() and (not path.is_file() or path == Path(local_path(place.choice.uri) or "").resolve()):
        raise InvalidInputError(
            f"{name} is a folder, a device or the store itself. Name a file, or - for standard output."
        )
    if path.exists() and not force:
        raise InvalidInputError(f"{name} exists. Pass --force to replace it.")
    if not path.parent.is_dir():
        raise InvalidInputError(f"There is no folder {path.parent}.")
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".partial")
    try:
        with os.fdopen(descriptor, "w", encoding="utf-8", newline="\n") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
