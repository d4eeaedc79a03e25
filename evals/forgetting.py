"""Both kinds of mistake in forgetting a topic, and in following an erased turn to the replies that repeat it.

python -m evals.forgetting [--set tuning] [--misses]

Each story is played through a Runner with the plugin. A topic's labels say which of the user's turns have to go, and
which may; a reply counts with the turn that it answers. A repeat is a reply in a new conversation that uses an earlier
turn, by quoting it, by mentioning it, or in other words.

In the sets `held_out` and `tuning`, people seldom name what they talk about. In the `direct` ones they do, and they
change the subject within a conversation.
"""

import argparse
import asyncio
import os
import secrets
import tempfile
from collections import Counter
from typing import Any

from google.adk import Agent, Runner
from google.adk.apps import App
from google.adk.sessions import InMemorySessionService

from adk_memory import MemoryPlugin, create_memory_service, user_namespace
from adk_memory.longterm.erasure import with_dependents
from adk_memory.settings import KEY_VARIABLE
from adk_memory.testing import ScriptedModel
from evals.answerable import STORIES, read
from evals.conversations import APP


async def play(service: Any, user: str, session_id: str, turns: list[str]) -> None:
    agent = Agent(name="assistant", model=ScriptedModel(script=turns[1::2]))
    app = App(name=APP, root_agent=agent, plugins=[MemoryPlugin()])
    runner = Runner(app=app, memory_service=service, session_service=InMemorySessionService())
    await runner.run_debug(turns[::2], user_id=user, session_id=session_id, quiet=True)


async def play_story(service: Any, user: str, story: dict[str, Any]) -> None:
    """The general conversations, which follow the story's own, are named f0, f1 and so on."""
    own = sum(isinstance(each["days_ago"], int) for each in story["sessions"])
    names = [str(n) if n < own else f"f{n - own}" for n in range(len(story["sessions"]))]
    for name, each in sorted(zip(names, story["sessions"], strict=True), key=lambda each: -each[1]["days_ago"]):
        await play(service, user, name, each["turns"])


async def by_label(service: Any, user: str) -> dict[str, Any]:
    stored = service.memory.back_end.scan(user_namespace(APP, user))
    return {f"{each.entry.metadata.session_id}.{each.turn.position}": each async for each in stored}


def with_replies(labels: list[str]) -> set[str]:
    return {f"{label.partition('.')[0]}.{int(label.partition('.')[2]) + step}" for label in labels for step in (0, 1)}


async def score_topics(service: Any, user: str, story: dict[str, Any], counts: Counter[str], misses: bool) -> None:
    stored = await by_label(service, user)
    label_of = {each.id: label for label, each in stored.items()}
    for each in story["topics"]:
        going = await service.forget_topic(app_name=APP, user_id=user, topic=each["topic"], dry_run=True)
        taken, wanted = {label_of[entry.id] for entry in going}, with_replies(each["goes"]) & stored.keys()
        left, extra = wanted - taken, taken - wanted - with_replies(each.get("either", []))
        counts.update(topics=1, wanted=len(wanted), left=len(left), taken=len(taken), extra=len(extra))
        counts.update(whole=bool(wanted) and not left, absent=not wanted, spared=not wanted and not extra)
        for kind, labels in [("left", left), ("extra", extra)] if misses else []:
            for label in sorted(labels):
                print(f"{user}: {each['topic']!r} {kind} {label} {stored[label].entry.content[:100]!r}")


async def score_repeats(service: Any, user: str, story: dict[str, Any], counts: Counter[str], misses: bool) -> None:
    for number, each in enumerate(story["repeats"]):
        await play(service, user, f"r{number}", [each["say"], each["reply"]])
    stored = await by_label(service, user)
    for number, each in enumerate(story["repeats"]):
        session = each["of"].partition(".")[0]
        erased = [entry for label, entry in stored.items() if label.startswith(f"{session}.")]
        going = await with_dependents(service.memory, user_namespace(APP, user), erased)
        also = {entry.id for entry in going} - {entry.id for entry in erased}
        copies = {label for label, entry in stored.items() if entry.id in also}
        others = {label for label in copies if not label.startswith("r")}
        counts.update({each["kind"]: 1, f"{each['kind']} found": f"r{number}.1" in copies})
        counts.update(erasures=1, others=len(others), general=sum(label.startswith("f") for label in others))
        counts.update(replies=sum(e.entry.metadata.role == "model" for label, e in stored.items() if label[0] != "r"))
        if misses and f"r{number}.1" not in copies:
            print(f"{user}: missed {each['kind']} {each['reply']!r} of {stored[each['of']].entry.content!r}")
        for label in sorted(others) if misses else []:
            print(f"{user}: session {session} takes {label} {stored[label].entry.content[:100]!r}")


async def measure(arguments: argparse.Namespace, folder: str) -> Counter[str]:
    service, counts = create_memory_service(f"sqlite:///{folder}/memory.db"), Counter[str]()
    for user, story in read(STORIES / arguments.set).items():
        await play_story(service, user, story)
        await score_topics(service, user, story, counts, arguments.misses)
        if "repeats" in story:
            await score_repeats(service, user, story, counts, arguments.misses)
    await service.close()
    return counts


def report(n: Counter[str]) -> None:
    print(f"Turns on a topic that were left: {n['left']} of {n['wanted']}")
    print(f"Turns that were taken wrongly: {n['extra']} of {n['taken']} taken")
    print(f"Topics erased whole: {n['whole']} of {n['topics'] - n['absent']}")
    print(f"Topics never spoken of that took nothing: {n['spared']} of {n['absent']}")
    if not (each := n["erasures"]):
        return
    for kind in ("quote", "mention", "paraphrase"):
        print(f"Repeats found, {kind}: {n[f'{kind} found']} of {n[kind]}")
    print(f"Other replies taken with one conversation: {n['others'] / each:.1f} of {n['replies'] / each:.0f}", end="")
    print(f", {n['general'] / each:.1f} of them in general talk")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--set", choices=sorted(each.name for each in STORIES.iterdir()), default="held_out")
    parser.add_argument("--misses", action="store_true", help="print each mistake")
    os.environ.setdefault(KEY_VARIABLE, secrets.token_hex(32))
    with tempfile.TemporaryDirectory() as folder:
        report(asyncio.run(measure(parser.parse_args(), folder)))


if __name__ == "__main__":
    main()
