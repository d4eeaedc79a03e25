"""An agent with the plugin and ADK's own session service, on two SQLite files that can be closed and read."""

import secrets
import sqlite3
import uuid
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from google.adk import Agent, Runner
from google.adk.agents.callback_context import CallbackContext
from google.adk.apps import App
from google.adk.events import Event
from google.adk.models import BaseLlm
from google.adk.models.llm_request import LlmRequest
from google.adk.sessions.sqlite_session_service import SqliteSessionService
from google.genai import types

from adk_memory.adk.plugin import MemoryPlugin
from adk_memory.cli.demo.models import recalled_in, request_text
from adk_memory.errors import AdkMemoryError, ModelError
from adk_memory.longterm.memory import VectorMemory
from adk_memory.longterm.service import MemoryService
from adk_memory.stores.sqlite import SQLiteVectorStore
from adk_memory.turns import event_text

APP, PATIENT = "clinic", "patient"
_INSTRUCTION = "You are a clinic's assistant. Answer in one short sentence, from what the patient has told you."


@dataclass(frozen=True)
class Exchange:
    answer: str
    prompt: str
    recalled: list[str]


class Clinic:
    """Opens its files when it is first spoken to, and again after each `close`, in a new conversation."""

    def __init__(self, folder: Path, model: BaseLlm) -> None:
        self.memory_file, self.session_file = folder / "memory.db", folder / "sessions.db"
        self.folder = folder
        self._model = model
        self._key = secrets.token_hex(32)
        self._open: tuple[Runner, MemoryService, SqliteSessionService] | None = None
        self._conversation = ""
        self._request = LlmRequest()

    async def say(self, text: str, *, user: str = PATIENT) -> Exchange:
        runner, _, _ = self._open = self._open or self._start()
        try:
            answer = await run_turn(runner, text, user=user, session=self._conversation)
            return Exchange(answer, request_text(self._request), recalled_in(self._request))
        except AdkMemoryError:
            raise
        except Exception as error:
            cause = type(error).__name__  # A provider's message can quote the key.
        raise ModelError(f"{self._model.model} did not answer ({cause}). Check its name, its API key and the network.")

    async def close(self) -> None:
        opened, self._open = self._open, None
        for part in opened or ():
            await part.close()

    async def stored_memories(self) -> list[str]:
        """The patient's turns as the file has them, oldest first, read without the key."""
        store = SQLiteVectorStore(self.memory_file)
        try:
            records = sorted([record async for record in store.scan()], key=lambda record: record.created_at)
        finally:
            await store.close()
        return [record.text for record in records if record.metadata.get("author") == "user"]

    def stored_events(self) -> list[Event]:
        with closing(sqlite3.connect(self.session_file)) as db:
            return [
                Event.model_validate_json(row) for (row,) in db.execute("SELECT event_data FROM events ORDER BY rowid")
            ]

    def stored_bytes(self) -> bytes:
        return b"".join(path.read_bytes() for path in self.folder.iterdir())

    def _start(self) -> tuple[Runner, MemoryService, SqliteSessionService]:
        store = SQLiteVectorStore(self.memory_file)
        memory = MemoryService(VectorMemory(store=store, privacy="pseudonymize", key=self._key))
        sessions = SqliteSessionService(str(self.session_file))
        agent = Agent(name="assistant", model=self._model, instruction=_INSTRUCTION, before_model_callback=self._watch)
        app = App(name=APP, root_agent=agent, plugins=[MemoryPlugin()])
        self._conversation = uuid.uuid4().hex
        return (
            Runner(app=app, memory_service=memory, session_service=sessions, auto_create_session=True),
            memory,
            sessions,
        )

    def _watch(self, callback_context: CallbackContext, llm_request: LlmRequest) -> None:
        self._request = llm_request


async def run_turn(
    runner: Runner, text: str, *, user: str = PATIENT, session: str, state: dict[str, str] | None = None
) -> str:
    message = types.Content(role="user", parts=[types.Part(text=text)])
    turn = runner.run_async(user_id=user, session_id=session, new_message=message, state_delta=state)
    events = [event async for event in turn]
    if events[-1].error_code:
        raise ModelError(f"{events[-1].author} did not answer ({events[-1].error_code}).")
    return next(filter(None, map(event_text, reversed(events))), "").strip()
