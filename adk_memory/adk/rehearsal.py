"""What a model would be sent in a conversation. A real Runner and the real plugin go through all of its turns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from google.adk import Agent, Runner
from google.adk.apps import App
from google.adk.events import Event
from google.adk.sessions import InMemorySessionService
from google.genai import types

from adk_memory.adk.config import MemoryConfig
from adk_memory.adk.plugin import MemoryPlugin
from adk_memory.backends.keywords import telling_stems
from adk_memory.context.assembly import numbered
from adk_memory.context.text import one_line
from adk_memory.entries import MemorySearchResult, namespace_owner
from adk_memory.errors import InvalidInputError
from adk_memory.longterm.memory import RedactingMemory
from adk_memory.longterm.stand_in import StandIn
from adk_memory.observability import current_actor, report
from adk_memory.recall.block import as_item
from adk_memory.recall.request import Reason, Recalled, Talk
from adk_memory.testing import ScriptedModel

_MOST_TURNS = 100
_NAME = "rehearsal"


@dataclass(frozen=True)
class Rehearsal:
    """Of the request for the last message."""

    added: Sequence[tuple[str, str]]
    """Each message of the user's that has something added, and that text."""
    recalled: Mapping[str, tuple[MemorySearchResult, str]]
    """By their ids, the exchanges in it, the last message's first. Each has the message that it was recalled for."""
    last: Recalled
    said: Sequence[str]
    was_saved: bool
    """Each turn was remembered before the next, as it would be. A hosted service cannot be copied for that."""

    @property
    def text(self) -> str:
        return "\n".join(text for _, text in self.added)

    @cached_property
    def sent(self) -> Mapping[str, str]:
        """How each memory got in, by its id."""
        ways = {id: "What it states is in the profile." for each in self.last.profile for id in each.ids}
        for each, message in reversed(list(self.recalled.values())):
            how = (
                "It was recalled." if message == self.said[-1] else "It was recalled for an earlier message, and stays."
            )
            ways |= dict.fromkeys(each.ids, how)
        return ways

    def reason(self, id: str) -> Reason:
        found = next((each for each in self.last.memories if id in each.ids), None)
        reason = self.last.reasons.get(id) or Reason("The service did not offer it, and does not say why.")
        return replace(reason, cause=self.sent.get(id) or (self._why_dropped(found) if found else reason.cause))

    def _why_dropped(self, found: MemorySearchResult) -> str:
        if one_line(found.text) in map(one_line, self.said):
            return "The conversation has the same words already."
        if found.text in [each.text for each in self.last.profile]:
            return "The profile has the same words already."
        if as_item(found).key in [as_item(each).key for each, _ in self.recalled.values()]:
            return "The same words were recalled from another turn."
        return "It was found, but better matches took all the room."


async def rehearse(
    memory: RedactingMemory, namespace: str, talk: Talk, config: MemoryConfig | None = None, *, reveals: bool = False
) -> Rehearsal:
    """In a new conversation. Unless it `reveals`, what the model would read in the clear is shown by its tag."""
    if len(talk) > _MOST_TURNS:
        raise InvalidInputError(f"The conversation has {len(talk):,} turns, and the limit is {_MOST_TURNS}.")
    if not talk[-1][1].strip():
        raise InvalidInputError("The user's last message is empty.")
    (_, greeting), *exchanges = _exchanges(talk)
    known = None if reveals else telling_stems(" ".join(text for _, text in talk))
    stand_in = await StandIn.of(memory, namespace, to_write=len(talk) > 1, known=known)
    owner = None if memory.can("namespaces") else namespace_owner(namespace)
    config = replace(
        config or MemoryConfig(),
        memory=stand_in,
        namespace=None if owner else namespace,
        save=stand_in.may_be_written,
        cover_storage=False,
        save_timeout=None,  # It waits for each step, where a busy agent might go on without it.
        recall_timeout=None,
    )
    contents = await _last_request(config, *(owner or (_NAME, _NAME)), greeting, exchanges)
    if stand_in.failure:
        raise stand_in.failure
    for event in stand_in.events:
        if event.action == "search" or (reveals and event.action == "reveal"):
            report(memory.audit, replace(event, actor=current_actor()))

    parts = ([part.text or "" for part in content.parts or ()] for content in contents)
    added = [(message, "\n".join(more)) for message, *more in parts if more]
    recalled: dict[str, tuple[MemorySearchResult, str]] = {}
    for (message, _), found in reversed(list(zip(exchanges, stand_in.recalls, strict=True))):
        blocks = "".join(text.partition("<recalled_context>")[2] for said, text in added if said == message)
        for each in found.memories:
            if numbered([as_item(each)]).removeprefix("[1")[:1000] in blocks:
                recalled.setdefault(each.entry.id, (each, message))
    return Rehearsal(
        [(message, stand_in.tagged(text)) for message, text in added],
        recalled,
        stand_in.recalls[-1],
        [text for _, text in talk],
        was_saved=stand_in.may_be_written or len(talk) == 1,
    )


def _exchanges(talk: Talk) -> list[tuple[str, str]]:
    """Each message with its reply. The first has no message, only what the agent said before any."""
    exchanges = [("", "")]
    for role, text in talk:
        message, reply = (text, "") if role == "user" else exchanges.pop()
        exchanges.append((message, reply if role == "user" else f"{reply}\n{text}".strip()))
    return exchanges


async def _last_request(
    config: MemoryConfig, app_name: str, user_id: str, greeting: str, exchanges: Sequence[tuple[str, str]]
) -> list[types.Content]:
    model, sessions = ScriptedModel(script=[reply or [] for _, reply in exchanges]), InMemorySessionService()
    app = App(name=_NAME, root_agent=Agent(name="agent", model=model), plugins=[MemoryPlugin(config)])
    session = await sessions.create_session(app_name=app_name, user_id=user_id)
    if greeting:
        await sessions.append_event(session, Event(author="agent", content=types.ModelContent(greeting)))
    async with Runner(app=app, app_name=app_name, session_service=sessions) as runner:
        for said in (types.UserContent(message) for message, _ in exchanges):
            async for _ in runner.run_async(user_id=user_id, session_id=session.id, new_message=said):
                pass
    return model.requests[-1].contents
