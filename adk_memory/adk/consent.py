"""Which turns may be remembered. Those that are off the record, or that a guard blocked, are noted in the session.

A guard is any callback that answers or raises in the model's place. ADK tells other plugins nothing of that.
"""

import inspect
import logging
from collections.abc import Awaitable, Callable, Iterator

from google.adk import Workflow
from google.adk.agents import LlmAgent, LoopAgent, ParallelAgent, SequentialAgent
from google.adk.agents.invocation_context import InvocationContext
from google.adk.agents.readonly_context import ReadonlyContext
from google.adk.errors import StaleSessionError
from google.adk.events import Event
from google.adk.plugins.base_plugin import BasePlugin

from adk_memory._util.caching import Recent
from adk_memory._util.failures import report_failure
from adk_memory.adk.internals import has_called_a_model, outermost
from adk_memory.documents.attachments import has_files
from adk_memory.turns import BLOCKED, blocked_ids, content_text, event_text

Choice = bool | Callable[[ReadonlyContext], bool | Awaitable[bool]]

_INVOCATIONS = 100_000
logger = logging.getLogger(__name__)

PLUGIN_NAME = "adk_memory"
_HOOKS = ("before_run_callback", "before_agent_callback", "before_model_callback")


async def allows(name: str, choice: Choice, context: ReadonlyContext) -> bool:
    """A function that fails has not said yes. Inside an `AgentTool` it is asked about the user's own turn."""
    if not callable(choice):
        return choice
    try:
        answer = choice(outermost(context))
        return bool(await answer if inspect.isawaitable(answer) else answer)
    except Exception as error:
        report_failure(f"The function in {name}=, which therefore counts as False,", error)
        return False


class Consent:
    """Decides on each exchange as it ends, when a tool may have noted the user's wish in the state."""

    def __init__(self, save: Choice = True) -> None:
        self._save = save if callable(save) else True  # save=False leaves saving to the tools and callbacks.
        self._approved: Recent[str, bool] = Recent(_INVOCATIONS)
        self._struck: Recent[str, bool] = Recent(_INVOCATIONS)

    async def allows_a_note(self, context: ReadonlyContext) -> bool:
        return await allows("save", self._save, context)

    def strike(self, context: ReadonlyContext) -> None:
        """Keeps the present exchange off the record: a request to forget something names it."""
        self._struck.put(outermost(context).invocation_id, True)

    async def approve(self, invocation: InvocationContext) -> bool:
        if self._struck.pop(invocation.invocation_id) or not await self.allows_a_note(ReadonlyContext(invocation)):
            return False
        return self._approved.put(invocation.invocation_id, True)

    def has_approved(self, invocation_id: str) -> bool:
        """A turn whose process died before it could ask is never saved by another."""
        return self._save is True or bool(self._approved.get(invocation_id))


async def note_if_blocked(invocation: InvocationContext, *, was_cut_short: bool = False) -> None:
    """For the end of a run that is not live."""
    if has_called_a_model(invocation) or invocation.live_request_queue or not _has_guards(invocation):
        return
    session = invocation.session
    own = [event for event in session.events if event.invocation_id == invocation.invocation_id]
    asked = max((place for place, event in enumerate(own) if event.author == "user" and event.content), default=None)
    if (
        asked is None
        or not (event_text(own[asked]) or has_files(own[asked].content))
        or own[asked].id in blocked_ids(own)
    ):
        return
    # These have no words of their own, so with no model called, a callback spoke for them.
    mute = {n.name for n in _nodes(invocation) if isinstance(n, LlmAgent | LoopAgent | ParallelAgent | SequentialAgent)}
    if not (was_cut_short or any(event.author in mute and event_text(event) for event in own[asked:])):
        return
    logger.info("A turn that was kept from the model is not remembered.")
    await note_off_the_record(invocation)


async def note_off_the_record(invocation: InvocationContext) -> None:
    """Of the invocation's last exchange."""
    note = Event(author="user", invocation_id=invocation.invocation_id, custom_metadata={BLOCKED: True})
    session, sessions = invocation.session, invocation.session_service
    try:
        try:
            await sessions.append_event(session, note)
        except StaleSessionError:  # An overlapping turn has made this copy of the session stale.
            fresh = await sessions.get_session(
                app_name=session.app_name, user_id=session.user_id, session_id=session.id
            )
            await sessions.append_event(fresh or session, note)
    except Exception as error:
        report_failure("Noting in its session that a turn is not to be remembered", error)
    if note not in session.events:
        session.events.append(note)


def note_if_refusal(invocation: InvocationContext, event: Event) -> bool:
    """For the event that ends a live turn. A model's has no words, and a guard's is its answer."""
    if is_refusal := bool(content_text(event.content)) and _has_guards(invocation):
        mark_off_the_record(event)
    return is_refusal


def mark_off_the_record(event: Event) -> None:
    """For an event that has yet to be appended."""
    event.custom_metadata = {**(event.custom_metadata or {}), BLOCKED: True}


def _has_guards(invocation: InvocationContext) -> bool:
    plugins = [plugin for plugin in invocation.plugin_manager.plugins if plugin.name != PLUGIN_NAME]
    return any(
        [
            *(getattr(type(plugin), hook) is not getattr(BasePlugin, hook) for plugin in plugins for hook in _HOOKS),
            *(_is_the_developers(getattr(node, hook, None)) for node in _nodes(invocation) for hook in _HOOKS),
        ]
    )


def _is_the_developers(callbacks: object) -> bool:
    """The plugin adds one of its own."""
    each = callbacks if isinstance(callbacks, list) else [callbacks]
    return any(callback and getattr(callback, "__name__", "") != "adk_memory_last" for callback in each)


def _nodes(invocation: InvocationContext) -> Iterator[object]:
    """Every agent and workflow of the app."""
    waiting: list[object] = [getattr(invocation.agent, "root_agent", invocation.agent)]
    while waiting:
        yield (node := waiting.pop())
        waiting += node.graph.nodes if isinstance(node, Workflow) and node.graph else getattr(node, "sub_agents", [])
