"""The project's own stories stay above a floor, and the commands in evals/ measure what they say. All is made up."""

import json
from datetime import date
from types import SimpleNamespace

import pytest

from adk_memory import create_memory_service
from evals import answerable, phi_sets, recall
from evals.conversations import beam, session
from evals.judging import Judged
from evals.phi_data import read_sets
from evals.plain_vectors import PlainVectors
from tests.support.openai_server import OpenAIServer

FLOOR_STORIES = ["heart_failure", "madre_de_dos", "firmware_developer"]
LEAST_ANSWERABLE = 0.83
LEAST_HAS = 0.85
MOST_WRONG = 0.40

ALLERGIC = {
    "sessions": [{"days_ago": 9, "turns": ["I am allergic to penicillin.", "Noted."]}],
    "probes": [
        {"kind": "plain", "say": ["Hello.", "Good day.", "What am I allergic to?"], "needs": [["penicillin"]]},
        {"kind": "plain", "say": ["Which bus do I take?"], "needs": [["number 12"]]},
    ],
}


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
    return path


async def test_the_stories_stay_above_the_floor(tmp_path):
    stories = answerable.read(answerable.STORIES / "lives_tuning")
    service = create_memory_service(f"sqlite:///{tmp_path}/memory.db", privacy="reversible")
    figures = await answerable.score(service, {name: stories[name] for name in FLOOR_STORIES}, misses=True)
    await service.close()

    assert figures["answerable"] >= LEAST_ANSWERABLE, figures
    assert figures["has"] >= LEAST_HAS, figures
    assert figures["wrong"] <= MOST_WRONG, figures


def test_a_fact_counts_only_for_whom_the_profile_states_it():
    profile = [SimpleNamespace(content="I have Gout", about="user"), SimpleNamespace(content="asthma", about="son")]
    both = [["gout"], ["asthma"]]
    truth = {"has": both, "vital": [["asthma"]], "others": both, "ended": ["asthma"], "never": ["mumps"]}

    assert [(measure, is_stated) for measure, _, is_stated in answerable.profile_checks(truth, profile)] == [
        *[("has", True), ("has", False), ("vital", False)],
        *[("wrong", True), ("wrong", False), ("wrong", True), ("wrong", False)],
    ]


async def test_the_baseline_sends_the_nearest_of_the_users_turns_that_fit():
    plain = PlainVectors(characters=100, only_users=True)
    turns = [(True, "The roof leaks when it rains."), (True, "I own a beagle."), (False, "What dog do you own?")]
    await plain.add_session_to_memory(session("ann", "s", 0, turns))

    found = await plain.search_memory(app_name="eval", user_id="ann", query="What dog do I own?")

    assert [memory.content.parts[0].text for memory in found.memories] == ["I own a beagle."]


@pytest.fixture
def provider(monkeypatch):
    with OpenAIServer() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.api_base)
        monkeypatch.setenv("OPENAI_API_KEY", "made-up")
        yield server


async def test_a_model_answers_from_memory_and_is_judged(provider, service):
    provider.answers = ["To that antibiotic.", "**Yes**", "I do not know.", "NO."]

    figures = await answerable.score(service, {"ann": ALLERGIC}, judged=Judged("openai/writer", "openai/marker"))

    assert (figures["answerable"], figures["judged right"]) == (0.5, 0.5)
    assert [request.body["model"] for request in provider.requests] == ["writer", "marker"] * 2
    asked, judged = (json.dumps(request.body["messages"]) for request in provider.requests[:2])
    assert all(each in asked for each in ["allergic to penicillin", "Good day.", "What am I allergic to?"])
    assert all(each in judged for each in ["9 days ago: I am allergic to penicillin.", "To that antibiotic."])


async def test_an_unclear_verdict_is_not_counted(provider):
    provider.answers = ["Nobody can tell."]

    with pytest.raises(RuntimeError, match="neither YES nor NO"):
        await Judged("openai/m", "openai/m").is_right(ALLERGIC, ALLERGIC["probes"][0], "Perhaps.")


@pytest.fixture
def beam_folder(tmp_path):
    def group(number, said, **more):
        reply = {"role": "assistant", "id": number + 1, "content": "Noted. " * 200}
        return [{"role": "user", "id": number, "content": f"{said} ->-> 1,{number}", **more}, reply]

    first = [group(0, "My rent is 700.", time_anchor="March-03-2024"), group(2, "I keep bees.")]
    second = [group(4, "My rent rose to 750.", time_anchor="April-05-2024")]
    write(tmp_path / "3/chat.json", [{"turns": turns, "time_anchor": None} for turns in (first, second)])
    probing = {
        "abstention": [{"question": "What is my cat called?"}],
        "event_ordering": [{"question": "What came first?", "source_chat_ids": [0, [2, 4], 99]}],
        "knowledge_update": [{"question": "My rent?", "source_chat_ids": {"original_info": [0], "updated_info": [4]}}],
        "preference_following": [{"question": "Where shall I sit?", "source_chat_ids": []}],
        "summarization": [{"question": "Sum it up.", "source_chat_ids": [0]}],
    }
    write(tmp_path / "3/probing_questions/probing_questions.json", probing)
    return tmp_path


def test_beam_is_read_in_its_own_layout(beam_folder):
    user = beam(beam_folder / "3")

    old, bees, new = (each.events[0].timestamp for each in user.sessions)
    assert list(map(date.fromtimestamp, (old, bees, new))) == [date(2024, 3, 3), date(2024, 3, 3), date(2024, 4, 5)]
    said, reply = (event.content.parts[0].text for event in user.sessions[0].events)
    assert (said, len(reply)) == ("My rent is 700.", 1000)
    assert [(each.evidence, each.stale) for each in user.questions] == [({old, bees, new}, set()), ({new}, {old})]


def test_recall_scores_the_named_users_beside_the_baseline(beam_folder, capsys):
    write(beam_folder / "4/chat.json", "Not named, so never read.")

    recall.main(["--beam", str(beam_folder), "--users", "3", "--privacy", "off", "--json"])

    results = json.loads(capsys.readouterr().out)
    assert results["Plain vectors"]["top 10"] == results["adk-memory, off"]["knowledge_update"] == 1


@pytest.mark.parametrize(
    ("main", "arguments", "message"),
    [
        (recall.main, ["--users", "nobody"], "There is no nobody"),
        (recall.main, ["--beam", "no-such-folder"], "holds no N/chat.json"),
        (answerable.main, ["--set", "direct_tuning"], "has probes"),
        (phi_sets.main, ["sgd", __file__], "as sgd: JSONDecodeError"),
    ],
)
def test_a_wrong_input_is_named(main, arguments, message, capsys):
    with pytest.raises(SystemExit):
        main(arguments)
    assert message in capsys.readouterr().err


SAID = "Ann Ode, 3 May or tomorrow"
SLOTS = [("person_name", 0, 7), ("date", 9, 14), ("date_to", 18, 26)]
PUBLIC_FILES = {
    "restaurants": [
        {
            "userInput": {"text": SAID},
            "labels": [
                {"slot": s, "valueSpan": {"endIndex": b} | ({"startIndex": a} if a else {})} for s, a, b in SLOTS
            ],
        }
    ],
    "nlupp": [{"text": SAID, "slots": {slot: {"span": [a, b]} for slot, a, b in SLOTS}}],
    "sgd": [
        {
            "turns": [
                {
                    "utterance": SAID,
                    "frames": [{"slots": [{"slot": s, "start": a, "exclusive_end": b}]} for s, a, b in SLOTS],
                }
            ]
        }
    ],
    "star": {
        "Events": [
            {"Agent": "User", "Action": "utter", "Text": SAID},
            {"Agent": "Wizard", "Action": "query", "Constraints": [{"FullName": '"Ann Ode"'}, {"PIN": "4021"}]},
            {"Agent": "Wizard", "Action": "query", "Constraints": [{"DateOfBirth": '"3 May"'}]},
            {"Agent": "Wizard", "Action": "query", "Constraints": [{"Day": 'api.is_equal_to("tomorrow")'}]},
        ]
    },
    "meddocan": f"\n{SAID}\n",
}


@pytest.mark.parametrize("name", PUBLIC_FILES)
def test_a_public_set_becomes_lines_that_can_be_scored(name, tmp_path, capsys):
    write(tmp_path / "set.ann", "T1\tNOMBRE_SUJETO_ASISTENCIA 1 8\tx\nT2\tFECHAS 10 15\tx\nT3\tFECHAS 19 27\tx\n")

    phi_sets.main([name, str(write(tmp_path / "set.txt", PUBLIC_FILES[name]))])

    [[case]] = read_sets(write(tmp_path / "set.jsonl", capsys.readouterr().out)).values()
    assert case.text == SAID
    assert (sorted(case.identifiers), case.optional) == ([("DATE", "3 May"), ("NAME", "Ann Ode")], ["tomorrow"])
