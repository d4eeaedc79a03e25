"""Whether the model is sent what a good answer needs, and whether the profile is true, beside two baselines.

python -m evals.answerable [--set lives_tuning] [--privacy reversible] [--misses] [--model openai/gpt-4o-mini]

A story is months of one made-up person's conversations, among general ones. A probe is a new conversation. It is
answerable if its last request holds one string of each `needs` group. The plain vector search may send as much of
the user's turns as our whole request holds on average, in the mode that sends most.

A story may also say what its profile must be on the last day:
has            the share of `has` that the profile states as the user's
vital missing  how many of `vital` it does not
wrong          the share that it states of what has `ended`, was `never` so, or, as the user's, is true of `others`
"""

import argparse
import asyncio
import os
import secrets
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean, median
from typing import Any

import yaml
from google.adk import Agent, Runner
from google.adk.apps import App
from google.adk.memory import BaseMemoryService, SqliteMemoryService
from google.adk.sessions import InMemorySessionService, Session
from google.adk.tools import preload_memory

from adk_memory import MemoryConfig, MemoryEntry, MemoryPlugin, create_memory_service
from adk_memory.settings import KEY_VARIABLE
from adk_memory.testing import ScriptedModel
from evals.conversations import APP, session
from evals.judging import Judged
from evals.plain_vectors import PlainVectors
from evals.table import show

STORIES = Path(__file__).parent / "stories"
FILLER = "filler"
DAY = 86_400


def read(folder: Path) -> dict[str, dict[str, Any]]:
    """Each story by its user, with the general conversations spread from 10 to 300 days ago."""
    stories = {path.stem: yaml.safe_load(path.read_text()) for path in sorted(folder.glob("*.yaml"))}
    general = stories.pop(FILLER, {"sessions": []})["sessions"]
    spread = [{**each, "days_ago": 10 + 290 * number / len(general)} for number, each in enumerate(general)]
    return {user: {**story, "sessions": story["sessions"] + spread} for user, story in stories.items()}


def sessions_of(user: str, story: dict[str, Any]) -> list[Session]:
    oldest_first = sorted(story["sessions"], key=lambda each: -each["days_ago"])
    return [
        session(
            user, f"s{n}", time.time() - DAY * each["days_ago"], [(i % 2 == 0, t) for i, t in enumerate(each["turns"])]
        )
        for n, each in enumerate(oldest_first)
    ]


def holds(text: str, group: list[str]) -> bool:
    return any(each.lower() in text.lower() for each in group)


def is_ours(service: BaseMemoryService) -> bool:
    return not isinstance(service, PlainVectors | SqliteMemoryService)


async def converse(service: BaseMemoryService, user: str, turns: list[str], last_step: Any) -> tuple[str, str]:
    """The last request, and the answer to it as the user reads it."""
    model = ScriptedModel(script=turns[1::2], default=last_step)
    agent = Agent(name="assistant", model=model, tools=[] if is_ours(service) else [preload_memory])
    app = App(name=APP, root_agent=agent, plugins=[MemoryPlugin(MemoryConfig(save=False))] if is_ours(service) else [])
    runner = Runner(app=app, memory_service=service, session_service=InMemorySessionService())
    events = await runner.run_debug(turns[::2], user_id=user, quiet=True)
    return model.last_prompt, "".join(part.text or "" for part in events[-1].content.parts if not part.thought)


def profile_checks(truth: dict[str, Any], profile: list[MemoryEntry]) -> Iterator[tuple[str, list[str], bool]]:
    """For each item of the truth: the measure that it counts towards, its strings, and whether it is stated."""
    whole = "\n".join(entry.content for entry in profile)
    own = "\n".join(entry.content for entry in profile if entry.about == "user")
    for measure, heading in [("has", "has"), ("vital", "vital"), ("wrong", "others")]:
        yield from ((measure, group, holds(own, group)) for group in truth.get(heading, []))
    yield from (("wrong", [each], holds(whole, [each])) for each in truth.get("ended", []) + truth.get("never", []))


async def score(
    service: BaseMemoryService,
    stories: dict[str, dict[str, Any]],
    *,
    judged: Judged | None = None,
    misses: bool = False,
) -> dict[str, float]:
    passes, stated, verdicts, characters, seconds = defaultdict(list), defaultdict(list), [], [], []
    for user, story in stories.items():
        for each in sessions_of(user, story):
            await service.add_session_to_memory(each)
        for probe in story["probes"]:
            started = time.perf_counter()
            sent, answer = await converse(service, user, probe["say"], judged.answer if judged else "ok")
            seconds.append((time.perf_counter() - started) / len(probe["say"][::2]))
            characters.append(len(sent))
            lacking = [group for group in probe["needs"] if not holds(sent, group)]
            passes[probe["kind"]].append(not lacking)
            if misses and lacking:
                print(user, probe["say"], "lacks", *lacking)
            if judged:
                verdicts.append(await judged.is_right(story, probe, answer))
        if "profile" in story and is_ours(service):
            profile = await service.profile(app_name=APP, user_id=user)
            for measure, group, is_stated in profile_checks(story["profile"], profile):
                stated[measure].append(is_stated)
                if misses and is_stated == (measure == "wrong"):
                    print(user, "profile", "wrongly states" if is_stated else f"lacks ({measure})", group)
    figures = {"answerable": fmean(passed for kind in passes.values() for passed in kind)}
    figures |= {f"  {kind}": fmean(passed) for kind, passed in sorted(passes.items())}
    if stated:
        vital_missing = stated["vital"].count(False)
        figures |= {"has": fmean(stated["has"]), "vital missing": vital_missing, "wrong": fmean(stated["wrong"])}
    figures |= {"judged right": fmean(verdicts)} if judged else {"ms a turn": round(1000 * median(seconds))}
    return figures | {"characters": round(fmean(characters))}


async def compare(
    stories: dict[str, dict[str, Any]], arguments: argparse.Namespace, folder: str
) -> dict[str, dict[str, float]]:
    judged = Judged(arguments.model, arguments.judge or arguments.model) if arguments.model else None
    results = {}
    for mode in arguments.privacy:
        service = create_memory_service(f"sqlite:///{folder}/{mode}.db", privacy=mode)
        results[f"adk-memory, {mode}"] = await score(service, stories, judged=judged, misses=arguments.misses)
        await service.close()
    plain = PlainVectors(characters=max(figures["characters"] for figures in results.values()), only_users=True)
    sqlite = SqliteMemoryService(f"{folder}/adk.db")
    for name, peer in {"Plain vectors": plain, "ADK SQLite": sqlite}.items():
        results[f"{name}, preload_memory"] = await score(peer, stories, judged=judged)
    await sqlite.close()
    return results


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--set", choices=sorted(each.name for each in STORIES.iterdir()), default="held_out")
    parser.add_argument("--privacy", nargs="+", default=["pseudonymize", "reversible"])
    parser.add_argument("--misses", action="store_true", help="print each mistake")
    parser.add_argument(
        "--model",
        metavar="LITELLM_NAME",
        help="let this model answer each probe, and have it judged: two calls a probe for each service.\n"
        "This has run only against a fake server, never against a real provider.",
    )
    parser.add_argument("--judge", metavar="LITELLM_NAME", help="the same as --model if left out")
    arguments = parser.parse_args(argv)
    if arguments.judge and not arguments.model:
        parser.error("--judge needs --model")
    stories = {user: story for user, story in read(STORIES / arguments.set).items() if story.get("probes")}
    if not stories:
        parser.error(f"no story in {arguments.set} has probes")
    os.environ.setdefault(KEY_VARIABLE, secrets.token_hex(32))

    with tempfile.TemporaryDirectory() as folder:
        results = asyncio.run(compare(stories, arguments, folder))
    show(results, f"{sum(len(story['probes']) for story in stories.values())} probes in {arguments.set}")


if __name__ == "__main__":
    main()
