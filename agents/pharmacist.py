"""The clinical assistant's remote specialist: an ordinary A2A server that prints what it is sent."""

import os

import uvicorn
from dotenv import load_dotenv
from google.adk import Agent
from google.adk.a2a.utils.agent_to_a2a import to_a2a
from google.adk.agents.callback_context import CallbackContext


def show_request(callback_context: CallbackContext) -> None:
    print("Received:", [part.text for part in callback_context.user_content.parts], flush=True)


if __name__ == "__main__":
    load_dotenv()
    port = int(os.environ.get("SPECIALIST_PORT", "8001"))
    agent = Agent(
        name="pharmacist",
        model=os.environ.get("AGENT_MODEL") or Agent.DEFAULT_MODEL,
        instruction="Advise a clinician on drugs, briefly. Tags such as [PERSON_k3f9a2] stand for names: copy them.",
        before_agent_callback=show_request,
    )
    uvicorn.run(to_a2a(agent, host="127.0.0.1", port=port), host="127.0.0.1", port=port)
