from contextlib import AsyncExitStack

import pytest
from google.adk import Agent

from adk_memory import FilteredRemoteA2aAgent
from adk_memory.testing.model import ScriptedModel
from tests.support.a2a_server import a2a_server


@pytest.fixture
async def stack():
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
def serve(stack):
    """Starts a remote agent: one that follows a script, unless another is given."""

    def start(*script, agent=None, **options):
        agent = agent or Agent(name="peer", model=ScriptedModel(script=list(script)))
        return stack.enter_async_context(a2a_server(agent, **options))

    return start


@pytest.fixture
def connect(stack):
    def make(peer, name="specialist", kind=FilteredRemoteA2aAgent, **options):
        remote = kind(name=name, agent_card=peer.card, description="A specialist.", **options)
        stack.push_async_callback(remote.cleanup)
        return remote

    return make
