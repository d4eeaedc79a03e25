"""Layer 4 in the demo: a real A2A client and server, joined inside this process."""

import json

import httpx
from google.adk import Agent, Runner
from google.adk.a2a.utils.agent_to_a2a import to_a2a
from google.adk.models.llm_request import LlmRequest
from google.adk.sessions import InMemorySessionService

from adk_memory.a2a.agent import FilteredRemoteA2aAgent
from adk_memory.cli.demo.clinic import APP, run_turn
from adk_memory.cli.demo.models import DemoModel, request_text
from adk_memory.privacy.placeholders import PLACEHOLDER


async def delegate(request: str, state: dict[str, str], *, share: list[str], key: str) -> tuple[bytes, str]:
    """The bytes that the remote agent received, and its reply as the patient reads it."""
    server = to_a2a(Agent(name="pharmacy", model=DemoModel(answer=_confirm)))
    bodies: list[bytes] = []

    async def record(sent: httpx.Request) -> None:
        bodies.append(sent.content)

    client = httpx.AsyncClient(transport=httpx.ASGITransport(server), event_hooks={"request": [record]})
    async with server.router.lifespan_context(server), client:
        card = "http://localhost:8000/.well-known/agent-card.json"  # Never dialled: the transport calls the server.
        remote = FilteredRemoteA2aAgent("pharmacy", card, share_state=share, key=key, httpx_client=client)
        runner = Runner(app_name=APP, agent=remote, session_service=InMemorySessionService(), auto_create_session=True)
        reply = await run_turn(runner, request, session="refill", state=state)
    return bodies[-1], reply


def message_text(body: bytes) -> str:
    return "\n".join(part["text"] for part in json.loads(body)["params"]["message"]["parts"])


def _confirm(request: LlmRequest) -> str:
    named = [match[0] for match in PLACEHOLDER.finditer(request_text(request))]
    return f"The refill is ready. We will tell {' on '.join(named)}."
