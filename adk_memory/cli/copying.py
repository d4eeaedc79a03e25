"""Copies memories to another store, embedder or key. The source is not changed.

Cut short and run again, it goes on where it stopped. It ends by counting the memories in the target.
"""

import argparse

from adk_memory.cli import options
from adk_memory.cli.opening import Opened, back_end_of, local_path, opened
from adk_memory.cli.settings import find_key, key_mismatch, key_of
from adk_memory.cli.terminal import note, progress
from adk_memory.cli.views import show_tally
from adk_memory.errors import ConfigurationError, InvalidInputError
from adk_memory.privacy.keys import Key
from adk_memory.privacy.redaction import KEYED_MODES
from adk_memory.settings import PRIVACY_VARIABLE, setting
from adk_memory.transfer.intake import Transfer
from adk_memory.transfer.moving import read_store


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", type=options.name, metavar="FROM", help="a store's URI, or a SQLite file's path")
    parser.add_argument("target", type=options.name, metavar="TO", help="likewise; it is created if need be")
    for flag, whose in [("--from-key-env", "source"), ("--to-key-env", "target")]:
        parser.add_argument(flag, metavar="NAME", help=f"the variable that holds the {whose}'s key, if not the usual")
    options.add(parser, "--json --lost-key --embedder --privacy --audit", options.OWNER, options.POLICY)


async def run(args: argparse.Namespace) -> int:
    if _place_of(args.source) == _place_of(args.target):
        raise InvalidInputError("FROM and TO are one store. Copy to a new one, and then point the app at that.")
    policy, new_key = options.policy_of(args), find_key(args.to_key_env)
    async with opened(args.source) as source:
        if not source.identity:
            raise ConfigurationError("There is nothing to copy. Check FROM.")
        namespace, old_key = await source.namespace(args), _old_key(args, source)
        async with opened(args.target, create=True, audit=args.audit) as target:
            privacy = await _privacy(args.privacy, source, target)
            embedder = target.embedder(args.embedder, source.identity["embedder"])
            reader = source.keyless()
            transfer = Transfer(
                lambda: read_store(reader, namespace),
                target.memory(privacy, embedder=embedder, key=new_key, policy=policy),
                namespace=namespace,
                old_key=old_key,
                dimension=source.identity["dimension"] if embedder.name == source.identity["embedder"] else None,
            )
            with progress("Reading"):
                total = await transfer.survey()
            with progress("Copying", total) as advance:
                tally = await transfer.run(advance)

    code = show_tally(tally, store=target.label, privacy=privacy, as_json=args.json)
    if tally.lost_names and privacy in KEYED_MODES:
        note("Their pseudonyms still tie them together, but will not match those in new memories.")
    if source.identity.get("unredacted") and privacy != "off":
        note(f"{source.label} still holds the raw text. Remove it once the app uses the copy.")
    return code


def _place_of(given: str) -> tuple[object, str]:
    uri = back_end_of(given).uri
    path = local_path(uri)
    return (path.resolve() if path else uri), uri.partition("?")[2]


def _old_key(args: argparse.Namespace, source: Opened) -> Key | None:
    if "key" not in source.identity:
        return None
    found = find_key(args.from_key_env)
    if source.identity.get("rotating"):
        raise ConfigurationError("The source's key is being rotated. Let `adk-memory rotate-key` finish first.")
    if fitted := key_of(source.identity, found):
        return fitted
    if args.lost_key or args.privacy == "redact":
        return None
    raise ConfigurationError(
        f"{key_mismatch('The source', source.identity['key'], found)} Name its variable with --from-key-env. "
        "If it is lost, --lost-key moves the redacted text, without search by name and without originals."
    )


async def _privacy(given: str | None, source: Opened, target: Opened) -> str:
    """A copy is redacted unless the command itself says otherwise: "off" in the environment describes the source."""
    like_source = "pseudonymize" if source.identity.get("unredacted") else await source.fitting_privacy("redact")
    if given is None and setting(PRIVACY_VARIABLE) == "off":
        return await target.fitting_privacy(like_source)
    return await target.privacy(given, like_source)
