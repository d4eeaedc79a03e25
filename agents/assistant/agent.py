"""An assistant that remembers each user from one conversation to the next."""

import os

from google.adk import Agent
from google.adk.apps import App
from google.adk.models.llm_response import LlmResponse
from google.genai import types

from adk_memory import MemoryConfig, MemoryPlugin, create_memory_service, load_memory, save_memory


def explain_missing_key(error: Exception, **_: object) -> LlmResponse | None:
    if "API key" not in str(error):
        return None
    advice = "The model needs a valid API key. Copy agents/.env.example to agents/.env, fill it in, and restart."
    return LlmResponse(content=types.ModelContent(advice))


root_agent = Agent(
    name="assistant",
    model=os.environ.get("AGENT_MODEL") or Agent.DEFAULT_MODEL,
    instruction="Be helpful and brief. Call save_memory when asked to remember, and load_memory when asked to recall.",
    tools=[load_memory, save_memory],
    on_model_error_callback=explain_missing_key,
)

# The plugin brings its own memory, so the adk command needs no --memory_service_uri.
app = App(name="assistant", root_agent=root_agent, plugins=[MemoryPlugin(MemoryConfig(memory=create_memory_service()))])
