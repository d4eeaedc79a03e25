"""Random runs of save, rewind, delete, erase and reopen, compared after each step with plain dictionaries."""

import asyncio
import tempfile
from itertools import count

from google.adk.events import Event, EventActions
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from adk_memory import create_memory_service
from tests.support.adk import make_event, make_session
from tests.support.vectors import WordEmbedder

USERS, SESSIONS = ["ann", "ann/b", "%"], ["s", "t"]
users, sessions = st.sampled_from(USERS), st.sampled_from(SESSIONS)


class Memory(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.loop = asyncio.Runner()
        self.service = self.open()
        self.numbers = count()
        keys = [(user, session) for user in USERS for session in SESSIONS]
        self.sessions = {(user, id): make_session(user=user, id=id) for user, id in keys}
        self.live = {key: [] for key in keys}
        self.erased = set()

    def open(self):
        return create_memory_service(f"sqlite:///{self.folder.name}/memory.db", embedder=WordEmbedder(), privacy="off")

    def teardown(self):
        self.loop.run(self.service.close())
        self.loop.close()
        self.folder.cleanup()

    def save(self, user, session, event, as_delta):
        self.sessions[user, session].events.append(event)
        scope = {"app_name": "app", "user_id": user, "session_id": session}
        if as_delta:
            self.loop.run(self.service.add_events_to_memory(**scope, events=[event]))
        else:
            self.save_again(user, session)

    def search(self, user):
        found = self.loop.run(self.service.search_memory(app_name="app", user_id=user, query="tea", limit=100))
        return {memory.content.parts[0].text: memory.id for memory in found.memories}

    def expected(self, user, sessions=SESSIONS):
        return {text for session in sessions for text in self.live[user, session]} - self.erased

    @rule(user=users, session=sessions, as_delta=st.booleans(), times=st.integers(1, 3))
    def say(self, user, session, as_delta, times):
        for _ in range(times):
            text = f"tea {next(self.numbers)}"
            self.live[user, session].append(text)
            self.save(user, session, make_event(text, invocation_id=text), as_delta)

    @rule(user=users, session=sessions)
    def save_again(self, user, session):
        self.loop.run(self.service.add_session_to_memory(self.sessions[user, session]))

    @rule(user=users, session=sessions, as_delta=st.booleans(), pick=st.integers(0, 9))
    def rewind(self, user, session, as_delta, pick):
        if live := self.live[user, session]:
            actions = EventActions(rewind_before_invocation_id=live[pick % len(live)])
            del live[pick % len(live) :]
            self.save(user, session, Event(author="user", invocation_id="rewind", actions=actions), as_delta)

    @rule(user=users, asker=users, pick=st.integers(0, 9))
    def delete(self, user, asker, pick):
        if found := sorted(self.search(user).items()):
            text, id = found[pick % len(found)]
            self.loop.run(self.service.delete_memory(app_name="app", user_id=asker, memory_id=id))
            self.erased |= {text} if asker == user else set()

    @rule(user=users, session=sessions)
    def forget_session(self, user, session):
        gone = self.expected(user, [session])
        assert self.loop.run(self.service.forget_session(app_name="app", user_id=user, session_id=session)) == len(gone)
        self.erased |= gone

    @rule(user=users)
    def forget_user(self, user):
        gone = self.expected(user)
        assert self.loop.run(self.service.forget_user(app_name="app", user_id=user)) == len(gone)
        self.erased |= gone

    @rule()
    def reopen(self):
        self.loop.run(self.service.close())
        self.service = self.open()

    @invariant()
    def each_user_finds_exactly_their_own(self):
        for user in USERS:
            assert set(self.search(user)) == self.expected(user)


TestMemory = Memory.TestCase
TestMemory.settings = settings(max_examples=30, stateful_step_count=40)
