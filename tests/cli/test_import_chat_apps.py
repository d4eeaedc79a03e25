"""Exports shaped as ChatGPT and Claude write them. What is said in them is made up."""

import io
import json
import zipfile
from pathlib import Path

import pytest

from adk_memory.transfer.formats import text
from tests.support.cli import DEFAULT_STORE, SISTER, WITH_WORDS, exposed

WHOSE = ("--app", "clinic", "--user", "ana")
QUICK = ("--privacy", "off", *WITH_WORDS)
START = 1_740_000_000
ROOT = "00000000-0000-4000-8000-000000000000"


def chatgpt(*nodes, id="c1", current=None):
    """Each node is its id, its parent, the role, the parts, and perhaps what else its message has."""
    mapping = {"root": {"id": "root", "parent": None, "message": None}}
    for number, (name, parent, role, parts, *more) in enumerate(nodes):
        content = {"content_type": "text", "parts": parts}
        message = {"author": {"role": role}, "create_time": START + number, "content": content, "recipient": "all"}
        mapping[name] = {"id": name, "parent": parent, "message": message | dict(*more)}
    return {"conversation_id": id, "title": None, "create_time": START, "current_node": current, "mapping": mapping}


def claude(*messages, account="a1"):
    """Each message is its id, its parent, the sender, the text, and perhaps what else it has."""
    listed = [
        {"uuid": id, "sender": sender, "text": said, "created_at": f"2025-02-19T21:20:0{number}.000000Z"}
        | ({"parent_message_uuid": parent} if parent else {})
        | dict(*more)
        for number, (id, parent, sender, said, *more) in enumerate(messages)
    ]
    return {"uuid": f"chat-{account}", "name": "", "account": {"uuid": account}, "chat_messages": listed}


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, bytes) else json.dumps(content))
    return data.getvalue()


def save(content):
    Path("export").write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return "export"


def said(cli):
    entries = sorted(cli("list", "--json").json, key=lambda each: each["created_at"])
    return [(each["role"], each["content"]) for each in entries]


FIRST = [("q1", "root", "user", ["I take 50 mg."]), ("a1", "q1", "assistant", ["Fifty it is."])]
EDITED = [*FIRST, ("q2", "root", "user", ["I take 5 mg."]), ("a2", "q2", "assistant", ["Five it is."])]
FIFTY, FIVE = ([("user", user[3][0]), ("model", model[3][0])] for user, model in (EDITED[:2], EDITED[2:]))


@pytest.mark.parametrize(("current", "wanted"), [("a2", FIVE), ("a1", FIFTY), (None, FIVE)])
def test_chatgpt_gives_the_branch_that_was_on_screen(cli, current, wanted):
    result = cli("import", save([chatgpt(*EDITED, current=current)]), *WHOSE, *QUICK)
    assert "left out 2 messages that an edit" in result.err
    assert said(cli) == wanted


def test_a_later_export_takes_back_what_was_edited_since(cli):
    cli("import", save([chatgpt(*FIRST)]), *WHOSE, *QUICK)
    cli("import", save([chatgpt(*EDITED)]), *WHOSE, *QUICK)
    assert cli("import", "export", *WHOSE, *QUICK, "--json").json["added"] == 0
    assert said(cli) == FIVE


def test_of_chatgpt_only_what_was_said_comes_in(cli):
    spoken = [{"content_type": "audio_transcription", "text": "Where can I swim?"}, {"asset_pointer": "sediment://1"}]
    reply = 'In \ue200entity\ue202["city","Porto","in Portugal"]\ue201.\ue200cite\ue202turn0search1\ue201'
    chat = chatgpt(
        ("1", "root", "user", ["A profile."], {"metadata": {"is_visually_hidden_from_conversation": True}}),
        ("2", "1", "user", spoken, {"create_time": None}),
        ("3", "2", "assistant", [], {"content": {"content_type": "thoughts", "thoughts": [{"content": "Hm."}]}}),
        ("4", "3", "assistant", ["The user swims."], {"recipient": "bio"}),
        ("5", "4", "tool", ["Model set context updated."]),
        ("6", "5", "assistant", [reply]),
    )
    assert "left out 4 messages with no text" in cli("import", save([chat]), *WHOSE, *QUICK).err
    assert said(cli) == [("user", "Where can I swim?"), ("model", "In Porto.")]


def test_claude_gives_its_latest_branch_without_the_thinking(cli):
    blocks = [{"type": "thinking", "thinking": "Hm."}, {"type": "tool_use"}, {"type": "text", "text": "Five it is."}]
    chat = claude(
        ("q1", ROOT, "human", "I take 50 mg."),
        ("a1", "q1", "assistant", "Fifty it is."),
        ("q2", ROOT, "human", "I take 5 mg."),
        ("a2", "q2", "assistant", "Hm. Five it is.", {"content": blocks}),
    )
    cli("import", save([chat]), *WHOSE, *QUICK)
    assert said(cli) == FIVE


def test_claudes_older_exports_name_no_parents(cli):
    chat = claude(("q", None, "human", "I take 5 mg."), ("a", None, "assistant", "Five it is."))
    cli("import", save([chat]), *WHOSE, *QUICK)
    assert said(cli) == FIVE


def test_an_unknown_sender_is_neither_lost_nor_the_user(cli):
    cli("import", save([claude(("q", ROOT, "nurse", "I take 5 mg."))]), *WHOSE, *QUICK)
    assert [each["author"] for each in cli("list", "--json").json] == ["nurse"]


def test_a_teams_accounts_are_never_taken_for_one_user(cli):
    save([claude(("q", ROOT, "human", "Hello."), account=account) for account in ("a1", "a2")])
    assert "several accounts" in cli("import", "export", *WHOSE, *QUICK, code=2).err
    cli("import", "export", "--app", "clinic", *QUICK)
    assert {each["user_id"] for each in cli("list", "--json").json} == {"a1", "a2"}


ONE, TWO = chatgpt(FIRST[0]), chatgpt(("q", "root", "user", [SISTER]), id="c2")
SPLIT = {"conversations-000.json": [ONE], "conversations-001.json": [TWO], "shared_conversations.json": [{}]}


@pytest.mark.parametrize(
    "files",
    [
        {"data/conversations.json": [ONE, TWO], "__MACOSX/data/._conversations.json": b"\0", "user.json": {}},
        SPLIT,
        {"User Online Activity/Conversations_1-chatgpt-0001.zip": zipped(SPLIT), "Files_1.zip": b"PK"},
    ],
    ids=["whole", "split", "wrapped"],
)
def test_a_zip_is_read_as_it_was_downloaded(cli, files):
    assert cli("import", save(zipped(files)), *WHOSE, "--json").json["added"] == 2
    assert not exposed(DEFAULT_STORE)


@pytest.mark.parametrize(
    ("content", "options", "problem"),
    [
        ([TWO], ("--app", "clinic"), "Pass --app and --user"),
        ([TWO], (*WHOSE, "--session", "s"), "Leave out --session"),
        ([TWO, {"mapping": {"n": {"message": {"author": SISTER}}}}], WHOSE, "item 2: mapping.n.message.author must"),
        (zipped(SPLIT)[:-40], WHOSE, "damaged, cut short"),
        (zipped({"chat.html": b""}), WHOSE, "has no conversations.json"),
        (zipped({"conversations.json": b" " * 10_001}), WHOSE, "over 1 GB"),
    ],
    ids=range(6),
)
def test_a_refusal_names_its_cause_and_stores_nothing(cli, monkeypatch, content, options, problem):
    monkeypatch.setattr(text, "_MOST_UNPACKED", 10_000)
    error = cli("import", save(content), *options, code=2).err
    assert problem in error
    assert "Marla" not in error
    assert not Path(DEFAULT_STORE).exists()
