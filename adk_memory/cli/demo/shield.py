"""Two conversations in reversible mode, with the shield on. The stand-in copies the tags that it is shown."""

import re
import secrets
from dataclasses import dataclass
from pathlib import Path

from google.adk import Agent, Runner
from google.adk.apps import App
from google.adk.models.llm_request import LlmRequest
from google.adk.sessions import InMemorySessionService

from adk_memory.adk.config import MemoryConfig
from adk_memory.adk.plugin import MemoryPlugin
from adk_memory.cli.demo.clinic import APP, run_turn
from adk_memory.cli.demo.models import DemoModel, recalled_in
from adk_memory.longterm.memory import VectorMemory
from adk_memory.longterm.service import MemoryService
from adk_memory.stores.sqlite import SQLiteVectorStore


@dataclass(frozen=True)
class Sides:
    answer: str
    shown_to_model: str
    written_by_model: str
    on_disk: str


async def tell_and_ask(folder: Path, said: str, question: str) -> Sides:
    exchanges: list[tuple[str, str]] = []

    def answer(request: LlmRequest) -> str:
        shown = "".join(recalled_in(request)[:1])
        tags = re.findall(r"\[(?:PERSON|PHONE)_\w+\]", shown)
        exchanges.append((shown, f"I have {' on '.join(tags)}." if tags else "Noted."))
        return exchanges[-1][1]

    store = SQLiteVectorStore(folder / "shielded.db")
    memory = MemoryService(VectorMemory(store=store, privacy="reversible", key=secrets.token_hex(32)))
    try:
        for session, text in enumerate([said, question]):
            agent = Agent(name="assistant", model=DemoModel(answer=answer))
            app = App(name=APP, root_agent=agent, plugins=[MemoryPlugin(MemoryConfig(shield=True))])
            sessions = InMemorySessionService()
            async with Runner(
                app=app, memory_service=memory, session_service=sessions, auto_create_session=True
            ) as runner:
                reply = await run_turn(runner, text, session=str(session))
        first = min([entry async for entry in memory.memory.entries()], key=lambda entry: entry.created_at)
    finally:
        await memory.close()
    return Sides(reply, *exchanges[-1], first.content)
