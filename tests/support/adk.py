"""Short ways to build sessions and to talk to a real Runner. The app is "app" and the user "u" unless told."""

import asyncio
import time
import uuid

from google.adk import Runner
from google.adk.apps import App
from google.adk.events import Event
from google.adk.sessions import InMemorySessionService, Session
from google.genai import types


def message(*parts, role="user"):
    """Content from strings and Parts."""
    return types.Content(role=role, parts=[types.Part(text=p) if isinstance(p, str) else p for p in parts])


def make_event(*parts, author="user", **fields):
    return Event(author=author, content=message(*parts, role="user" if author == "user" else "model"), **fields)


def make_session(*turns, app="app", user="u", id="s"):
    """A session of Events and strings. The nth string is a user's turn with id "e{n}" in invocation "i{n}"."""
    events = [
        make_event(turn, id=f"e{n}", invocation_id=f"i{n}") if isinstance(turn, str) else turn
        for n, turn in enumerate(turns)
    ]
    return Session(app_name=app, user_id=user, id=id, events=events)


def make_runner(agent, *, memory=None, sessions=None, plugins=(), app="app", **app_options):
    return Runner(
        app=App(name=app, root_agent=agent, plugins=list(plugins), **app_options),
        session_service=sessions or InMemorySessionService(),
        memory_service=memory,
        auto_create_session=True,
    )


async def say(runner, *parts, user="u", session="s", **options):
    """Runs one turn to its end and returns its events."""
    turn = runner.run_async(user_id=user, session_id=session, new_message=message(*parts), **options)
    return [event async for event in turn]


async def stored_session(runner, *, user="u", session="s"):
    return await runner.session_service.get_session(app_name=runner.app_name, user_id=user, session_id=session)


def text_of(content):
    return "".join(part.text or "" for part in content.parts or []) if content else ""


def reply(events):
    """The last thing said in a turn."""
    return next(text for event in reversed(events) if (text := text_of(event.content)))


def tool_results(events):
    return [response.response for event in events for response in event.get_function_responses()]


async def recall(service, query, *, app="app", user="u"):
    """The texts that a memory service finds, best first."""
    response = await service.search_memory(app_name=app, user_id=user, query=query)
    return [text_of(memory.content) for memory in response.memories]


def injected(model):
    """The blocks on the message that the model was last asked to answer."""
    contents = model.requests[-1].contents
    asked = [c for c in contents if c.role == "user" and c.parts[0].text and not text_of(c).startswith("For context")]
    return "".join(
        part.text for part in asked[-1].parts if (part.text or "").startswith(("<recalled_context>", "<user_profile>"))
    )


async def eventually(is_so):
    """Waits for what happens in the background."""
    async with asyncio.timeout(60):
        while not is_so():  # noqa: ASYNC110
            await asyncio.sleep(0.02)


async def remembered(service, **filter):
    """The texts that one of our services holds, oldest first."""
    entries = [entry async for entry in service.memory.entries(**filter)]
    return [entry.content for entry in sorted(entries, key=lambda entry: entry.created_at)]


async def tell(service, *turns, days_ago=0.0, user="u"):
    """Saves a past conversation, in which the user and the agent take turns. Returns its id."""
    start, id = time.time() - 86_400 * days_ago - len(turns), uuid.uuid4().hex
    events = [
        make_event(text, author="agent" if n % 2 else "user", invocation_id=f"{id}-{n // 2}", timestamp=start + n)
        for n, text in enumerate(turns)
    ]
    await service.add_session_to_memory(make_session(*events, user=user, id=id))
    return id
