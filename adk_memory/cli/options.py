"""The options that several commands share, and how their values are read."""

import argparse
import os
import pkgutil
import re
import sys
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any, get_args

from adk_memory.config import EMBEDDER_VARIABLE, KEY_VARIABLE, PRIVACY_VARIABLE, URI_VARIABLE
from adk_memory.entries import MemoryKind, MemorySearchFilter
from adk_memory.errors import AdkMemoryError, ConfigurationError
from adk_memory.privacy.policy import PrivacyPolicy
from adk_memory.privacy.redaction import PrivacyMode

_UNITS = {"h": "hours", "d": "days", "w": "weeks"}


def add_store(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--uri", help=f"the store, or a SQLite file's path (default: {URI_VARIABLE}, as an agent has it)"
    )
    add_json(parser)


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def add_owner(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--app", type=name, help="the app; needed only if several know the user")
    parser.add_argument("--user", type=name, help="the user's id")
    parser.add_argument("--namespace", type=name, help="a namespace, in place of --app and --user")


def add_filter(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--session", type=name, help="only this conversation")
    parser.add_argument("--kind", choices=[kind.value for kind in MemoryKind], help="only this kind")
    parser.add_argument("--since", type=moment, metavar="WHEN", help="from this time on, as 2030-01-31 or 7d")
    parser.add_argument("--until", type=moment, metavar="WHEN", help="before this time")


def add_key(parser: argparse.ArgumentParser, flag: str = "--key-env", whose: str = "the key") -> None:
    parser.add_argument(flag, metavar="NAME", help=f"the variable that holds {whose} (default: {KEY_VARIABLE})")


def add_embedder(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--embedder",
        metavar="SPEC",
        help=f"a model, a folder, litellm:MODEL or python:MODULE:NAME (default: {EMBEDDER_VARIABLE}, or the store's)",
    )


def add_privacy(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--privacy",
        choices=get_args(PrivacyMode),
        help=f"the mode (default: {PRIVACY_VARIABLE}, or what suits the store)",
    )


def add_policy(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--keep", action="append", default=[], metavar="TYPE", help="leave this type in, such as DATE")
    parser.add_argument("--policy", metavar="MODULE:NAME", help="your app's own PrivacyPolicy")


def add_audit(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--audit", metavar="MODULE:NAME", help="your app's audit hook")


def add_yes(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-y", "--yes", action="store_true", help="do not ask first")
    parser.add_argument("--dry-run", action="store_true", help="count, and erase nothing")


def name(value: str) -> str:
    """An unset shell variable must not turn "this user" into "everyone"."""
    if not value.strip():
        raise argparse.ArgumentTypeError("it is empty")
    return value


def count(value: str) -> int:
    if not re.fullmatch(r"0*[1-9][0-9]{0,8}", value):
        raise argparse.ArgumentTypeError("write a whole number, 1 or more")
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


def filter_of(args: argparse.Namespace) -> MemorySearchFilter:
    kind = MemoryKind(args.kind) if args.kind else None
    return MemorySearchFilter(kind=kind, session_id=args.session, since=args.since, until=args.until)


def policy_of(args: argparse.Namespace) -> PrivacyPolicy:
    policy = load_object(args.policy, "--policy") if args.policy else PrivacyPolicy()
    if not isinstance(policy, PrivacyPolicy):
        raise ConfigurationError(f"--policy names a {type(policy).__name__}, not a PrivacyPolicy.")
    kept = [kind.strip().upper() for each in args.keep for kind in each.split(",")]
    return replace(policy, keep={*policy.keep, *kept})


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
