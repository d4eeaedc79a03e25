"""A real A2A server on loopback that records every byte it is sent."""

import asyncio
import json
import socket
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

import uvicorn
from google.adk.a2a.utils.agent_to_a2a import to_a2a


@dataclass
class Peer:
    url: str
    bodies: list[bytes] = field(default_factory=list)
    headers: list[bytes] = field(default_factory=list)

    @property
    def card(self):
        return f"{self.url}/.well-known/agent-card.json"

    @property
    def wire(self):
        """All that arrived, headers included."""
        return b"\n".join([*self.headers, *self.bodies]).decode()

    @property
    def messages(self):
        return [json.loads(body)["params"]["message"] for body in self.bodies if body]

    def texts(self, request=-1):
        return [part["text"] for part in self.messages[request]["parts"] if "text" in part]

    def saw(self, values):
        """Those of the values that arrived, in any letter case."""
        return [value for value in values if value.lower() in self.wire.lower()]


@asynccontextmanager
async def a2a_server(agent, **options):
    """Serves an ADK agent on the running loop. The options are those of `to_a2a`."""
    listener = socket.create_server(("127.0.0.1", 0))
    port = listener.getsockname()[1]
    app = to_a2a(agent, host="127.0.0.1", port=port, **options)
    peer = Peer(f"http://127.0.0.1:{port}")

    async def tapped(scope, receive, send):
        if scope["type"] != "http":
            return await app(scope, receive, send)
        peer.headers.extend(b": ".join(header) for header in scope["headers"])
        peer.bodies.append(b"")
        index = len(peer.bodies) - 1

        async def recording():
            message = await receive()
            peer.bodies[index] += message.get("body", b"")
            return message

        return await app(scope, recording, send)

    server = uvicorn.Server(uvicorn.Config(tapped, log_config=None, interface="asgi3", timeout_graceful_shutdown=2))
    serving = asyncio.create_task(server.serve([listener]))
    try:
        async with asyncio.timeout(30):
            while not server.started:  # noqa: ASYNC110 (uvicorn has no event to wait on)
                await asyncio.sleep(0.01)
        yield peer
    finally:
        server.should_exit = True
        await serving
