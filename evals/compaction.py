"""Tokens sent and prefix reuse over a long made-up conversation: `python -m evals.compaction [--turns 200]`.

A real Runner plays the same seeded conversation under each policy, with a scripted model. A call's reused tokens are
those of the longest run of leading contents that it shares with the call before it, which is what a provider's prefix
cache can serve. Tokens are characters / 4.
"""

import argparse
import asyncio
import logging
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from google.adk import Agent, Runner
from google.adk.apps import App
from google.adk.memory import BaseMemoryService, InMemoryMemoryService
from google.adk.models.llm_request import LlmRequest
from google.adk.plugins.base_plugin import BasePlugin
from google.adk.plugins.context_filter_plugin import ContextFilterPlugin
from google.adk.sessions import InMemorySessionService
from google.genai import types

from adk_memory import MemoryConfig, MemoryPlugin
from adk_memory.context import estimate_tokens
from adk_memory.testing.model import ScriptedModel, prompt_text, tool_call

CACHED_PRICE = 0.1
VOCABULARY = "wound dressing dose morning evening pain sleep walk meal pressure pulse refill visit better worse knee"


@dataclass(frozen=True)
class Usage:
    sent: int
    reused: int
    largest: int

    @property
    def billed(self) -> int:
        return round(self.sent - self.reused * (1 - CACHED_PRICE))


def prose(rng: random.Random, shortest: int, longest: int) -> str:
    return " ".join(rng.choices(VOCABULARY.split(), k=rng.randint(shortest, longest)))


async def converse(turns: int, plugins: Sequence[BasePlugin], memory: BaseMemoryService | None = None) -> Usage:
    """Every fifth turn calls a tool, and every fifth result is large."""
    rng = random.Random(0)

    def read_chart(turn: int) -> dict[str, str]:
        return {"chart": prose(rng, 3000, 4000) if turn % 25 == 24 else prose(rng, 50, 200)}

    model = ScriptedModel()
    app = App(name="clinic", root_agent=Agent(name="nurse", model=model, tools=[read_chart]), plugins=list(plugins))
    runner = Runner(app=app, session_service=InMemorySessionService(), memory_service=memory, auto_create_session=True)
    for turn in range(turns):
        model.script = [*([tool_call("read_chart", turn=turn)] if turn % 5 == 4 else []), prose(rng, 40, 160)]
        message = types.Content(role="user", parts=[types.Part(text=prose(rng, 10, 80))])
        async for _ in runner.run_async(user_id="patient", session_id="visit", new_message=message):
            pass
    return usage_of(model.requests)


def usage_of(requests: Sequence[LlmRequest]) -> Usage:
    sizes, reused = [], 0
    previous: list[str] = []
    for request in requests:
        texts = [prompt_text(LlmRequest(contents=[content])) for content in request.contents]
        shared = takewhile(lambda pair: pair[0] == pair[1], zip(texts, previous, strict=False))
        reused += estimate_tokens("".join(text for text, _ in shared))
        sizes.append(estimate_tokens("".join(texts)))
        previous = texts
    return Usage(sum(sizes), reused, max(sizes))


async def main(turns: int) -> None:
    alone = MemoryConfig(save=False, inject=False)
    policies: dict[str, tuple[list[BasePlugin], BaseMemoryService | None]] = {
        "No compaction": ([], None),
        "`ContextFilterPlugin`, last 20 turns": ([ContextFilterPlugin(20)], None),
        "`ContextFilterPlugin`, 14 turns, `remove_amount=14`": ([ContextFilterPlugin(14, remove_amount=14)], None),
        "`MemoryPlugin()`, compaction alone": ([MemoryPlugin(alone)], None),
        "The same, `max_history_tokens=8000`": ([MemoryPlugin(replace(alone, max_history_tokens=8000))], None),
        "That, with recall": ([MemoryPlugin(MemoryConfig(max_history_tokens=8000))], InMemoryMemoryService()),
    }
    print(f"| Policy | Tokens sent | Largest call | Prefix reused | Billed, cache at {CACHED_PRICE:.0%} |")
    print("|---|--:|--:|--:|--:|")
    for name, (plugins, memory) in policies.items():
        usage = await converse(turns, plugins, memory)
        print(f"| {name} | {usage.sent:,} | {usage.largest:,} | {usage.reused / usage.sent:.0%} | {usage.billed:,} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Tokens sent and prefix reuse over a long conversation.")
    parser.add_argument("--turns", type=int, default=200)
    logging.getLogger("google_adk").setLevel(logging.ERROR)  # A scripted model reports no token usage.
    asyncio.run(main(parser.parse_args().turns))
