"""The recall sets, as ADK sessions and questions."""

import json
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, count
from pathlib import Path
from typing import Any

import yaml
from google.adk.events import Event
from google.adk.sessions import Session
from google.genai import types

APP = "eval"
LOCOMO_CATEGORIES = {1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop"}
BEAM_LEFT_OUT = {"abstention", "summarization"}
BEAM_REPLY_CHARACTERS = 1000


@dataclass(frozen=True)
class Question:
    """Each turn has a second of its own, which names it even when its text is redacted."""

    category: str
    query: str
    evidence: frozenset[int]
    stale: frozenset[int] = frozenset()


@dataclass(frozen=True)
class User:
    id: str
    sessions: list[Session]
    questions: list[Question]


def locomo(path: Path, *, speakers: bool = True) -> Iterator[User]:
    """LoCoMo's own JSON. With `speakers`, each turn starts with "Name: ", as is usual for this set."""
    for sample in json.loads(path.read_bytes()):
        talk, sessions, second_of = sample["conversation"], [], {}
        for number in count(1):
            if f"session_{number}" not in talk:
                break
            start = round(datetime.strptime(talk[f"session_{number}_date_time"], "%I:%M %p on %d %B, %Y").timestamp())
            turns = []
            for second, turn in enumerate(talk[f"session_{number}"], start):
                speaker = f"{turn['speaker']}: " if speakers else ""
                photo = f" (photo: {turn['blip_caption']})" if turn.get("blip_caption") else ""
                turns.append((turn["speaker"] == talk["speaker_a"], speaker + turn["text"] + photo))
                second_of[turn["dia_id"]] = second
            sessions.append(session(sample["sample_id"], f"s{number}", start, turns))
        yield User(sample["sample_id"], sessions, list(_locomo_questions(sample["qa"], second_of)))


def beam(folder: Path) -> User:
    """One numbered folder of BEAM's. Each group of turns is a session, on the day of its batch's time anchor."""
    sessions, second_of = [], {}
    for batch in json.loads((folder / "chat.json").read_bytes()):
        anchor = next(each["time_anchor"] for each in [batch, *chain(*batch["turns"])] if each.get("time_anchor"))
        day = round(datetime.strptime(anchor, "%B-%d-%Y").timestamp())
        for group in batch["turns"]:
            start = day + 60 * len(second_of)
            second_of |= {message["id"]: second for second, message in enumerate(group, start)}
            sessions.append(session(folder.name, f"s{len(sessions)}", start, list(map(_beam_turn, group))))
    probing = json.loads((folder / "probing_questions" / "probing_questions.json").read_bytes())
    return User(folder.name, sessions, list(_beam_questions(probing, second_of)))


def assistant_set() -> Iterator[User]:
    now = round(time.time())
    for user in yaml.safe_load(Path(__file__).with_name("assistant_set.yaml").read_bytes())["users"]:
        sessions, second_of = [], {}
        for number, each in enumerate(user["sessions"]):
            start = now - each["days_ago"] * 86_400 + 20 * number
            second_of |= {turn["label"]: at for at, turn in enumerate(each["turns"], start) if "label" in turn}
            turns = [("user" in turn, turn.get("user") or turn["assistant"]) for turn in each["turns"]]
            sessions.append(session(user["id"], f"s{number}", start, turns))
        questions = [
            Question(
                each["category"],
                each["query"],
                frozenset(second_of[label] for label in each["evidence"]),
                frozenset(second_of[label] for label in each.get("stale", ())),
            )
            for each in user["questions"]
        ]
        yield User(user["id"], sessions, questions)


def session(user_id: str, session_id: str, start: float, turns: list[tuple[bool, str]]) -> Session:
    """A session of (is the user's, text) turns, a second apart."""
    events = [
        Event(
            id=f"{session_id}-{number}",
            invocation_id=f"{session_id}-{number // 2}",
            author="user" if is_user else "assistant",
            timestamp=start + number,
            content=types.Content(role="user" if is_user else "model", parts=[types.Part(text=text)]),
        )
        for number, (is_user, text) in enumerate(turns)
    ]
    return Session(id=session_id, app_name=APP, user_id=user_id, events=events)


def _locomo_questions(rows: list[dict[str, Any]], second_of: dict[str, int]) -> Iterator[Question]:
    for row in rows:
        cited = re.findall(r"D\d+:\d+", " ".join(row["evidence"]))
        evidence = frozenset(second_of[turn] for turn in cited if turn in second_of)
        if evidence and row["category"] in LOCOMO_CATEGORIES:
            yield Question(LOCOMO_CATEGORIES[row["category"]], row["question"], evidence)


def _beam_turn(message: dict[str, Any]) -> tuple[bool, str]:
    if message["role"] == "user":
        return True, message["content"].partition("->->")[0].strip()  # What follows is its place in BEAM's plan.
    return False, message["content"][:BEAM_REPLY_CHARACTERS]


def _beam_questions(probing: dict[str, list[dict[str, Any]]], second_of: dict[int, int]) -> Iterator[Question]:
    def seconds(ids: Any) -> frozenset[int]:
        """Ids come in lists, in lists of lists, and under headings."""
        if isinstance(ids, dict | list):
            return frozenset().union(*map(seconds, ids.values() if isinstance(ids, dict) else ids))
        return frozenset([second_of[ids]] if ids in second_of else [])

    for category in sorted(probing.keys() - BEAM_LEFT_OUT):
        for row in probing[category]:
            ids = row.get("source_chat_ids", [])
            new, old = (ids["updated_info"], ids.get("original_info")) if "updated_info" in ids else (ids, [])
            if evidence := seconds(new):
                yield Question(category, row["question"], evidence, seconds(old) - evidence)
