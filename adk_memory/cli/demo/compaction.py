"""Layer 1 in the demo: one model call at the end of a long conversation."""

from dataclasses import dataclass

from google.adk import Agent, Runner
from google.adk.apps import App
from google.adk.events import Event
from google.adk.sessions import InMemorySessionService
from google.genai import types

from adk_memory.adk.config import MemoryConfig
from adk_memory.adk.plugin import MemoryPlugin
from adk_memory.cli.demo.clinic import APP, PATIENT, run_turn
from adk_memory.cli.demo.models import DemoModel, request_text
from adk_memory.context import estimate_tokens

_ENTRY = "Diary, entry {}: " + "I slept well, walked before lunch and took my tablets on time. " * 6


@dataclass(frozen=True)
class Compacted:
    tokens_said: int
    tokens_sent: int
    turns_whole: int


async def compact_a_diary(turns: int) -> Compacted:
    sessions = InMemorySessionService()
    session = await sessions.create_session(app_name=APP, user_id=PATIENT)
    entries = [_ENTRY.format(number) for number in range(1, turns + 1)]
    for entry in entries[:-1]:
        await sessions.append_event(session, Event(author="user", content=types.UserContent(entry)))
        await sessions.append_event(session, Event(author="assistant", content=types.ModelContent("Noted.")))

    echo = Agent(name="assistant", model=DemoModel(answer=request_text))
    app = App(name=APP, root_agent=echo, plugins=[MemoryPlugin(MemoryConfig(save=False, inject=False))])
    sent = await run_turn(Runner(app=app, session_service=sessions), entries[-1], session=session.id)
    said = "\nNoted.\n".join(entries)
    return Compacted(estimate_tokens(said), estimate_tokens(sent), sum(entry.strip() in sent for entry in entries))
