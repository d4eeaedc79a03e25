"""An assistant for the staff of a made-up clinic. It uses all four layers."""

import os
from pathlib import Path

from google.adk import Agent
from google.adk.agents import SequentialAgent
from google.adk.agents.callback_context import CallbackContext
from google.adk.apps import App
from google.adk.models.llm_response import LlmResponse
from google.genai import types

from adk_memory import (
    FilteredRemoteA2aAgent,
    KnowledgeBase,
    MemoryConfig,
    MemoryPlugin,
    create_memory_service,
    search_knowledge_base,
    search_past_conversations,
)
from adk_memory.state import limit_tool_calls

from .tools import SCHEMA, query_labs, save_qa_to_memory, save_query_to_memory

MODEL = os.environ.get("AGENT_MODEL") or Agent.DEFAULT_MODEL
SPECIALIST = f"http://127.0.0.1:{os.environ.get('SPECIALIST_PORT', '8001')}"

guidelines = SequentialAgent(
    name="guidelines",
    description="Answers questions about the clinic's protocols and policies.",
    sub_agents=[
        Agent(
            name="find_evidence",
            model=MODEL,
            instruction="Search the knowledge base for the user's question. Quote what bears on it, with sources.",
            tools=[search_knowledge_base],
            before_tool_callback=limit_tool_calls(4),
            output_key="evidence",
        ),
        Agent(
            name="answer",
            model=MODEL,
            instruction="Answer from this evidence alone and cite it. If it has no answer, say so.\n\n{evidence}",
            output_key="answer",
        ),
        Agent(
            name="audit_answer",
            model=MODEL,
            instruction="Call save_qa_to_memory once, with the user's question and this answer:\n\n{answer}",
            tools=[save_qa_to_memory],
        ),
    ],
)

lab_data = SequentialAgent(
    name="lab_data",
    description="Looks up patients' lab results.",
    sub_agents=[
        Agent(
            name="run_query",
            model=MODEL,
            instruction=f"Find what the user asks for with query_labs. Report the rows.\n\n{SCHEMA}",
            tools=[query_labs],
            before_tool_callback=limit_tool_calls(4),
            output_key="rows",
        ),
        Agent(
            name="summarize",
            model=MODEL,
            instruction="Say in one or two sentences what these rows show.\n\n{rows}",
            output_key="lab_summary",
        ),
        Agent(
            name="audit_query",
            model=MODEL,
            instruction="Call save_query_to_memory once, with the user's question and this summary:\n\n{lab_summary}",
            tools=[save_query_to_memory],
        ),
    ],
)


def explain_if_unreachable(callback_context: CallbackContext) -> types.Content | None:
    if callback_context.session.events[-1].error_code != "A2A_CLIENT_ERROR":
        return None
    return types.ModelContent(f"The pharmacist at {SPECIALIST} did not answer. Start it: python agents/pharmacist.py")


pharmacist = FilteredRemoteA2aAgent(
    name="pharmacist",
    description="An outside specialist in drug interactions and doses.",
    agent_card=f"{SPECIALIST}/.well-known/agent-card.json",
    share_state=["lab_summary"],
    after_agent_callback=explain_if_unreachable,
)


def explain_missing_key(error: Exception, **_: object) -> LlmResponse | None:
    if "API key" not in str(error):
        return None
    advice = "The model needs a valid API key. Copy agents/.env.example to agents/.env, fill it in, and restart."
    return LlmResponse(content=types.ModelContent(advice))


root_agent = Agent(
    name="clinical",
    model=MODEL,
    instruction=(
        "You help the staff of a clinic. When they ask what was said or done before, call search_past_conversations. "
        "Hand questions about protocols to guidelines, about lab results to lab_data, and about drugs to pharmacist."
    ),
    tools=[search_past_conversations],
    sub_agents=[guidelines, lab_data, pharmacist],
    on_model_error_callback=explain_missing_key,
)

# Here the agents recall with their tools, so the plugin only saves and compacts.
knowledge = KnowledgeBase(Path(__file__).parent / "knowledge")
config = MemoryConfig(memory=create_memory_service(), knowledge=knowledge, inject=False, inject_knowledge=False)
app = App(name="clinical", root_agent=root_agent, plugins=[MemoryPlugin(config)])
