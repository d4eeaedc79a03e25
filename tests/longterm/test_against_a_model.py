"""Random runs, compared after each step with plain dictionaries: of one service, and of two that race and crash."""

import asyncio
import os
import random
import tempfile
from contextvars import ContextVar
from itertools import count

import pytest
from google.adk.events import Event, EventActions
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from adk_memory import VectorMemory, create_memory_service, user_namespace
from adk_memory.backends.vector import notes
from adk_memory.backends.vector.records import from_records, is_head, record_ids
from adk_memory.errors import InvalidInputError, StoreError
from adk_memory.longterm.service import MemoryService
from adk_memory.stores.uri import open_store
from tests.stores.conftest import need_server, new_uri  # noqa: F401
from tests.support.adk import make_event, make_session
from tests.support.vectors import DistantStore, WordEmbedder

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


SEEDS, STEPS = range(int(os.environ.get("ADK_MEMORY_TEST_SEEDS", "2"))), 80
running = ContextVar("running", default=None)


class Job:
    """A call that stops just before and just after each write, until it is let on or killed.

    `effects` is what it makes of each memory: a text, or None. `rivals` are the jobs that ran beside it.
    """

    def __init__(self, kind, effects, call, place=None):
        self.kind, self.effects, self.place, self.rivals = kind, effects, place, []
        self.outcome, self.is_killed = "running", False
        self._steps, self._stopped = asyncio.Queue(), asyncio.Event()
        self._task = asyncio.create_task(self._run(call))

    async def _run(self, call):
        running.set(self)
        try:
            await self.stop()
            await call()
            self.outcome = "done"
        except InvalidInputError:
            self.outcome = "refused"
        except StoreError:
            assert self.is_killed
            self.outcome = "killed"
        finally:
            self._stopped.set()

    async def stop(self):
        if not self.is_killed:
            self._stopped.set()
            await self._steps.get()
        if self.is_killed:
            raise StoreError("Killed.")

    async def advance(self, steps):
        for _ in range(steps):
            await self._stopped.wait()
            if self._task.done():
                break
            self._stopped.clear()
            self._steps.put_nowait(None)
        await self._stopped.wait()
        if self._task.done():
            self._task.result()


class Stopping:
    def __init__(self, store, abilities):
        for name in filter(lambda name: hasattr(store, name), abilities):
            is_write = name in ("upsert", "swap", "delete", "clear")
            setattr(self, name, self._stopping(getattr(store, name)) if is_write else getattr(store, name))

    @staticmethod
    def _stopping(write):
        async def stopping(*arguments):
            if job := running.get():
                await job.stop()
            answer = await write(*arguments)
            if job:
                await job.stop()
            return answer

        return stopping


async def recalled_from(memory, namespace):
    """The unsealed texts in the copy that the process holds, and ranks for each turn."""
    held = {record.id: record for record in (await memory.index(namespace)).records}
    whole = [record_ids(head) for head in held.values() if is_head(head) and held.keys() >= set(record_ids(head))]
    return {e.id: e.content for e, _ in memory.reveal([from_records([held[id] for id in ids]) for ids in whole])}


class Replicas:
    """Two services on one store. `may_be` has what each memory may read as, by its user, session and id."""

    def __init__(self, store, chance):
        self.store, self.chance, self.numbers = store, chance, count()
        self.keys, self.is_rotated = ["first" * 8], True
        self.services, self.jobs, self.story = [self.open(), self.open()], [None, None], []
        self.sessions = {(user, id): make_session(user=user, id=id) for user in USERS[:2] for id in SESSIONS}
        self.may_be, self.unsaved, self.texts, self.erased, self.killed = {}, {}, {}, set(), []

    def open(self, keys=None):
        options = {"embedder": WordEmbedder(16), "privacy": "reversible", "key": keys or self.keys}
        return MemoryService(VectorMemory(store=self.store, **options))

    def text(self, memory):
        """One in four spans two records. The address is sealed."""
        word = f"brew{next(self.numbers)}x"
        self.texts.setdefault(memory, []).append(word)
        return f"tea {word} for ana@example.org" + (self.chance.random() < 0.25) * f"{' ' * 800}and {word}"

    async def step(self):
        side = self.chance.choices(range(2), [1 if job else 3 for job in self.jobs])[0]
        if self.is_rotated and not any(self.jobs) and len(self.may_be) > len(self.unsaved):
            self.keys, self.is_rotated = [f"key {next(self.numbers)} " * 8, self.keys[0]], False
            self.services = [self.open(), self.open()]
        elif self.jobs[side] is None:
            rival, starts = self.jobs[1 - side], {self.save: 4, self.correct: 6, self.delete: 2, self.forget: 1}
            starts[self.rotate] = 1 if rival or self.is_rotated else 15
            if job := self.chance.choices(list(starts), list(starts.values()))[0](self.services[side], rival):
                self.begin(side, job)
                await self.advance(side, 1000 if rival and self.chance.random() < 0.7 else self.chance.randrange(1, 9))
        elif self.chance.random() < 0.25:
            self.jobs[side].is_killed = True
            self.killed.append(self.jobs[side])
            await self.advance(side, 1)
            self.services[side] = self.open()
        else:
            await self.advance(side, self.chance.choice([1, 2, 3, 1000]))

    def save(self, service, rival):
        place = self.chance.choice(list(self.sessions))
        if rival and (rival.kind, rival.place) == ("save", place):
            return None  # ADK's session services let one turn of a conversation through at a time.
        session = self.sessions[place]
        for _ in range(self.chance.randrange(4)):
            memory = (*place, f"e{next(self.numbers)}")
            self.unsaved[memory], self.may_be[memory] = self.text(memory), {None}
            session.events.append(make_event(self.unsaved[memory], id=memory[2], invocation_id=memory[2]))
        effects = {memory: text for memory, text in self.unsaved.items() if memory[:2] == place}
        return Job("save", effects, lambda: service.add_session_to_memory(session), place)

    def correct(self, service, rival):
        if memory := self.pick(rival):
            text, which = self.text(memory), {"app_name": "app", "user_id": memory[0], "memory_id": memory[2]}
            return Job("correct", {memory: text}, lambda: service.update_memory(**which, text=text))
        return None

    def delete(self, service, rival):
        erasures = [each for each in [rival, *self.killed] if each and each.kind == "erase"]
        memory = self.pick(rival)
        # Deleting what is not there leaves no tombstone.
        if memory and (None not in self.may_be[memory] or any(memory in each.effects for each in erasures)):
            which = {"app_name": "app", "user_id": memory[0], "memory_id": memory[2]}
            return Job("erase", {memory: None}, lambda: service.delete_memory(**which))
        return None

    def forget(self, service, _):
        place = self.chance.choice(list(self.sessions))[: self.chance.randint(1, 2)]
        which = dict(zip(["app_name", "user_id", "session_id"], ["app", *place], strict=False))
        call = service.forget_session if len(place) == 2 else service.forget_user
        effects = {memory: None for memory in self.may_be if memory[: len(place)] == place}
        return Job("erase", effects, lambda: call(**which), place)

    def rotate(self, service, _):
        return Job("rotate", {}, service.rotate_key) if len(self.keys) > 1 else None

    def pick(self, rival):
        saved = [memory for memory in self.may_be if memory not in self.unsaved and memory not in self.erased]
        contested = [memory for memory in saved if rival and memory in rival.effects]
        return saved and self.chance.choice(contested if contested and self.chance.random() < 0.7 else saved)

    def begin(self, side, job):
        self.jobs[side] = job
        for memory, text in job.effects.items():
            self.may_be[memory].add(text)
        if rival := self.jobs[1 - side]:
            job.rivals.append(rival)
            rival.rivals.append(job)
            for memory in job.effects.keys() & rival.effects.keys():
                self.may_be[memory].add(None)  # Of two corrections, one may be half way through the other's end.

    async def advance(self, side, steps):
        job = self.jobs[side]
        is_long = job.kind == "correct" and len(*job.effects.values()) > 800
        # Without transactions it is no single step, as docs/stores.md says.
        await job.advance(1000 if is_long and not hasattr(self.store, "swap") else steps)
        self.story.append((side, job.kind, job.place or list(job.effects), steps, job.outcome))
        if job.outcome == "running":
            return
        self.jobs[side] = None
        self.is_rotated |= (job.kind, job.outcome) == ("rotate", "done")
        for memory, text in job.effects.items() if job.outcome != "killed" else ():
            self.settle(job, memory, text)

    def settle(self, job, memory, text):
        """What was acknowledged holds, unless a job beside it may have come later. A finished erasure always wins."""
        rivals = [each for each in job.rivals if memory in each.effects]
        unfinished = [each for each in rivals if each.outcome in ("running", "killed")]
        if text is None or any(each.kind == "erase" and each.outcome == "done" for each in rivals):
            self.may_be[memory] = {None, *(each.effects[memory] for each in unfinished)}
            self.erased |= set() if unfinished else {memory}
            self.unsaved.pop(memory, None)
        elif job.outcome == "refused":
            assert None in self.may_be[memory] or any(each.effects.get(memory, "") is None for each in self.killed)
        else:
            self.may_be[memory] = {text, *(each.effects[memory] for each in rivals)}
            if unfinished or self.may_be_forgotten(job, memory):
                self.may_be[memory].add(None)
            self.unsaved.pop(memory, None)

    def may_be_forgotten(self, job, memory):
        """A turn said while its user or session was being erased, or before an erasure that was killed."""
        beside = [*job.rivals, *(self.killed if job.kind == "save" else [])]
        return any(each.kind == "erase" and each.place and memory[: len(each.place)] == each.place for each in beside)

    async def check(self, services):
        for user in USERS[:2]:
            namespace = user_namespace("app", user)
            listed = sorted([each.id async for each in services[0].memory.entries(namespace)])
            views = [await recalled_from(each.memory, namespace) for each in services]
            assert all(view == views[0] and sorted(view) == listed for view in views)
            for memory, may_be in self.may_be.items():
                texts = [text for text in views[0].values() if text.split()[1] in self.texts[memory]] or [None]
                assert memory[0] != user or (len(texts) == 1 and texts[0] in may_be), memory

    async def finish(self):
        for side in (side for side in range(2) if self.jobs[side]):
            await self.advance(side, 1000)
        if len(self.keys) > 1:
            await self.open().rotate_key()
        await self.check([*self.services, self.open(self.keys[:1])])
        held = repr([each.text async for each in self.store.scan()])
        assert [word for memory in self.erased for word in self.texts[memory] if word in held] == []


@pytest.mark.parametrize("name", ["sqlite", "pgvector", "with no conditional write"])
async def test_two_services_that_race_and_crash_undo_nothing_and_agree(name, new_uri, monkeypatch):  # noqa: F811
    monkeypatch.setattr(notes, "FEWEST_TO_PACK", 4)
    abilities = [each for each in DistantStore.abilities if each != "touch"]
    abilities += [] if " " in name else ["swap", "scrub", "changes", "written_since", "ids"]
    for seed in SEEDS:
        store = DistantStore().inner if " " in name else open_store(new_uri(name))
        replicas = Replicas(Stopping(store, abilities), random.Random(seed))
        try:
            for _ in range(STEPS):
                await replicas.step()
                await replicas.check(replicas.services)
            await replicas.finish()
        except BaseException as error:
            error.add_note(f"With seed {seed}: {replicas.story[-25:]}")
            raise
        finally:
            for job in filter(None, replicas.jobs):
                job.is_killed = True
            await store.close()
