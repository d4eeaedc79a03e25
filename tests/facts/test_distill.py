import asyncio
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from adk_memory import InMemoryVectorStore, MemoryKind, MemoryMetadata, SQLiteVectorStore, distill_to_semantic
from adk_memory.backends.vector.records import bookkeeping_namespace
from adk_memory.entries import user_namespace
from adk_memory.errors import InvalidInputError, ModelError, UnsupportedError
from adk_memory.facts.distill import BATCH_CHARACTERS, BATCH_ENTRIES
from adk_memory.facts.extraction import ExtractedFact
from adk_memory.longterm.drafts import Draft
from adk_memory.longterm.service import MemoryService
from tests.support.adk import make_event, make_session
from tests.support.facts import NAMESPACE, answer, distill, echo, fact, model_saying, said, shown, stored_facts
from tests.support.memories import WordMemory


async def test_a_fact_keeps_the_ids_and_dates_of_its_sources(memory):
    first = await said(memory, "I get a rash sometimes.", days_ago=9, session_id="s")
    second = await said(memory, "It comes after penicillin.", days_ago=2, session_id="s")
    model = model_saying(answer(fact("Penicillin gives the user a rash.", "e1", "e2")))

    [new] = await distill(memory, [second, first, second], model)

    assert [entry["text"] for entry in shown(model.requests[0])["entries"]] == [first.content, second.content]
    assert new == await memory.get(new.id)
    assert new.content == "Penicillin gives the user a rash."
    assert (new.metadata.kind, new.metadata.session_id) == (MemoryKind.SEMANTIC, "s")
    assert new.metadata.sources == {first.id: first.created_at, second.id: second.created_at}
    assert new.created_at == second.created_at


@pytest.mark.parametrize("how", ["entry", "session", "namespace"])
async def test_a_fact_is_erased_with_any_source_and_stays_erased(memory, how):
    entries = [await said(memory, "I get a rash.", session_id="a"), await said(memory, "From latex.", session_id="b")]
    await distill(memory, entries, answer(fact("Latex gives the user a rash.", "e1", "e2")))

    if how == "entry":
        await memory.delete(entries[0].id)
    else:
        await memory.clear(NAMESPACE, session_id="a" if how == "session" else None)

    assert await distill(memory, entries, echo) == []
    assert await stored_facts(memory) == []


@pytest.mark.parametrize("how", ["deleted", "cleared"])
async def test_the_model_is_not_shown_a_stale_copy_of_an_erased_entry(memory, how):
    entry, model = await said(memory, "I have asthma."), model_saying()
    await (memory.delete(entry.id) if how == "deleted" else memory.clear(NAMESPACE))

    assert await distill(memory, [entry], model) == []
    assert model.requests == []


async def test_a_source_erased_while_the_model_thinks_leaves_no_fact_and_spares_the_other(memory):
    entries = [await said(memory, "I have asthma."), await said(memory, "I have gout.")]

    async def erase_then_answer(request):
        await memory.delete(entries[0].id)
        return answer(fact("The user has asthma and gout.", "e1", "e2"))

    assert await distill(memory, entries, erase_then_answer) == []
    assert [new.content for new in await distill(memory, entries, echo)] == ["I have gout."]


async def test_a_turn_rewound_while_the_model_thinks_leaves_no_fact(memory):
    service, namespace = MemoryService(memory), user_namespace("app", "u")
    await service.add_session_to_memory(make_session("I have asthma."))

    async def rewind_then_answer(request):
        await service.add_session_to_memory(make_session())
        return echo(request)

    await distill(memory, [entry async for entry in memory.entries(namespace)], rewind_then_answer, namespace)
    assert [entry async for entry in memory.entries(namespace)] == []


async def test_the_model_is_told_who_spoke(memory):
    session, model = make_session(make_event("I have gout."), make_event("No beer.", author="nurse")), model_saying()
    await MemoryService(memory).add_session_to_memory(session)
    namespace = user_namespace("app", "u")

    await distill(memory, [entry async for entry in memory.entries(namespace)], model, namespace)

    assert [entry["speaker"] for entry in shown(model.requests[0])["entries"]] == ["user", "assistant"]


async def test_distilling_twice_costs_no_second_call_even_after_a_restart(open_memory, tmp_path):
    memory = open_memory(SQLiteVectorStore(tmp_path / "memory.db"))
    entries = [await said(memory, "I have asthma."), await said(memory, "Thanks, goodbye!")]
    await distill(memory, entries, answer(fact("The user has asthma.")))
    await memory.close()

    memory, model = open_memory(SQLiteVectorStore(tmp_path / "memory.db")), model_saying()
    assert await distill(memory, [entry async for entry in memory.entries(NAMESPACE)], model) == []
    assert model.requests == []
    assert await stored_facts(memory) == ["The user has asthma."]


async def test_a_fact_shows_that_its_source_is_done_where_the_marks_were_lost(open_memory):
    memory = open_memory(store := InMemoryVectorStore())
    entry = await said(memory, "I have asthma.")
    await distill(memory, [entry], answer(fact("The user has asthma.")))
    await store.clear(bookkeeping_namespace(NAMESPACE))

    assert await distill(memory, [entry], echo) == []


async def test_only_the_new_entries_go_to_the_model_with_the_facts_so_far(memory):
    old = await said(memory, "I have asthma.")
    await distill(memory, [old], answer(fact("The user has asthma.")))
    model = model_saying(answer(fact("the user has  ASTHMA"), fact("The user has gout."), fact("The user has gout.")))

    added = await distill(memory, [old, await said(memory, "I have gout too.")], model)

    assert shown(model.requests[0]) == {
        "entries": [{"id": "e1", "speaker": "user", "text": "I have gout too."}],
        "known": [{"id": "f1", "text": "The user has asthma."}],
    }
    assert [new.content for new in added] == ["The user has gout."]


async def test_an_entry_replaced_under_its_id_is_distilled_anew(memory):
    entry = await said(memory, "I have asthma.", days_ago=1)
    await distill(memory, [entry], echo)
    await memory.add_many([Draft("I have gout.", id=entry.id)], namespace=NAMESPACE)

    assert [new.content for new in await distill(memory, [entry], echo)] == ["I have gout."]
    assert await distill(memory, [entry], answer(fact("Gout, in other words."))) == []


async def test_two_calls_at_once_with_different_wordings_leave_one_fact(memory):
    entry, both_asked = await said(memory, "I have asthma."), asyncio.Barrier(2)

    def wording(text):
        async def step(request):
            await both_asked.wait()
            return answer(fact(text))

        return step

    await asyncio.gather(*(distill(memory, [entry], wording(text)) for text in ["Has asthma.", "Is asthmatic."]))

    assert len(await stored_facts(memory)) == 1


async def test_a_deleted_fact_does_not_come_back(memory):
    entry = await said(memory, "I have asthma.")
    [new] = await distill(memory, [entry], answer(fact("The user has asthma.")))
    await memory.delete(new.id)

    assert await distill(memory, [entry], answer(fact("The user is asthmatic."))) == []
    assert await stored_facts(memory) == []


async def test_a_fact_expires_with_its_first_source_to_go(memory):
    soon = datetime.now(UTC) + timedelta(days=1)
    entries = [await said(memory, "I have a cold.", expires_at=soon), await said(memory, "And a cough.")]
    expired = await said(memory, "I had the flu.", expires_at=soon - timedelta(days=2))
    model = model_saying(answer(fact("Has a cold with a cough.", "e1", "e2"), fact("Has a cough.", "e2")))

    added = await distill(memory, [*entries, expired], model)

    assert [new.metadata.expires_at for new in added] == [soon, None]
    assert "the flu" not in model.last_prompt


async def test_a_ttl_set_later_counts_from_the_oldest_source(open_memory):
    before = open_memory(store := InMemoryVectorStore())
    entries = [await said(before, "I have a cold.", days_ago=20), await said(before, "And a cough.")]

    [new] = await distill(open_memory(store, ttl=timedelta(days=30)), entries, answer(fact("Is ill.", "e1", "e2")))

    assert abs(new.metadata.expires_at - entries[0].created_at - timedelta(days=30)) < timedelta(seconds=1)


@pytest.mark.parametrize("claimed", ["user:7", NAMESPACE])
async def test_an_entry_of_another_namespace_stops_the_whole_call(memory, claimed):
    own, other = await said(memory, "I have gout."), await said(memory, "I have asthma.", namespace="user:7")
    model = model_saying()

    with pytest.raises(InvalidInputError, match="another namespace"):
        await distill(memory, [own, replace(other, namespace=claimed)], model)
    assert model.requests == []


async def test_only_episodes_are_distilled(memory):
    note = await memory.add("Has gout.", namespace=NAMESPACE, metadata=MemoryMetadata(kind=MemoryKind.SEMANTIC))
    model = model_saying()

    assert await distill(memory, [note], model) == await distill(memory, [], model) == []
    assert model.requests == []


async def test_many_entries_go_in_batches_and_a_failed_one_is_taken_up_next_time(memory):
    entries = [await said(memory, f"I did {n} push-ups.") for n in range(BATCH_ENTRIES + 2)]
    model = model_saying(echo, TimeoutError)

    with pytest.raises(ModelError, match="TimeoutError"):
        await distill(memory, entries, model)
    assert len(await stored_facts(memory)) == BATCH_ENTRIES
    await distill(memory, entries, model)

    assert [len(shown(request)["entries"]) for request in model.requests] == [BATCH_ENTRIES, 2, 2]
    assert await stored_facts(memory) == sorted(entry.content for entry in entries)


async def test_a_long_entry_is_read_to_its_end_in_pieces(memory):
    long = await said(memory, "The knee is better than it was. " * (BATCH_CHARACTERS // 30) + "I am allergic to latex.")
    model = model_saying(answer(fact("The knee is better.")), answer(fact("Is allergic to latex.")), answer())

    await distill(memory, [long, await said(memory, "Goodbye.")], model)

    texts = [entry["text"] for request in model.requests for entry in shown(request)["entries"]]
    assert len(model.requests) == 3
    assert max(map(len, texts)) <= BATCH_CHARACTERS
    assert " ".join(texts[:2]) == long.content
    assert await stored_facts(memory) == ["Is allergic to latex.", "The knee is better."]


class OwnExtractor:
    def __init__(self, facts):
        self.facts = facts

    async def extract(self, entries, known):
        return self.facts


async def test_any_object_with_extract_is_an_extractor(memory):
    extractor = OwnExtractor([ExtractedFact("Has gout.", ["e1"])])
    await distill_to_semantic(
        [await said(memory, "Gout again.")], into=memory, extractor=extractor, namespace=NAMESPACE
    )

    assert await stored_facts(memory) == ["Has gout."]


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"into": WordMemory()}, UnsupportedError, "takes a VectorMemory"),
        ({"extractor": "gemini-2.5-flash"}, InvalidInputError, "LLMExtractor"),
        ({"extractor": OwnExtractor(["Has gout."])}, ModelError, "list of ExtractedFact"),
        ({"extractor": OwnExtractor([ExtractedFact("Has gout.", "e1")])}, ModelError, "lists of ids"),
        ({"entries": ["Gout again."]}, InvalidInputError, "MemoryEntry"),
        ({"namespace": ""}, InvalidInputError, "namespace is empty"),
    ],
)
async def test_a_wrong_argument_is_named(memory, change, error, message):
    arguments = {"entries": [await said(memory, "Gout again.")], "into": memory, "extractor": OwnExtractor([])}
    with pytest.raises(error, match=message):
        await distill_to_semantic(**{**arguments, "namespace": NAMESPACE, **change})
