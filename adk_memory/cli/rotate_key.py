"""Moves a store to the key in ADK_MEMORY_KEY from the one in ADK_MEMORY_OLD_KEY, while it stays in use.

Give every process that uses the store both keys first. If this is cut short, run it again. Once it has finished, the
old key can go: the store keeps it, encrypted, for the sessions and files that it sealed, which ADK cannot rewrite.
"""

import argparse

from adk_memory.cli import options, status
from adk_memory.cli.opening import opened
from adk_memory.cli.settings import AbsentEmbedder, find_key, key_mismatch, key_of
from adk_memory.cli.terminal import confirm, note, print_json, progress, say
from adk_memory.context.text import counted
from adk_memory.errors import ConfigurationError
from adk_memory.settings import KEY_VARIABLE, OLD_KEY_VARIABLE


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add(parser, options.STORE, "--key-env -y/--yes --audit")


async def run(args: argparse.Namespace) -> int:
    async with opened(args.uri, audit=args.audit) as place:
        if "key" not in place.identity:
            raise ConfigurationError("The store was never written with a key, so there is none to rotate.")
        if not key_of(place.identity, key := find_key(args.key_env)):
            raise ConfigurationError(
                f"{key_mismatch('The store', place.identity['key'], key)} Put the key that it has now in "
                f"{OLD_KEY_VARIABLE}, and the new one in {KEY_VARIABLE}."
            )
        embedder = AbsentEmbedder(place.identity["embedder"])
        memory = place.memory("pseudonymize", embedder=embedder, key=key)
        if not (args.yes or confirm("Does every process that uses this store have the new key?")):
            say("Nothing was changed.")
            return status.ATTENTION
        with progress("Rotating") as advance:
            count = await memory.rotate_key(advance)
    if args.json:
        print_json({"rewritten": count})
    else:
        say(f"Rewrote {counted(count, 'memory')}. The store no longer needs the old key.")
    note("ADK's sessions and files from before stay under the old key, which the store keeps for them, encrypted.")
    if remains := memory.leaves_behind:
        note(f"What the old key wrote may still be on disk. {remains}")
    return status.DONE
