import pytest
from hypothesis import given
from hypothesis import strategies as st

from adk_memory import InMemoryVectorStore, MemoryKind
from adk_memory.errors import StoreError
from adk_memory.facts import distill as distilling
from adk_memory.facts import evidence
from adk_memory.facts.succession import successors
from tests.support.facts import answer, distill, fact, found_facts, model_saying, said, shown, stored_facts

TEN, TWENTY = "The user takes lisinopril 10 mg.", "The user takes lisinopril 20 mg."


async def learn(memory, text, *, days_ago=0, supersedes=()):
    entry = await said(memory, f"Note this: {text}", days_ago=days_ago)
    [new] = await distill(memory, [entry], answer(fact(text, supersedes=supersedes)))
    return new


async def test_search_returns_the_current_fact_and_the_old_one_stays_as_dated_history(memory):
    old = await learn(memory, TEN, days_ago=30)
    new = await learn(memory, TWENTY, supersedes=["f1"])

    assert await found_facts(memory, "lisinopril") == [TWENTY]
    assert sorted(await found_facts(memory, "lisinopril", history=True)) == [TEN, TWENTY]
    history = await memory.get(old.id)
    assert (history.superseded_by, history.created_at) == (new.id, old.created_at)


async def test_a_similar_fact_about_someone_else_supersedes_nothing(memory):
    await learn(memory, TEN, days_ago=30)
    await learn(memory, mother := "The user's mother takes lisinopril 5 mg.")

    assert sorted(await found_facts(memory, "lisinopril")) == [TEN, mother]


async def test_an_older_statement_goes_straight_to_history(memory):
    current = await learn(memory, TWENTY, days_ago=1)
    late = await learn(memory, TEN, days_ago=30, supersedes=["f1"])

    assert late.superseded_by == current.id
    assert await found_facts(memory, "lisinopril") == [TWENTY]


async def test_a_fact_supersedes_another_of_the_same_answer(memory):
    entries = [await said(memory, "I take lisinopril 10 mg.", days_ago=9), await said(memory, "It is 20 mg now.")]

    old, new = await distill(memory, entries, answer(fact(TEN, id="n1"), fact(TWENTY, "e2", supersedes=["n1"])))

    assert (old.superseded_by, new.superseded_by) == (new.id, None)
    assert await found_facts(memory, "lisinopril") == [TWENTY]


async def test_a_fact_supersedes_one_of_an_earlier_batch(memory, monkeypatch):
    monkeypatch.setattr(distilling, "BATCH_ENTRIES", 1)
    entries = [await said(memory, "I take lisinopril 10 mg.", days_ago=9), await said(memory, "It is 20 mg now.")]

    old, new = await distill(memory, entries, model_saying(answer(fact(TEN)), answer(fact(TWENTY, supersedes=["f1"]))))

    assert old == await memory.get(old.id)
    assert old.superseded_by == new.id


async def test_a_dose_can_go_back_to_what_it_was(memory):
    await learn(memory, TEN, days_ago=30)
    entries = [await said(memory, "Up to 20 mg.", days_ago=9), await said(memory, "Back down to 10 mg.")]

    await distill(memory, entries, answer(fact(TWENTY, id="n1", supersedes=["f1"]), fact(TEN, "e2", supersedes=["n1"])))

    assert await stored_facts(memory, current=True) == [TEN]
    assert await stored_facts(memory) == [TEN, TEN, TWENTY]


async def test_a_saved_note_can_be_superseded(memory):
    await said(memory, TEN, days_ago=30, kind=MemoryKind.SEMANTIC)
    await learn(memory, TWENTY, supersedes=["f1"])

    assert await stored_facts(memory, current=True) == [TWENTY]


async def test_of_many_facts_the_model_sees_the_nearest_current_ones(memory, monkeypatch):
    monkeypatch.setattr(evidence, "KNOWN_FACTS", 2)
    await learn(memory, TEN, days_ago=40)
    await learn(memory, TWENTY, days_ago=30, supersedes=["f1"])
    for note in ["Plays the cello.", "Keeps bees.", "Has a bad knee.", "Works nights."]:
        await said(memory, note, kind=MemoryKind.SEMANTIC)
    entries, model = [await said(memory, "I stopped lisinopril."), await said(memory, "My bees died.")], model_saying()

    await distill(memory, entries, model)

    assert [known["text"] for known in shown(model.requests[0])["known"]] == [TWENTY, "Keeps bees."]


class FullStore(InMemoryVectorStore):
    is_full = False

    async def upsert(self, records):
        if self.is_full:
            raise StoreError("The disk is full.")
        await super().upsert(records)


async def test_if_the_new_write_fails_the_old_fact_stands(open_memory):
    memory = open_memory(store := FullStore())
    await learn(memory, TEN, days_ago=30)
    entry, raised = await said(memory, "Lisinopril raised to 20 mg."), answer(fact(TWENTY, supersedes=["f1"]))

    store.is_full = True
    with pytest.raises(StoreError):
        await distill(memory, [entry], raised)
    assert await stored_facts(memory, current=True) == [TEN]

    store.is_full = False
    await distill(memory, [entry], raised)
    assert await stored_facts(memory, current=True) == [TWENTY]


async def test_an_old_fact_deleted_while_the_model_thinks_is_not_written_back(memory):
    old = await learn(memory, TEN, days_ago=30)

    async def delete_then_answer(request):
        await memory.delete(old.id)
        return answer(fact(TWENTY, supersedes=["f1"]))

    await distill(memory, [await said(memory, "It is 20 mg now.")], delete_then_answer)

    assert await stored_facts(memory) == [TWENTY]


IDS = st.sampled_from("abcde")


@given(st.lists(st.tuples(IDS, IDS)), st.fixed_dictionaries(dict.fromkeys("abcde", st.integers(0, 2))))
def test_whatever_a_model_claims_history_leads_forward_to_a_current_fact(conflicts, dates):
    successor = successors(conflicts, dates)

    for id in dates:
        for _ in dates:
            assert dates[successor.get(id, id)] >= dates[id]
            id = successor.get(id, id)
        assert id not in successor
