import copy
import json

import pytest
from google.adk.sessions import State

from adk_memory import prepare_a2a_context
from adk_memory.errors import InvalidInputError


def test_only_the_task_and_the_named_keys_cross_redacted():
    state = {"topic": "refills", "patient": "Tobias Lindqvist", "notes": "canary", "app:plan": "gold"}
    context = prepare_a2a_context(
        "Call 614-555-0187 about it.", state, share=["topic", "patient", "app:plan", "absent"]
    )

    assert context.task == "Call [PHONE] about it."
    assert context.state == {"topic": "refills", "patient": "[PERSON]", "app:plan": "gold"}
    assert context.withheld == ("notes",)


def test_private_keys_stay_behind_at_any_depth_even_when_named():
    state = {
        "user:plan": "canary",
        "temp:draft": "canary",
        "apiKey": "canary",
        "order": {"drug": "aspirin", "steps": [{"auth_token": "canary", "user:x": "canary", "ok": True}]},
        "answer": json.dumps({"password": "canary", "dose": "low"}),
    }
    before = copy.deepcopy(state)
    context = prepare_a2a_context("Check it.", state, share=list(state))

    assert context.state == {"order": {"drug": "aspirin", "steps": [{"ok": True}]}, "answer": '{"dose": "low"}'}
    assert context.withheld == (
        "answer.password",
        "apiKey",
        "order.steps[0].auth_token",
        "order.steps[0].user:x",
        "temp:draft",
        "user:plan",
    )
    assert state == before


def test_nothing_is_shared_by_default_and_a_tools_state_is_accepted():
    context = prepare_a2a_context("Hello", State({"topic": "refills"}, {"step": 1}))
    assert (context.state, context.withheld) == ({}, ("step", "topic"))


def test_bytes_do_not_cross():
    assert prepare_a2a_context("Hello", {"scan": b"Tobias"}, ["scan"]).state == {"scan": "[BINARY]"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [((None, {}), "task must be"), (("Hi", ["a"]), "mapping"), (("Hi", {}, "topic"), "list of keys")],
)
def test_bad_arguments_are_named(arguments, cause):
    with pytest.raises(InvalidInputError, match=cause):
        prepare_a2a_context(*arguments)


def test_a_name_goes_wherever_it_comes_up_again():
    sister, upload = "My sister is Marla Okonkwo.", "See okonkwo_labs.pdf"
    for task, note in [(sister, upload), (upload, sister)]:
        context = prepare_a2a_context(task, {"note": note}, ["note"])
        assert "_labs.pdf" in repr(context)
        assert "okonkwo" not in repr(context).lower()
