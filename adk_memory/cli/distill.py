"""Has a chat model turn what was said into facts. It sees only redacted text, and each memory only once."""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from adk_memory.cli import options, status
from adk_memory.cli.opening import opened
from adk_memory.cli.terminal import print_json, print_table, progress, say
from adk_memory.cli.views import described, owner_label, short_id
from adk_memory.context.text import counted
from adk_memory.entries import MemoryEntry, MemoryKind, MemorySearchFilter
from adk_memory.errors import InvalidInputError
from adk_memory.facts.distill import distill_to_semantic
from adk_memory.facts.extraction import Excerpt, ExtractedFact, Extractor
from adk_memory.transfer.moving import entry_fields


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", required=True, help="a Gemini or LiteLLM model, or python:MODULE:NAME")
    parser.add_argument("--all", action="store_true", help="every user in the store")
    options.add(parser, options.STORE, options.OWNER, options.WRITING, "--session --audit")


async def run(args: argparse.Namespace) -> int:
    if args.all == bool(args.user or args.namespace):
        raise InvalidInputError("Say whose memories go to the model: --user, --namespace or --all.")
    facts: list[MemoryEntry] = []
    async with opened(args.uri, audit=args.audit) as place:
        heads = place.heads(await place.namespace(args))
        namespaces = {head.namespace async for head in heads if head.kind == MemoryKind.EPISODIC}
        if not namespaces:
            raise status.NoMatchError("There are no conversations to distill.")
        memory = place.as_asked(await place.privacy(args.privacy), args)
        extractor, said = _extractor(args.model), MemorySearchFilter(kind=MemoryKind.EPISODIC, session_id=args.session)
        with progress("Distilling") as advance:
            extractor = _Counting(extractor, advance)
            for namespace in sorted(namespaces):
                entries = [entry async for entry in memory.entries(namespace, filter=said)]
                facts += await distill_to_semantic(entries, into=memory, extractor=extractor, namespace=namespace)

    if args.json:
        print_json([entry_fields(fact) for fact in facts])
        return status.DONE
    if facts:
        print_table(
            ["ID", "Owner", "Fact"],
            [(short_id(fact.id), owner_label(fact.namespace), described(fact)) for fact in facts],
        )
    say(f"Stored {counted(len(facts), 'new fact')}.")
    return status.DONE


@dataclass(frozen=True)
class _Counting:
    inner: Extractor
    advance: Callable[[int], None]

    async def extract(self, entries: Sequence[Excerpt], known: Sequence[Excerpt]) -> Sequence[ExtractedFact]:
        facts = await self.inner.extract(entries, known)
        self.advance(len(entries))
        return facts


def _extractor(model: str) -> Extractor:
    llm: Any = options.load_object(model.removeprefix("python:"), "--model") if model.startswith("python:") else model
    if isinstance(llm, Extractor):
        return llm
    from adk_memory.facts.llm import LLMExtractor  # It brings ADK.

    return LLMExtractor(llm=llm)
