from datetime import UTC, date, datetime, timedelta

import pytest

from adk_memory import MemoryKind, MemoryMetadata
from adk_memory.longterm.conversations import Conversation
from adk_memory.longterm.drafts import Draft
from adk_memory.recall.periods import named_periods
from adk_memory.turns import Turn
from tests.support.vectors import DistantStore, WordEmbedder, found

NOW = datetime.now(UTC)
FACTS = ["I am allergic to penicillin.", "I prefer dark mode.", "My dog is a beagle."]


class Clueless(WordEmbedder):
    def _vector(self, text):
        return [1.0] * self.dimension


async def remember(memory, *texts, days_ago=0):
    await memory.add_many([Draft(text, created_at=NOW - timedelta(days_ago)) for text in texts], namespace="n")


async def converse(memory, *texts, session="s"):
    """Two people take turns."""
    turns = [
        Turn(str(n), str(n), NOW.timestamp() - 1000 + n, text, "AB"[n % 2], "user") for n, text in enumerate(texts)
    ]
    await Conversation(memory, "n", session).replace(turns)


async def test_meaning_finds_what_shares_no_word(open_memory):
    memory = open_memory(embedder=None, privacy="off")
    await remember(memory, *FACTS)
    assert await found(memory, "which antibiotics should I avoid?") == [FACTS[0]]
    assert await found(memory, "UI preferences") == [FACTS[1]]


@pytest.mark.parametrize("embedder", [None, "sentence-transformers/all-MiniLM-L6-v2", WordEmbedder(), Clueless()])
async def test_an_unrelated_query_finds_nothing_whatever_the_embedder(open_memory, embedder):
    memory = open_memory(embedder=embedder, privacy="off")
    await converse(memory, *FACTS, "I would like to know more, thanks.")
    for query in ["steel tariffs in the nineteenth century", "I would like to know how volcanoes erupt"]:
        assert FACTS[0] not in await found(memory, query)
    assert await found(memory, "steel tariffs in the nineteenth century") == []
    assert (await found(memory, "beagles"))[0] == FACTS[2]


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("Started apixaban last spring.", "any problems with APIXABAN?"),
        ("Coded as E11.9 on the claim.", "e11.9"),
        ("我对青霉素过敏", "青霉素"),
        ("私はワルファリンを飲んでいます", "ワルファリンの量は"),
        ("ฉันแพ้เพนิซิลลิน", "เพนิซิลลิน"),
        ("私はPythonを使う", "python"),
        ("아버지는 암 진단을 받았다", "암"),
        ("Result: [HIV] negative.", "hiv"),
        ("She had ALL as a child.", "history of ALL"),
        ("I bought a kayak.", "what did I buy?"),
    ],
)
async def test_exact_terms_surface(open_memory, text, query):
    memory = open_memory(embedder=Clueless(), privacy="off")
    await remember(memory, text, "Coded as E11.65 on the claim.", "Nothing of note.")
    assert (await found(memory, query))[0] == text


@pytest.mark.parametrize("store", [None, DistantStore])
async def test_a_rare_term_is_not_crowded_out(open_memory, store, any_size):
    memory = open_memory(store=store and store(), privacy="off")
    await remember(memory, *(f"morning walk around the lake, lap {n}" for n in range(260)), "Started apixaban.")
    results = await found(memory, "morning walk around the lake and apixaban")
    assert "Started apixaban." in results
    assert len(results) == 10


@pytest.mark.parametrize("store", [None, DistantStore])
async def test_an_answer_is_found_by_its_question(open_memory, store, any_size):
    memory = open_memory(store=store and store(), privacy="off")
    await converse(memory, "Do you still smoke cigarettes?", "Not since 2019.", "Noted.")
    await remember(memory, *(f"cigarettes cost {n} cents" if n < 3 else f"lap {n}" for n in range(260)))
    results = await found(memory, "smoke cigarettes")
    assert "Not since 2019." in results[:2]
    assert "Noted." not in results


async def test_the_first_turn_of_a_conversation_answers_no_other_conversation(open_memory):
    memory = open_memory(privacy="off")
    await converse(memory, "Do you smoke?", session="a")
    await converse(memory, "Hello again.", session="b")
    assert await found(memory, "smoke") == ["Do you smoke?"]


async def test_a_named_period_lifts_its_memories(open_memory, any_store):
    memory = open_memory(store=any_store, privacy="off")
    for text, days_ago in [("Knee pain, sharp.", 100), ("Knee pain, dull.", 7), ("Knee pain, mild.", 0)]:
        await remember(memory, text, days_ago=days_ago)
    month = (NOW - timedelta(100)).astimezone().strftime("%B")
    assert (await found(memory, f"knee pain in {month}"))[0] == "Knee pain, sharp."
    assert (await found(memory, "knee pain last week"))[0] == "Knee pain, dull."
    assert await found(memory, "what did we talk about last week?") == ["Knee pain, dull."]
    assert await found(memory, "steel tariffs last week") == []


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("I take lisinopril 10 mg daily.", "I take lisinopril 20 mg daily."),
        ("I take lisinopril 20 mg daily.", "I take lisinopril 10 mg daily."),
        ("I take lisinopril every day.", "I no longer take lisinopril every day."),
    ],
)
async def test_near_identical_memories_both_stay_and_the_newer_leads(open_memory, older, newer):
    memory = open_memory(embedder=None, privacy="off")
    await remember(memory, newer, days_ago=1)
    await remember(memory, older, days_ago=2)
    assert await found(memory, "do I take lisinopril?") == [newer, older]


async def test_the_query_can_still_ask_for_the_older_one(open_memory):
    memory = open_memory(privacy="off")
    await remember(memory, "I take lisinopril 10 mg daily.", days_ago=9)
    await remember(memory, "I take lisinopril 20 mg daily.")
    assert (await found(memory, "lisinopril 10 mg"))[0] == "I take lisinopril 10 mg daily."


async def test_repeats_count_once_under_their_latest_date(open_memory):
    memory = open_memory(privacy="off")
    for days_ago in range(1, 15):
        await remember(memory, "I like  Green tea." if days_ago % 2 else "i like green tea.", days_ago=days_ago)
    await remember(memory, "Black tea keeps me up.", days_ago=30)
    first, second = await memory.search("green tea", namespace="n")
    assert abs(first.entry.created_at - (NOW - timedelta(1))) < timedelta(seconds=1)
    assert second.entry.content == "Black tea keeps me up."


async def test_a_result_explains_its_score(open_memory):
    memory = open_memory(privacy="off")
    await memory.add("I play the oboe.", namespace="n", metadata=MemoryMetadata())
    (result,) = await memory.search("oboe", namespace="n")
    assert result.score == pytest.approx(sum(result.signals.values()))
    assert result.signals["keywords"] > 0
    assert result.signals["period"] == 0


@pytest.mark.parametrize(
    ("query", "first", "after"),
    [
        ("on 3 May, 2029", "2029-05-03", "2029-05-04"),
        ("on May 3rd 2029", "2029-05-03", "2029-05-04"),
        ("2029-05-03", "2029-05-03", "2029-05-04"),
        ("25/12/2029", "2029-12-25", "2029-12-26"),
        ("December 2029", "2029-12-01", "2030-01-01"),
        ("in March", "2030-03-01", "2030-04-01"),
        ("last October", "2029-10-01", "2029-11-01"),
        ("summer of 2028", "2028-06-01", "2028-09-01"),
        ("in 2028", "2028-01-01", "2029-01-01"),
        ("yesterday", "2030-06-11", "2030-06-12"),
        ("last week", "2030-06-03", "2030-06-10"),
        ("last Friday", "2030-06-07", "2030-06-08"),
        ("last weekend", "2030-06-08", "2030-06-10"),
        ("two months ago", "2030-04-01", "2030-05-01"),
        ("the past 3 days", "2030-06-09", "2030-06-13"),
        ("over the past fortnight", "2030-05-29", "2030-06-13"),
        ("between 3 and 10 March", "2030-03-03", "2030-03-11"),
        ("from December 28 to January 2", "2029-12-28", "2030-01-03"),
        ("since May 5", "2030-05-05", "2030-06-13"),
        ("ayer", "2030-06-11", "2030-06-12"),
        ("la semana pasada", "2030-06-03", "2030-06-10"),
        ("del 3 al 10 de marzo", "2030-03-03", "2030-03-11"),
        ("hace dos meses", "2030-04-01", "2030-05-01"),
    ],
)
def test_periods(query, first, after):
    periods, _ = named_periods(f"what happened {query}?", today=date(2030, 6, 12))
    assert periods[0] == (date.fromisoformat(first), date.fromisoformat(after))


@pytest.mark.parametrize(
    "query",
    [
        "May I ask?",
        "this may hurt and may swell",
        "after the fall",
        "a dose of 2000 mg",
        "take it for 10 days",
        "2000 mg a day",
        "the march was long",
        "31 February 2029",
        "BP 120/80",
        "agua de mar",
    ],
)
def test_what_is_no_period(query):
    assert named_periods(query, today=date(2030, 6, 12))[0] == []


async def test_a_decimal_point_counts(open_memory):
    memory = open_memory(privacy="off")
    await remember(memory, "I take lisinopril 25 mg daily.", days_ago=9)
    await remember(memory, "I take lisinopril 2.5 mg daily.")
    assert (await found(memory, "lisinopril 25 mg"))[0] == "I take lisinopril 25 mg daily."


async def test_today_alone_makes_nothing_related(open_memory):
    memory = open_memory(privacy="off")
    await remember(memory, *FACTS)
    assert await found(memory, "How do I register a bicycle today?") == []
    assert len(await found(memory, "What did I tell you today?")) == 3


async def test_a_short_answer_stays_with_its_own_question(open_memory):
    memory = open_memory(privacy="off")
    await converse(memory, "Do you smoke?", "Yes.", session="old")
    await converse(memory, "Hello.", "Shall I book the group?", "Yes.", session="new")
    results = await memory.search("smoke", namespace="n")
    assert next(each.entry.metadata.session_id for each in results if each.entry.content == "Yes.") == "old"


async def test_notes_with_other_metadata_are_not_repeats(open_memory):
    memory = open_memory(privacy="off")
    for about in ("son", "daughter"):
        metadata = MemoryMetadata(kind=MemoryKind.SEMANTIC, custom={"about": about})
        await memory.add("Allergic to penicillin.", namespace="n", metadata=metadata)
    assert len(await found(memory, "penicillin")) == 2


async def test_expired_memories_do_not_crowd_out_a_live_one(open_memory, any_store, any_size):
    memory = open_memory(store=any_store, privacy="off", ttl=timedelta(30))
    await remember(memory, *(f"insulin dose {n}" for n in range(250)), days_ago=40)
    await remember(memory, "The insulin is kept in the kitchen fridge.")
    assert await found(memory, "insulin dose") == ["The insulin is kept in the kitchen fridge."]


@pytest.mark.parametrize("privacy", ["pseudonymize", "redact"])
async def test_a_removed_value_is_found_by_what_it_is(open_memory, privacy):
    memory = open_memory(embedder=Clueless(), privacy=privacy)
    await remember(memory, *FACTS, "I live at 48 Wexford Lane.", "Text me on 937-555-0142.")
    [home], [phone] = await found(memory, "address?"), await found(memory, "phone number?")
    assert home.startswith("I live at [ADDRESS")
    assert phone.startswith("Text me on [PHONE")
