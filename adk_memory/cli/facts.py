"""Shows each fact that a user has stated, with its source and what replaced it, or mends one."""

import argparse

from adk_memory.cli import options, status
from adk_memory.cli.opening import opened
from adk_memory.cli.settings import find_key
from adk_memory.cli.terminal import note, print_json, print_table
from adk_memory.cli.views import day, short_id
from adk_memory.entries import Fact, fact_fields
from adk_memory.errors import InvalidInputError
from adk_memory.recall.reader import WHO


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", metavar="ID", help="the fact to mend")
    parser.add_argument("--about", choices=WHO, metavar="WHO", help="whom it is about: user, mother, dog and so on")
    ending = parser.add_mutually_exclusive_group()
    ending.add_argument("--ended", action="store_const", const=True, dest="is_ended", help="it no longer holds")
    ending.add_argument("--holds", action="store_const", const=False, dest="is_ended", help="it still holds")
    options.add(parser, options.STORE, options.OWNER, "--reveal --key-env --audit")


async def run(args: argparse.Namespace) -> int:
    if not args.id and (args.about or args.is_ended is not None):
        raise InvalidInputError("Say which fact: give its ID, as this command lists it.")
    async with opened(args.uri, audit=args.audit) as place:
        namespace = await place.namespace(args, required=True)
        assert namespace is not None
        memory = place.revealing(find_key(args.key_env)) if args.reveal and "key" in place.identity else place.keyless()
        facts = await memory.facts(namespace)
        if args.id:
            if len(ids := [each.id for each in facts if args.id in (each.id, _short(each.id))]) != 1:
                raise status.NoMatchError("This user has no fact with that id, so nothing was changed.")
            await memory.mend_fact(ids[0], namespace=namespace, about=args.about, is_ended=args.is_ended)
            facts = [each for each in await memory.facts(namespace) if each.id in ids]
    if args.json:
        print_json(list(map(fact_fields, facts)))
    elif facts:
        print_table(["ID", "Date", "About", "Kind", "Fact", "History"], list(map(_row, facts)))
    else:
        note("No facts.")
    return status.DONE


def _row(fact: Fact) -> list[str]:
    history = [f"replaced {_short(id)}" for id in fact.replaces] + ["confided"] * fact.is_confided
    if fact.ended_at:
        history.append(f"ended {day(fact.ended_at)}" + (f" by {_short(fact.replaced_by)}" if fact.replaced_by else ""))
    entry = fact.entry
    return [_short(fact.id), day(entry.created_at), entry.about, fact.category, entry.content, ", ".join(history)]


def _short(id: str) -> str:
    """It starts with the id of the memory that said it."""
    source, _, own = id.rpartition(":")
    return f"{short_id(source)}:{own}"
