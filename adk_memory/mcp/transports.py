"""Serving over standard input and output, or over HTTP."""

import ipaddress
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from mcp.server.auth.provider import TokenVerifier
from mcp.server.auth.settings import AuthSettings
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.server.transport_security import TransportSecuritySettings
from pydantic import AnyHttpUrl

from adk_memory._util.listening import listen, running


async def serve_stdio(server: Server[Any]) -> None:
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


@asynccontextmanager
async def serving_http(
    server: Server[Any], tokens: TokenVerifier, host: str, port: int
) -> AsyncIterator[tuple[str, bool]]:
    """Gives the URL, and whether only this machine can reach it."""
    with listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        is_local = ipaddress.ip_address(address).is_loopback
        place = f"[{address}]" if ":" in address else address
        app = server.streamable_http_app(
            json_response=True,
            stateless_http=True,  # Each request stands on its own token, and any replica can answer it.
            token_verifier=tokens,
            auth=AuthSettings(issuer_url=AnyHttpUrl(f"http://{place}:{port}"), resource_server_url=None),
            # No origin is allowed: a web page has no business here. Off loopback, the host's names are not known.
            transport_security=TransportSecuritySettings(
                allowed_hosts=[f"{place}:*", "localhost:*", place, "localhost"], validate_host=is_local
            ),
        )
        async with server.session_manager.run(), running(app, listener):
            yield f"http://{place}:{port}/mcp", is_local
