"""The options that several commands share, and how their values are read."""

import argparse
import os
import pkgutil
import re
import sys
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, get_args

from adk_memory.entries import MemoryKind, MemorySearchFilter
from adk_memory.errors import AdkMemoryError, ConfigurationError
from adk_memory.observability import AuditHook, JsonLinesAudit
from adk_memory.privacy.policy import PrivacyPolicy
from adk_memory.privacy.presets import policy_for
from adk_memory.settings import (
    AUDIT_VARIABLE,
    EMBEDDER_VARIABLE,
    KEY_VARIABLE,
    POLICY_VARIABLE,
    PRIVACY_VARIABLE,
    URI_VARIABLE,
    PrivacyMode,
)

_UNITS = {"h": "hours", "d": "days", "w": "weeks"}


def name(value: str) -> str:
    """An unset shell variable must not turn "this user" into "everyone"."""
    if not value.strip():
        raise argparse.ArgumentTypeError("it is empty")
    return value


def count(value: str) -> int:
    if not re.fullmatch(r"0*[1-9][0-9]{0,8}", value):
        raise argparse.ArgumentTypeError("write a whole number, 1 or more")
    return int(value)


def port(value: str) -> int:
    if not re.fullmatch("[0-9]{1,5}", value) or int(value) > 65535:
        raise argparse.ArgumentTypeError("write a number from 0 to 65535")
    return int(value)


def duration(value: str) -> timedelta:
    if not (match := re.fullmatch(r"([1-9][0-9]{0,4}) ?([hdw])", value.strip().lower())):
        raise argparse.ArgumentTypeError("write a number of hours, days or weeks, such as 12h, 90d or 8w")
    return timedelta(**{_UNITS[match[2]]: int(match[1])})


def moment(value: str) -> datetime:
    try:
        return datetime.fromisoformat(value).astimezone()
    except (ValueError, OverflowError):
        pass
    try:
        return datetime.now().astimezone() - duration(value)
    except argparse.ArgumentTypeError:
        raise argparse.ArgumentTypeError("write 2030-01-31, 2030-01-31T09:30, or a time ago such as 7d") from None


_WHEN: dict[str, Any] = {"type": moment, "metavar": "WHEN"}
_SHARED: dict[str, tuple[str, dict[str, Any]]] = {
    "--uri": (f"the store, or a SQLite file's path (default: {URI_VARIABLE}, as an agent has it)", {}),
    "--json": ("print the result as JSON", {"action": "store_true"}),
    "--app": ("the app; needed only if several know the user", {"type": name}),
    "--user": ("the user's id", {"type": name}),
    "--namespace": ("a namespace, in place of --app and --user", {"type": name}),
    "--session": ("only this conversation", {"type": name}),
    "--kind": ("only this kind", {"choices": [kind.value for kind in MemoryKind]}),
    "--since": ("from this time on, as 2030-01-31 or 7d", _WHEN),
    "--until": ("before this time", _WHEN),
    "--reveal": ("include the originals, where the store has them", {"action": "store_true"}),
    "--key-env": (f"the variable that holds the key (default: {KEY_VARIABLE})", {"metavar": "NAME"}),
    "--lost-key": ("bring over the redacted text without the source's key", {"action": "store_true"}),
    "--embedder": (
        f"a model, a folder, litellm:MODEL or python:MODULE:NAME (default: {EMBEDDER_VARIABLE}, or the store's)",
        {"metavar": "SPEC"},
    ),
    "--privacy": (f"the mode (default: {PRIVACY_VARIABLE}, or the store's)", {"choices": get_args(PrivacyMode)}),
    "--keep": ("leave this type in, such as DATE", {"action": "append", "default": [], "metavar": "TYPE"}),
    "--policy": (f"clinical, assistant, a YAML file, or MODULE:NAME of your own (default: {POLICY_VARIABLE})", {}),
    "--audit": (f"a .jsonl file to log to, or MODULE:NAME of your app's hook (default: {AUDIT_VARIABLE})", {}),
    "-y/--yes": ("do not ask first", {"action": "store_true"}),
    "--dry-run": ("count, and erase nothing", {"action": "store_true"}),
}
STORE = "--uri --json"
OWNER = "--app --user --namespace"
FILTER = "--session --kind --since --until"
POLICY = "--keep --policy"
WRITING = f"--key-env --embedder --privacy {POLICY}"
ERASING = "-y/--yes --dry-run --audit"


def add(parser: argparse.ArgumentParser, *flags: str) -> None:
    for flag in " ".join(flags).split():
        help, settings = _SHARED[flag]
        parser.add_argument(*flag.split("/"), help=help, **settings)


def filter_of(args: argparse.Namespace) -> MemorySearchFilter:
    kind = MemoryKind(args.kind) if args.kind else None
    return MemorySearchFilter(kind=kind, session_id=args.session, since=args.since, until=args.until)


def policy_of(args: argparse.Namespace) -> PrivacyPolicy:
    is_in_code = args.policy and ":" in args.policy and not Path(args.policy).exists()
    policy = load_object(args.policy, "--policy") if is_in_code else policy_for(args.policy)
    if not isinstance(policy, PrivacyPolicy):
        raise ConfigurationError(f"--policy names a {type(policy).__name__}, not a PrivacyPolicy.")
    kept = [kind.strip().upper() for each in args.keep for kind in each.split(",")]
    return replace(policy, keep={*policy.keep, *kept})


def audit_of(spec: str | None) -> AuditHook | None:
    if not spec:
        return None
    audit = JsonLinesAudit(spec) if spec.endswith(".jsonl") else load_object(spec, "--audit")
    if not callable(audit):
        raise ConfigurationError(f"--audit names a {type(audit).__name__}, not a function.")
    return audit


def load_object(spec: str, flag: str) -> Any:
    """An object of the user's own code, which is looked for in the working folder too."""
    if not re.fullmatch(r"[\w.]+:[\w.]+", spec):
        raise ConfigurationError(f"{flag} takes MODULE:NAME, such as clinic.settings:POLICY.")
    sys.path.append(os.curdir)
    try:
        return pkgutil.resolve_name(spec)
    except AdkMemoryError:
        raise
    except Exception as error:
        cause = str(error) if isinstance(error, ImportError | AttributeError) else type(error).__name__
    finally:
        sys.path.remove(os.curdir)
    raise ConfigurationError(f"{flag} could not load {spec}: {cause}.")
