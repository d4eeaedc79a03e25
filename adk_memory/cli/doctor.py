"""Checks the settings in force, the store, the key and the models, and looks for raw text left beside them.

It changes nothing and downloads nothing. It exits with 1 if an agent could not work with these settings.
"""

import argparse
import os
import stat
from collections.abc import Iterator, Mapping
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from rich.table import Column
from rich.text import Text

from adk_memory.cli import options, status
from adk_memory.cli.doctor_folder import Check, check_folder
from adk_memory.cli.opening import UNREACHABLE, back_end_of, exists, label_of, local_path, opened
from adk_memory.cli.settings import embedder_for, find_key, is_fetched, key_mismatch, key_of
from adk_memory.cli.terminal import print_json, print_table
from adk_memory.embedders.local import LocalEmbedder
from adk_memory.errors import AdkMemoryError
from adk_memory.integrations.manifest import BackEndChoice
from adk_memory.privacy.keys import HOW_TO_SET_A_KEY, Key, is_generated, key_ring, local_key_path
from adk_memory.privacy.redaction import KEYED_MODES
from adk_memory.settings import DEFAULT_EMBEDDER, EMBEDDER_VARIABLE, PRIVACY_VARIABLE, privacy_mode, setting
from adk_memory.stores.address import scheme_of
from adk_memory.stores.uri import is_shared

_STYLES = {"ok": "green", "warning": "yellow", "error": "bold red"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--strict", action="store_true", help="exit with 3 if there is a warning")
    options.add(parser, options.STORE, options.WRITING)


async def run(args: argparse.Namespace) -> int:
    policy = options.policy_of(args)
    checks = [Check("ok", "Versions", ", ".join(f"{name} {version(name)}" for name in ("adk-memory", "google-adk")))]
    identity: Mapping[str, Any] = {}
    try:
        back_end = back_end_of(args.uri)
    except AdkMemoryError as error:
        checks.append(Check("error", "Store", str(error)))
    else:
        identity, about_store = await _check_store(back_end)
        checks += about_store
        checks += _guarded("Privacy", _check_privacy(args, identity))
        checks += _guarded("Key", _check_key(args, back_end.uri, identity))
        if scheme_of(back_end.uri) not in UNREACHABLE:
            checks += _guarded("Embedder", _check_embedder(args.embedder or back_end.embedder, identity))
    checks += _guarded("Detector", (_check_model("Detector", model) for model in [policy.ner_model]))
    checks += check_folder(Path.cwd(), policy, _keys(args, identity))

    levels = {check.level for check in checks}
    if args.json:
        print_json({"ok": "error" not in levels, "checks": [check._asdict() for check in checks]})
    else:
        columns = [Column(no_wrap=True), Column(style="bold", no_wrap=True), Column(overflow="fold")]
        print_table(columns, [(Text(c.level, _STYLES[c.level]), c.subject, c.detail) for c in checks], header=False)
    if "error" in levels:
        return status.FAILED
    return status.ATTENTION if args.strict and "warning" in levels else status.DONE


def _keys(args: argparse.Namespace, identity: Mapping[str, Any]) -> Key | None:
    """All that the plugin would open sessions with. A bad one has a line of its own."""
    with suppress(AdkMemoryError):
        return key_ring(found := find_key(args.key_env), key_of(identity, found))
    return None


def _guarded(subject: str, checks: Iterator[Check]) -> Iterator[Check]:
    """One broken setting must not hide the others."""
    try:
        yield from checks
    except (AdkMemoryError, OSError) as error:
        yield Check("error", subject, str(error))


async def _check_store(back_end: BackEndChoice) -> tuple[Mapping[str, Any], list[Check]]:
    uri = back_end.uri
    try:
        label = f"{label_of(uri)} (from {back_end.origin})"
        if reason := UNREACHABLE.get(scheme_of(uri)):
            return {}, [Check("ok", "Store", f"{label}. Not contacted: {reason}.")]
        if not exists(uri):
            return {}, [Check("warning", "Store", f"{label} does not exist yet. The first write creates it.")]
        async with opened(uri, create=True) as place:
            identity = place.identity
    except AdkMemoryError as error:
        return {}, [Check("error", "Store", str(error))]

    checks = [Check("ok", "Store", f"{label}, format {identity['format']}" if identity else f"{label}, still empty")]
    if identity.get("unredacted"):
        checks.append(Check("warning", "Store", "It holds text saved with privacy='off'. `copy` makes a redacted one."))
    if (path := local_path(uri)) and path.is_file():
        if not (os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)):
            checks.append(Check("error", "Store", "This account cannot write to the file and its folder."))
        if _is_open_to_others(path):
            checks.append(Check("warning", "Store", "Other accounts can read the file. Run chmod 600 on it."))
    return identity, checks


def _check_privacy(args: argparse.Namespace, identity: Mapping[str, Any]) -> Iterator[Check]:
    stored = identity.get("mode")
    mode = privacy_mode(setting(PRIVACY_VARIABLE, args.privacy) or stored)
    unasked = "the store" if stored else "the default"
    origin = "--privacy" if args.privacy else PRIVACY_VARIABLE if setting(PRIVACY_VARIABLE) else unasked
    if mode == "off":
        yield Check("warning", "Privacy", f"off (from {origin}). Text is stored as it was said.")
    elif stored not in (None, mode):
        yield Check("warning", "Privacy", f"{mode} (from {origin}), but the store was last written as {stored}.")
    else:
        yield Check("ok", "Privacy", f"{mode} (from {origin})")


def _check_key(args: argparse.Namespace, uri: str, identity: Mapping[str, Any]) -> Iterator[Check]:
    mode = args.privacy or setting(PRIVACY_VARIABLE) or identity.get("mode", "pseudonymize")
    if mode not in KEYED_MODES:
        if "key" in identity:
            yield Check("warning", "Key", "This mode uses none, so keyword search misses what was saved with one.")
        return
    found, path = find_key(args.key_env), local_key_path()
    was_generated = found is not None and is_generated(found)
    is_on_a_server = is_shared(uri) and scheme_of(uri) != "memory"
    if "key" in identity and not key_of(identity, found):
        way_out = "Set that key, or if it is lost run `copy --lost-key`."
        yield Check("error", "Key", f"{key_mismatch('The store', identity['key'], found)} {way_out}")
    elif (found is None or was_generated) and (is_on_a_server or mode == "reversible"):
        needy = "A shared store" if is_on_a_server else "privacy='reversible'"
        yield Check("error", "Key", f"{needy} needs a key that you chose. {HOW_TO_SET_A_KEY}")
    elif found is None:
        yield Check("ok", "Key", f"None yet. The first use generates one in {path}.")
    else:
        used, agreement = key_of(identity, found) or found, ", the store's own" if "key" in identity else ""
        yield Check("ok", "Key", f"fingerprint {used.fingerprint}{agreement} (from {used.origin})")
        if used.secret != found.secret or identity.get("rotating"):
            yield Check("warning", "Key", "The store is not yet wholly under the new key. Run `adk-memory rotate-key`.")
    if was_generated and _is_open_to_others(path):
        yield Check("warning", "Key", f"Other accounts can read {path}. Run chmod 600 on it.")


def _check_embedder(spec: str | None, identity: Mapping[str, Any]) -> Iterator[Check]:
    embedder, recorded = embedder_for(spec, None), identity.get("embedder")
    if recorded in (None, embedder.name):
        if isinstance(embedder, LocalEmbedder):
            yield _check_model("Embedder", spec or DEFAULT_EMBEDDER)
        else:
            where = "runs in the process" if embedder.is_local else "is sent redacted text"
            yield Check("ok", "Embedder", f"{embedder.name}, which {where}. It was not called.")
    elif spec:
        yield Check(
            "error", "Embedder", f"The store was made with {recorded}, not {embedder.name}. `copy` re-embeds it."
        )
    else:
        yield Check("warning", "Embedder", f"The store needs {recorded}. Set {EMBEDDER_VARIABLE}, or pass it in code.")


def _check_model(subject: str, model: str) -> Check:
    if is_fetched(model):
        return Check("ok", subject, f"{model} is on this machine")
    return Check("warning", subject, f"{model} is not on this machine yet. `warmup` fetches it, as does the first use.")


def _is_open_to_others(path: Path) -> bool:
    return os.name == "posix" and bool(path.stat().st_mode & stat.S_IROTH)
