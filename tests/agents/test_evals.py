"""The eval sets, through ADK's own evaluator."""

import os
import socket
from pathlib import Path

import pytest
from google.adk.evaluation.agent_evaluator import AgentEvaluator
from google.adk.evaluation.eval_set import EvalSet

from adk_memory.testing.model import tool_call

EVALS = Path(__file__).parents[2] / "evals"


@pytest.fixture(autouse=True)
def no_pharmacist(monkeypatch):
    """The eval asks only whether the question is handed over."""
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        monkeypatch.setenv("SPECIALIST_PORT", str(not_listening.getsockname()[1]))
        yield


async def evaluate(app):
    path = EVALS / f"{app.name}.evalset.json"
    config = AgentEvaluator.find_config_for_test_file(str(path))
    eval_set = EvalSet.model_validate_json(path.read_text())
    await AgentEvaluator.evaluate_eval_set(
        app, eval_set, eval_config=config, num_runs=1, parallelism=1, print_detailed_results=False
    )


@pytest.mark.skipif(not os.environ.get("GOOGLE_API_KEY"), reason="needs GOOGLE_API_KEY")
@pytest.mark.parametrize("example", ["assistant", "clinical"])
async def test_a_real_model_uses_the_tools(load, example):
    await evaluate(load(example))


async def test_the_assistant_passes_only_if_it_uses_its_tools(load):
    script = [tool_call("save_memory", content="Allergic to penicillin."), "ok", tool_call("load_memory", query="diet")]
    await evaluate(load("assistant", assistant=script))
    with pytest.raises(AssertionError, match="tool_trajectory_avg_score"):
        await evaluate(load("assistant", assistant=[]))


async def test_the_clinical_set_can_be_passed(load):
    def route(request):
        question = request.contents[0].parts[0].text
        if "last week" in question:
            return tool_call("search_past_conversations", query="refills") if len(request.contents) == 1 else "Nothing."
        agent = "guidelines" if "protocol" in question else "pharmacist" if "pharmacist" in question else "lab_data"
        return tool_call("transfer_to_agent", agent_name=agent)

    app = load(
        "clinical",
        clinical=[route] * 5,
        find_evidence=[tool_call("search_knowledge_base", query="INR")],
        answer=[],
        audit_answer=[tool_call("save_qa_to_memory", question="q", answer="a")],
        run_query=[tool_call("query_labs", sql="SELECT * FROM labs")],
        summarize=[],
        audit_query=[tool_call("save_query_to_memory", question="q", summary="s")],
    )
    await evaluate(app)
