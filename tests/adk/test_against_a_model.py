"""Random turns, restarts, overlaps, rewinds and erasures through a real Runner, compared with plain sets."""

import asyncio
import tempfile
from dataclasses import dataclass, field
from itertools import count

from google.adk import Agent
from google.adk.sessions import InMemorySessionService
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from adk_memory import MemoryConfig, MemoryPlugin, create_memory_service
from adk_memory.testing.model import ScriptedModel, prompt_text
from tests.support.adk import make_runner, message, say, stored_session
from tests.support.vectors import WordEmbedder

users, sessions = st.sampled_from(["ann", "ben"]), st.sampled_from(["s", "t"])


@dataclass(eq=False)
class Said:
    user: str
    session: str
    text: str
    is_rewound: bool = False
    is_gone: bool = False
    """Blocked or erased, which nothing undoes."""
    released: asyncio.Event = field(default_factory=asyncio.Event)
    task: asyncio.Task | None = None

    @property
    def is_remembered(self):
        return not (self.is_rewound or self.is_gone)


class Conversations(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.loop = asyncio.Runner()
        self.run = self.loop.run
        self.numbers = count(1000)
        self.said = []
        self.in_session_store = []
        self.unapplied = set()
        """The users with a rewind that no turn has followed. ADK tells nobody of it until one does."""
        self.start(InMemorySessionService())

    def start(self, session_store):
        self.service = create_memory_service(
            f"sqlite:///{self.folder.name}/memory.db", embedder=WordEmbedder(), privacy="off"
        )
        self.model = ScriptedModel(default=self.answer)
        agent = Agent(name="nurse", model=self.model, before_agent_callback=guard)
        plugins = [MemoryPlugin(MemoryConfig(max_memories=100))]
        self.runner = make_runner(agent, memory=self.service, sessions=session_store, plugins=plugins)

    def stop(self):
        while self.under_way:
            self.finish_a_slow_turn(0)
        self.run(self.runner.close())
        self.run(self.service.close())

    def teardown(self):
        self.stop()
        self.loop.close()
        self.folder.cleanup()

    @property
    def under_way(self):
        return [each for each in self.said if each.task]

    async def answer(self, request):
        said = self.said[-1]
        self.asked.set_result(request)
        await said.released.wait()
        return "ok"

    def new(self, user, session, text):
        self.said.append(said := Said(user, session, f"{text} {next(self.numbers)}"))
        self.in_session_store.append(said)
        self.unapplied.discard(user)
        return said

    @rule(user=users, session=sessions)
    def begin_a_slow_turn(self, user, session):
        said = self.new(user, session, "green teapot")

        async def begin():
            self.asked = asyncio.Future()
            said.task = asyncio.create_task(say(self.runner, said.text, user=user, session=session))
            return await self.asked

        request = self.run(begin())
        blocks = "".join(part.text for content in request.contents for part in content.parts[1:])
        assert [each.text for each in self.said if each.text in blocks and not each.is_remembered] == []
        known = [each for each in self.said if each.user == user and each.is_remembered and not each.task]
        assert [each.text for each in known if each.text not in prompt_text(request)] == []
        assert [each.text for each in self.said if each.text in blocks and each.user != user] == []

    @precondition(lambda self: self.under_way)
    @rule(which=st.integers(0, 3))
    def finish_a_slow_turn(self, which):
        said = self.under_way[which % len(self.under_way)]
        said.released.set()
        self.run(asyncio.wait_for(said.task, 60))
        said.task = None

    @rule(user=users, session=sessions)
    def take_a_turn(self, user, session):
        self.begin_a_slow_turn(user, session)
        self.finish_a_slow_turn(-1)

    @rule(user=users, session=sessions)
    def be_blocked(self, user, session):
        said = self.new(user, session, "forbidden teapot")
        said.is_gone = True
        self.run(say(self.runner, said.text, user=user, session=session))

    @precondition(lambda self: self.rewindable)
    @rule(which=st.integers(0, 9))
    def rewind(self, which):
        said = self.rewindable[which % len(self.rewindable)]
        events = self.run(stored_session(self.runner, user=said.user, session=said.session)).events
        invocation = next(event.invocation_id for event in events if event.content == message(said.text))
        ids = {"user_id": said.user, "session_id": said.session}
        self.run(self.runner.rewind_async(**ids, rewind_before_invocation_id=invocation))
        for later in self.in_session_store[self.in_session_store.index(said) :]:
            later.is_rewound |= (later.user, later.session) == (said.user, said.session)
        self.unapplied.add(said.user)

    @property
    def rewindable(self):
        busy = {(each.user, each.session) for each in self.under_way}
        return [each for each in self.in_session_store if not each.is_rewound and (each.user, each.session) not in busy]

    @rule(loses_sessions=st.booleans())
    def restart(self, loses_sessions):
        self.stop()
        if loses_sessions and not self.unapplied:
            self.in_session_store = []
            self.start(InMemorySessionService())
        else:
            self.start(self.runner.session_service)

    @rule(user=users, session=st.none() | sessions)
    def forget(self, user, session):
        if session:
            self.run(self.service.forget_session(app_name="app", user_id=user, session_id=session))
        else:
            self.run(self.service.forget_user(app_name="app", user_id=user))
        for each in self.said:
            each.is_gone |= each.user == user and session in (None, each.session)

    @precondition(lambda self: self.held())
    @rule(which=st.integers(0, 9))
    def delete(self, which):
        held = self.held()
        text = sorted(held)[which % len(held)]
        self.run(self.service.memory.delete(held[text]))
        next(each for each in self.said if each.text == text).is_gone = True

    def held(self):
        async def read():
            return [(each.content, each.id) async for each in self.service.memory.entries() if each.content != "ok"]

        found = self.run(read())
        assert len(dict(found)) == len(found)
        return dict(found)

    @invariant()
    def memory_holds_what_was_said_and_not_taken_back(self):
        held = set(self.held())
        assert held >= {each.text for each in self.said if each.is_remembered and not each.task}
        lingering = [each for each in self.said if each.is_rewound and not each.is_gone and each.user in self.unapplied]
        assert held <= {each.text for each in self.said if each.is_remembered or each in lingering}


def guard(callback_context):
    return message("No.", role="model") if "forbidden" in callback_context.user_content.parts[0].text else None


TestConversations = Conversations.TestCase
TestConversations.settings = settings(max_examples=40, stateful_step_count=25, phases=[Phase.generate])
