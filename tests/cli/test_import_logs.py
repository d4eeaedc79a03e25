import json
from pathlib import Path

import pytest
from langchain_core.load import dumpd
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage, message_to_dict

from tests.support.cli import DEFAULT_STORE, DOSE, SISTER, WITH_WORDS, WORDS, exposed, write_log

LINE = '{"app": "clinic", "user_id": "7", "role": "user", "text": "Café at noon", "timestamp": "2024-03-25T09:30:00Z"}'
QUICK = ("--privacy", "off", *WITH_WORDS)


def imported(cli, data, *argv):
    Path("log.jsonl").write_bytes(data if isinstance(data, bytes) else data.encode())
    cli("import", "log.jsonl", *QUICK, *argv)
    return [(e["user_id"], e["author"], e["content"], e["created_at"]) for e in cli("list", "--json").json]


def at(timestamp):
    return json.dumps(json.loads(LINE) | {"timestamp": timestamp})


@pytest.mark.parametrize(
    "data",
    [
        LINE.encode("utf-8-sig"),
        f"{LINE}\r\n".encode("utf-16"),
        f"\n \r\n{LINE}\r\r\n\n",
        json.dumps([json.loads(LINE)], indent=2),
        json.dumps({key.upper(): value for key, value in json.loads(LINE).items()}),
        LINE.replace("user_id", "userId").replace('"7"', "7").replace('"user"', '"Human"').replace("text", "content"),
        LINE.replace('"Café at noon"', '[{"type": "text", "text": "Café at noon"}, {"type": "image_url"}]'),
        LINE.replace('"timestamp": "2024-03-25T09:30:00Z"', '"date": "2024-03-25", "time": "09:30Z"'),
        *map(at, [1711359000, "1711359000.0", 1711359000000, "2024-03-25 10:30+01:00", "25/03/2024 09:30 UTC"]),
        *map(
            at, ["Mon, 25 Mar 2024 09:30:00 GMT", "March 25, 2024 9:30 AM UTC", "Mon Mar 25 2024 11:30 GMT+0200 (EET)"]
        ),
    ],
)
def test_a_log_reads_the_same_however_it_was_saved(cli, data):
    assert imported(cli, data) == [("7", "user", "Café at noon", "2024-03-25T09:30:00+00:00")]


@pytest.mark.parametrize(("order", "day"), [("dmy", "2024-02-01"), ("mdy", "2024-01-02")])
def test_options_settle_what_a_time_leaves_open(cli, order, day):
    [entry] = imported(cli, at("01/02/2024 10:30"), "--dates", order, "--timezone", "Europe/Berlin")
    assert entry[-1] == f"{day}T09:30:00+00:00"


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        (LINE[:75], "not valid JSON"),
        ('"Café at noon"', "expected a JSON object"),
        ("[" * 100_000, "nested too deeply"),
        (LINE.replace("text", "words"), "it has no text"),
        (LINE.replace('"7"', '""'), "pass --user"),
        (LINE.replace('"7"', '"7", "UserID": "8"'), "user_id is given twice"),
        (LINE.replace('"7"', '["Café"]'), "user_id must be"),
        (at("01/02/2024"), "--dates dmy"),
        (at("26-03-25"), "more than one order"),
        (at("26.03.25 09:30"), "more than one order"),
        (at("March 25"), "no whole date"),
        (at(45376), "no whole date"),
        (at("Café at noon"), "no whole date"),
        (at("2024-03-25 09:30 AEST"), "abbreviation"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_bad_line_is_named_and_not_quoted_and_nothing_is_stored(cli, line, problem):
    Path("log.jsonl").write_bytes(f"{LINE}\n\n".encode() + line.encode())
    error = cli("import", "log.jsonl", code=2).err
    assert "log.jsonl, line 3: " in error
    assert problem in error
    assert "noon" not in error
    assert not Path(DEFAULT_STORE).exists()


@pytest.mark.parametrize("privacy", ["pseudonymize", "redact"])
def test_lines_without_ids_or_times_are_neither_doubled_nor_lost(cli, texts, privacy):
    def add(*said):
        piped = "".join(json.dumps({"text": text}) + "\n" for text in said).encode()
        return cli("import", "-", "--app", "clinic", "--user", "ana", "--privacy", privacy, "--json", piped=piped)

    assert "3 messages had no time" in add("Yes.", SISTER, "Yes.").err
    assert add("Yes.", SISTER, "Yes.", "No.").json["added"] == 1
    assert add(DOSE).json["added"] == 1
    assert len(texts()) == 5
    assert not exposed(DEFAULT_STORE)


def test_a_conversation_a_line_becomes_a_session_without_its_system_and_tool_messages(cli):
    tools = [{"role": "assistant", "content": None, "tool_calls": []}, {"role": "tool", "content": "42"}]
    lines = [
        {"messages": [{"role": "system", "content": "Be brief."}, {"role": "user", "content": text}, *tools]}
        for text in ("First.", "Second.")
    ]
    Path("log.jsonl").write_text("\n".join(map(json.dumps, lines)))
    argv = ["import", "log.jsonl", "--app", "clinic", "--user", "ana", *QUICK]
    assert "left out 6 messages" in cli(*argv).err
    cli(*argv)
    entries = cli("list", "--json").json
    assert len(entries) == len({entry["session_id"] for entry in entries}) == 2


def test_ids_that_may_be_one_users_are_pointed_out(cli):
    log = write_log("log.jsonl", *({"text": DOSE, "user": user} for user in ("ana", " ana ", "Ana")))
    assert "differ only in case" in cli("import", log, *QUICK).err
    assert sorted(entry["user_id"] for entry in cli("list", "--json").json) == ["Ana", "ana", "ana"]


def test_an_unknown_sender_is_asked_about_and_as_another_speaker_has_their_own_facts(cli):
    senders = ["Marla", "nurse", "ANA", "chatbot"]
    log = write_log("log.jsonl", *({"role": sender, "text": f"{DOSE} {n}"} for n, sender in enumerate(senders)))
    refusal = cli("import", log, code=2).err
    assert ("line 1: its sender is unknown" in refusal, "Marla" in refusal) == (True, False)
    cli("import", log, "--privacy", "redact", "--speaker", "*=other")
    assert [each["about"] == "user" for each in cli("facts", "--user", "ana", "--json").json] == [False, False, True]
    authors = [entry["author"] for entry in sorted(cli("list", "--json").json, key=lambda each: each["created_at"])]
    assert authors[0] == "[PERSON]"
    assert authors[1] not in ("user", "assistant")
    assert authors[2:] == ["user", "assistant"]


@pytest.mark.parametrize(
    ("told", "authors"),
    [
        (["renee=user", "Desk=agent"], ["user", "assistant"]),
        (["*=user", "desk=other"], ["user", "Desk"]),
        (["*=other"], ["Renée", "Desk"]),
    ],
)
def test_a_log_is_told_who_its_senders_are(cli, told, authors):
    log = write_log("log.jsonl", {"role": "Renée", "text": DOSE}, {"role": "Desk", "text": "Noted."})
    error = cli("import", log, *QUICK, code=2).err
    assert ("line 1" in error, "--speaker NAME=user" in error, "Renée" in error) == (True, True, False)
    cli("import", log, *QUICK, *(f"--speaker={each}" for each in told))
    assert [each["author"] for each in sorted(cli("list", "--json").json, key=lambda e: e["created_at"])] == authors


def test_an_interrupted_import_goes_on_where_it_stopped(cli, texts):
    argv = ["import", write_log("log.jsonl", *(f"Note {n}." for n in range(40))), *QUICK, "--json"]
    WORDS.stop_after = 1
    cli(*argv, code=130)
    WORDS.stop_after = None
    tally = cli(*argv).json
    assert (tally["present"], tally["added"], len(texts()), len(WORDS.texts)) == (32, 8, 40, 40)


def test_a_text_over_the_limit_is_reported_and_the_rest_saved(cli, texts):
    assert "Left out 1 memory" in cli("import", write_log("log.jsonl", "x" * 1_000_001, DOSE), *QUICK, code=3).err
    assert texts() == [DOSE]


def test_a_store_of_plain_tags_gets_no_pseudonyms_unasked(cli, texts):
    cli("import", write_log("one.jsonl", DOSE), "--privacy", "redact")
    cli("import", write_log("two.jsonl", SISTER, session="s2"))
    assert "My sister [PERSON] is allergic to penicillin." in texts()


def test_the_apps_own_policy_applies(cli, texts):
    Path("clinic_policy.py").write_text(
        "from adk_memory import PrivacyPolicy\nPOLICY = PrivacyPolicy(deny=['penicillin'])"
    )
    cli(
        "import",
        write_log("log.jsonl", SISTER),
        "--policy",
        "clinic_policy:POLICY",
        "--keep",
        "person",
        "--privacy",
        "redact",
    )
    assert texts() == ["My sister Marla Okonkwo is allergic to [CUSTOM]."]


def test_a_log_saved_on_windows_is_read_and_the_guess_is_shown(cli, texts):
    Path("log.jsonl").write_bytes('{"user": "ana", "text": "I take 5 µg – daily."}'.encode("cp1252"))
    assert "Windows-1252" in cli("import", "log.jsonl", "--app", "clinic").err
    assert texts() == ["I take 5 µg – daily."]


@pytest.mark.parametrize(("order", "day"), [("dmy", "2025-03-26"), ("ymd", "2026-03-25")])
def test_an_option_settles_which_number_is_the_year(cli, order, day):
    assert imported(cli, at("26-03-25 09:30Z"), "--dates", order)[0][-1] == f"{day}T09:30:00+00:00"


def test_a_date_that_does_not_fit_the_given_order_is_refused(cli):
    Path("log.jsonl").write_text(at("26-03-25"))
    assert "no date in the order mdy" in cli("import", "log.jsonl", "--dates", "mdy", code=2).err


@pytest.mark.parametrize("privacy", ["pseudonymize", "redact", "off"])
def test_files_that_number_their_messages_alike_lose_none_and_double_none(cli, texts, privacy):
    said = [{"text": "Yes."}, {"text": SISTER}, {"text": "Yes.", "timestamp": 1_700_090_000}]
    files = [write_log(f"{number}.jsonl", {"id": 1, **each}) for number, each in enumerate(said)]
    options = ("--privacy", privacy, "--json", *WITH_WORDS)
    assert cli("import", *files, *options).json["added"] == 3
    assert cli("import", *reversed(files), *options).json["present"] == 3
    assert len(texts()) == 3

    cli("forget", "--user", "ana", "--yes")
    assert cli("import", *files, *options).json["erased"] == 3


@pytest.mark.parametrize("dump", [lambda each: each.model_dump(), message_to_dict, dumpd])
def test_langchains_messages_keep_their_roles(cli, dump):
    messages = [SystemMessage("Be kind."), HumanMessage("Hello."), AIMessage("Hi."), ToolMessage("2", tool_call_id="1")]
    found = imported(cli, json.dumps(list(map(dump, messages))), "--app", "clinic", "--user", "7")
    assert sorted((author, text) for _, author, text, _ in found) == [("assistant", "Hi."), ("user", "Hello.")]
