"""Which memory an invocation uses, so that the plugin, the callback and the tools all agree."""

import logging
from collections.abc import Callable, Sequence
from typing import Protocol, runtime_checkable

from google.adk.agents.invocation_context import InvocationContext
from google.adk.agents.readonly_context import ReadonlyContext
from google.adk.events import Event
from google.adk.memory import BaseMemoryService
from google.adk.memory.vertex_ai_memory_bank_service import VertexAiMemoryBankService
from google.adk.sessions import Session

from adk_memory._util.caching import Recent
from adk_memory._util.failures import report_failure
from adk_memory.adk.consent import Choice, Consent, note_if_blocked, note_off_the_record
from adk_memory.adk.internals import is_inside_agent_tool, outermost
from adk_memory.adk.saving import CoreSaver, MemorySaver, Rewinds, Saver, ServiceSaver
from adk_memory.backends.memory_bank.back_end import MemoryBankBackEnd
from adk_memory.backends.memory_bank.client import MemoryBank
from adk_memory.entries import MemorySearchFilter, require_id, user_namespace
from adk_memory.errors import ConfigurationError
from adk_memory.knowledge.base import KnowledgeBase
from adk_memory.longterm.conversations import Conversation
from adk_memory.longterm.drafts import check_filter
from adk_memory.longterm.erasure import CLOCK_SKEW
from adk_memory.longterm.memory import Memory, RedactingMemory, VectorMemory
from adk_memory.longterm.service import MemoryService
from adk_memory.longterm.user_memory import UserMemory, memory_behind, open_user_memory
from adk_memory.observability import acting_as
from adk_memory.privacy.keys import explicit_key
from adk_memory.privacy.redaction import Redactor
from adk_memory.settings import KEY_VARIABLE, PRIVACY_VARIABLE, setting
from adk_memory.turns import Turn

logger = logging.getLogger(__name__)

_TRACKED_SESSIONS = 10_000
_READ_TURNS = 20_000


class MemorySource:
    """The given memory or else the runner's service; the given namespace or else the calling user's."""

    def __init__(
        self,
        memory: Memory | BaseMemoryService | None = None,
        namespace: str | None = None,
        filter: MemorySearchFilter | Callable[[ReadonlyContext], MemorySearchFilter | None] | None = None,
        remember_tools: Sequence[str] = (),
        save: Choice = True,
    ) -> None:
        check_filter(None if callable(filter) else filter)
        if not isinstance(memory, Memory | BaseMemoryService | None):
            raise ConfigurationError(f"memory= takes a Memory or a memory service, not {type(memory).__name__}.")
        if namespace is not None:
            require_id("namespace", namespace)
            if memory is not None:
                memory_behind(memory)
        self.consent = Consent(save)
        self._memory = memory
        self._namespace = namespace
        self._filter = filter
        self._remember_tools = remember_tools
        self._saved_events: Recent[tuple[int, str, str], dict[str, str | None]] = Recent(_TRACKED_SESSIONS)
        self._read: Recent[tuple[str, str], list[Turn]] = Recent(_READ_TURNS, _length)
        self._rewinds = Rewinds()
        self._foreign: Recent[int, tuple[BaseMemoryService, BaseMemoryService]] = Recent(64)
        """Each service that is not ours, with the one that is used for it."""

    def is_available(self, invocation: InvocationContext) -> bool:
        return self._memory is not None or invocation.memory_service is not None

    def filter_for(self, context: ReadonlyContext) -> MemorySearchFilter | None:
        return self._filter(context) if callable(self._filter) else self._filter

    def core_of(self, invocation: InvocationContext) -> RedactingMemory | None:
        """None unless the memory is one of ours."""
        service = self._back_end(invocation) if self.is_available(invocation) else None
        return service.memory if isinstance(service, MemoryService) else None

    def vector_memory(self, invocation: InvocationContext) -> tuple[VectorMemory, Conversation]:
        """For what only a vector store can do."""
        service = self._back_end(invocation)
        if not (isinstance(service, MemoryService) and isinstance(service.memory, VectorMemory)):
            raise ConfigurationError("distill= needs a vector store, which can erase a fact with its sources.")
        return service.memory, service.conversation(invocation.session)

    async def open(self, invocation: InvocationContext, filter: MemorySearchFilter | None = None) -> UserMemory:
        await self._apply_rewinds(invocation)
        return open_user_memory(
            self._back_end(invocation),
            app_name=invocation.app_name,
            user_id=invocation.user_id,
            namespace=self._namespace,
            session_id=outermost(ReadonlyContext(invocation)).session.id,
            filter=filter,
        )

    async def last_removal(self, invocation: InvocationContext) -> float | None:
        await self._apply_rewinds(invocation)
        return await self._saver(invocation, invocation.session).last_removal()

    async def note_if_unwanted(self, invocation: InvocationContext, *, was_cut_short: bool = False) -> None:
        """For the end of a run, ahead of its save."""
        if is_inside_agent_tool(invocation) or await self.consent.approve(invocation):
            await note_if_blocked(invocation, was_cut_short=was_cut_short)
        else:
            await note_off_the_record(invocation)

    async def save(self, invocation: InvocationContext, after: float | None = None) -> None:
        """Saves what is new in the session. A failure is logged, and left for the session's next save.

        `after` is the time of an erasure that was over when this invocation began.
        """
        if is_inside_agent_tool(invocation) or not self.is_available(invocation):
            return
        try:
            with acting_as(actor_of(invocation)):
                await self._saver(invocation, invocation.session).add(_dated_after(invocation, after or 0))
        except Exception as error:
            report_failure("Saving the conversation", error)

    def _back_end(self, invocation: InvocationContext) -> Memory | BaseMemoryService:
        back_end = invocation.memory_service if self._memory is None else self._memory
        if back_end is None:
            raise ConfigurationError("There is no memory. Pass memory_service=create_memory_service() to the Runner.")
        if self._namespace is not None:
            back_end = memory_behind(back_end)
        if isinstance(back_end, RedactingMemory):
            return MemoryService(back_end, self._namespace)
        if isinstance(back_end, Memory | MemoryService):
            return back_end
        return (self._foreign.get(id(back_end)) or self._foreign.put(id(back_end), (back_end, _vetted(back_end))))[1]

    def _saver(self, invocation: InvocationContext, session: Session) -> Saver:
        back_end, owner = self._back_end(invocation), user_namespace(session.app_name, session.user_id)
        is_approved = self.consent.has_approved
        if isinstance(back_end, MemoryService):
            read = self._read.put((owner, session.id), self._read.get((owner, session.id)) or [])
            return CoreSaver(back_end, session, is_approved, self._remember_tools, read)
        if self._remember_tools:
            raise ConfigurationError("remember_tools= needs create_memory_service(), which redacts the results.")
        key = (id(back_end), owner, session.id)
        if isinstance(back_end, Memory):
            earlier = dict.fromkeys(e.id for e in session.events if e.invocation_id != invocation.invocation_id)
            saved = self._saved_events.setdefault(key, earlier)
            return MemorySaver(back_end, session, is_approved, saved, self._namespace or owner)
        is_whole = not (invocation.run_config and invocation.run_config.get_session_config)
        return ServiceSaver(back_end, session, is_approved, self._saved_events.setdefault(key, {}), is_whole)

    async def _apply_rewinds(self, invocation: InvocationContext) -> None:
        if not is_inside_agent_tool(invocation):
            await self._rewinds.apply(invocation, lambda session: self._saver(invocation, session).withdraw())


def actor_of(invocation: InvocationContext) -> str:
    return f"agent:{invocation.agent.name if invocation.agent else invocation.app_name}"


def _length(turns: Sequence[Turn]) -> int:
    return 1 + len(turns)


def _vetted(service: BaseMemoryService) -> BaseMemoryService:
    """Agent Engine builds ADK's own Memory Bank service unasked. Any other was the developer's choice."""
    if isinstance(service, VertexAiMemoryBankService):
        return _redacting_stand_in(service)
    logger.warning(
        "%s is not one of adk-memory's services, so it is given the conversation unredacted. "
        "To have identifiers removed, use create_memory_service() in its place.",
        type(service).__name__,
    )
    return service


def _dated_after(invocation: InvocationContext, erased_at: float) -> Sequence[Event]:
    """The session's events. If this machine's clock puts the invocation before the erasure, it is moved past it."""
    events = invocation.session.events
    own = [event for event in events if event.invocation_id == invocation.invocation_id]
    if not own or not 0 <= (behind := erased_at - own[0].timestamp) < CLOCK_SKEW:
        return events
    moved = {event.id: event.model_copy(update={"timestamp": event.timestamp + behind + 0.001}) for event in own}
    return [moved.get(event.id, event) for event in events]


_RUNNERS_SERVICE = MemorySource()


@runtime_checkable
class _MemoryPlugin(Protocol):
    _memory_source: MemorySource
    _knowledge: KnowledgeBase | None


def _plugin(invocation: InvocationContext) -> _MemoryPlugin | None:
    return next((plugin for plugin in invocation.plugin_manager.plugins if isinstance(plugin, _MemoryPlugin)), None)


def source_for(invocation: InvocationContext) -> MemorySource:
    """The source of the app's `MemoryPlugin` if it has one, and else the runner's service."""
    plugin = _plugin(invocation)
    return plugin._memory_source if plugin else _RUNNERS_SERVICE


def knowledge_for(invocation: InvocationContext) -> KnowledgeBase:
    plugin = _plugin(invocation)
    if plugin is None or plugin._knowledge is None:
        raise ConfigurationError(
            "There is no knowledge base. Add MemoryPlugin(MemoryConfig(knowledge=...)) to the App."
        )
    return plugin._knowledge


def _redacting_stand_in(stock: VertexAiMemoryBankService) -> MemoryService:
    """The engine of ADK's own service, behind the redaction."""
    privacy = setting(PRIVACY_VARIABLE) or ("pseudonymize" if explicit_key() else "redact")
    back_end = MemoryBankBackEnd(MemoryBank.like(stock), Redactor.from_settings(privacy, shared=True))
    logger.warning(
        "The Runner has ADK's own Memory Bank service. The plugin and its tools reach it with privacy=%r, but other "
        "callers of that service send raw text. Give the Runner create_memory_service() instead, and set %s.",
        privacy,
        KEY_VARIABLE,
    )
    return MemoryService(RedactingMemory(back_end))
