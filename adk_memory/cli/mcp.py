"""Serves memory to MCP clients, with tools to search, save, read the profile and facts, mend, correct and forget.

A client starts it and talks over standard input and output. With --http it listens on a port, and needs a token: for
one user the one in ADK_MEMORY_MCP_TOKEN, and without --user one that was signed with ADK_MEMORY_MCP_SECRET.
"""

import argparse
import asyncio
import secrets
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from adk_memory._util.listening import LOOPBACK, stop_signal
from adk_memory.cli import options, status
from adk_memory.cli.opening import back_end_of
from adk_memory.cli.settings import find_key
from adk_memory.cli.terminal import note, say
from adk_memory.errors import ConfigurationError, InvalidInputError
from adk_memory.longterm.service import MemoryService
from adk_memory.mcp.tokens import FixedToken, SignedTokens, token_owner
from adk_memory.mcp.tools import Owner, create_server
from adk_memory.mcp.transports import serve_stdio, serving_http
from adk_memory.memory import create_memory_service
from adk_memory.settings import MCP_SECRET_VARIABLE, MCP_TOKEN_VARIABLE, setting

_PORT = 8766
_SHORTEST_SECRET = 32


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--app", type=options.name, help="the app's name, as its agent has it")
    parser.add_argument("--user", type=options.name, help="the user's id")
    parser.add_argument("--read-only", action="store_true", help="offer only the tools that change nothing")
    parser.add_argument("--http", action="store_true", help="serve streamable HTTP")
    parser.add_argument("--host", type=options.name, help=f"the address to listen on (default: {LOOPBACK})")
    parser.add_argument("--port", type=options.port, metavar="N", help=f"0 takes any (default: {_PORT})")
    parser.add_argument(
        "--issue-token",
        type=options.duration,
        metavar="LIFETIME",
        help="only print a signed token for --app and --user that lasts so long, as 12h or 30d",
    )
    options.add(parser, "--uri --audit", options.WRITING)


async def run(args: argparse.Namespace) -> int:
    if args.issue_token:
        say(SignedTokens(_required(MCP_SECRET_VARIABLE, "to sign with")).issue(_owner(args), args.issue_token))
    elif args.http:
        await _over_http(args)
    elif args.host or args.port is not None:
        raise InvalidInputError("--host and --port go with --http.")
    else:
        owner = _owner(args)
        async with _opened(args) as service:
            await serve_stdio(create_server(service, lambda: owner, is_read_only=args.read_only))
    return status.DONE


async def _over_http(args: argparse.Namespace) -> None:
    tokens: FixedToken | SignedTokens
    if args.user is None:
        tokens = SignedTokens(_required(MCP_SECRET_VARIABLE, "to serve many users, or give --app and --user"), args.app)
    else:
        tokens = FixedToken(_secret(MCP_TOKEN_VARIABLE) or secrets.token_urlsafe(32), _owner(args))
    stop, host, port = stop_signal(), args.host or LOOPBACK, _PORT if args.port is None else args.port
    async with _opened(args) as service:
        server = create_server(service, token_owner, is_read_only=args.read_only)
        async with serving_http(server, tokens, host, port) as (url, is_local):
            if not is_local:
                note("Other machines can reach this, and it is not encrypted. Put a proxy with TLS in front of it.")
            if isinstance(tokens, FixedToken) and not setting(MCP_TOKEN_VARIABLE):
                say(f"Authorization: Bearer {tokens.token}")
            say(url)
            sys.stdout.flush()
            with suppress(asyncio.CancelledError):  # Ctrl-C is how it is meant to end.
                await stop.wait()


@asynccontextmanager
async def _opened(args: argparse.Namespace) -> AsyncIterator[MemoryService]:
    """A wrong key or a store that is down is said at the start, and not in the first call."""
    key = find_key(args.key_env) if args.key_env else None
    service = create_memory_service(
        None if args.uri is None else back_end_of(args.uri).uri,
        privacy=args.privacy,
        embedder=args.embedder,
        key=key.secrets if key else None,
        policy=options.policy_of(args),
        audit=options.audit_of(args.audit),
    )
    try:
        await service.memory.open()
        yield service
    finally:
        await service.close()


def _owner(args: argparse.Namespace) -> Owner:
    if not (args.app and args.user):
        raise InvalidInputError("Say whose memory it is, with both --app and --user.")
    return args.app, args.user


def _secret(variable: str) -> str | None:
    secret = setting(variable)
    if secret and not (len(secret) >= _SHORTEST_SECRET and secret.isascii() and secret.isprintable()):
        raise ConfigurationError(
            f"{variable} needs {_SHORTEST_SECRET} or more ASCII characters. `openssl rand -hex 32` makes one."
        )
    return secret


def _required(variable: str, purpose: str) -> str:
    if not (secret := _secret(variable)):
        raise ConfigurationError(f"Set {variable} {purpose}.")
    return secret
