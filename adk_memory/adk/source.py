"""Which memory an invocation uses, so that the plugin, the callback and the tools all agree."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from typing import Protocol, runtime_checkable

from google.adk.agents.invocation_context import InvocationContext
from google.adk.agents.readonly_context import ReadonlyContext
from google.adk.events import Event
from google.adk.memory import BaseMemoryService
from google.adk.memory.vertex_ai_memory_bank_service import VertexAiMemoryBankService
from google.adk.models.llm_request import LlmRequest
from google.adk.runners import Runner
from google.adk.sessions import Session

from adk_memory._util.caching import Recent
from adk_memory._util.failures import report_failure
from adk_memory.adk import withholding
from adk_memory.adk.consent import Choice, Consent, note_if_blocked, note_off_the_record
from adk_memory.adk.foreign import ForeignMemory, foreign_mode
from adk_memory.adk.internals import is_inside_agent_tool, outermost
from adk_memory.adk.saving import CoreSaver, MemorySaver, Rewinds, Saver, ServiceSaver
from adk_memory.backends.memory_bank.back_end import MemoryBankBackEnd
from adk_memory.backends.memory_bank.client import MemoryBank
from adk_memory.documents.attachments import with_attachments
from adk_memory.entries import MemorySearchFilter, require_id, user_namespace
from adk_memory.errors import ConfigurationError, InvalidInputError
from adk_memory.knowledge.base import KnowledgeBase
from adk_memory.longterm.conversations import Conversation
from adk_memory.longterm.drafts import check_filter
from adk_memory.longterm.erasure import CLOCK_SKEW
from adk_memory.longterm.memory import Memory, RedactingMemory, VectorMemory
from adk_memory.longterm.service import MemoryService
from adk_memory.longterm.user_memory import UserMemory, memory_behind, open_user_memory
from adk_memory.observability import acting_as
from adk_memory.privacy.redaction import Redactor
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
        return _core(self._back_end(invocation)) if self.is_available(invocation) else None

    def mode_of(self, invocation: InvocationContext) -> str:
        core = self.chosen_core(invocation)
        return core.redactor.mode if core else foreign_mode()

    def chosen_core(self, runner: Runner | InvocationContext) -> RedactingMemory | None:
        """None unless the developer chose one of ours."""
        return _core(runner.memory_service if self._memory is None else self._memory)

    def redact_for_other_callers(self, invocation: InvocationContext) -> None:
        """ADK's own tools, such as `preload_memory`, would send raw text to the Memory Bank that nobody asked for."""
        if isinstance(invocation.memory_service, VertexAiMemoryBankService):
            invocation.memory_service = self._stand_in(invocation.memory_service)

    def vector_memory(self, invocation: InvocationContext) -> tuple[VectorMemory, Conversation]:
        """For what only a vector store can do."""
        service = self._back_end(invocation)
        if not (isinstance(service, MemoryService) and isinstance(service.memory, VectorMemory)):
            raise ConfigurationError("distill= needs a vector store, which can erase a fact with its sources.")
        return service.memory, service.conversation(invocation.session)

    async def open(self, invocation: InvocationContext, filter: MemorySearchFilter | None = None) -> UserMemory:
        await self._apply_rewinds(invocation)
        memory = open_user_memory(
            back_end := self._back_end(invocation),
            app_name=invocation.app_name,
            user_id=invocation.user_id,
            namespace=self._namespace,
            session_id=outermost(ReadonlyContext(invocation)).session.id,
            filter=filter,
        )
        namespace = self._namespace or user_namespace(invocation.app_name, invocation.user_id)
        return memory if isinstance(back_end, MemoryService) else ForeignMemory(memory, namespace)

    async def last_removal(self, invocation: InvocationContext) -> float | None:
        await self._apply_rewinds(invocation)
        return await self._saver(invocation, invocation.session).last_removal()

    async def withhold(self, invocation: InvocationContext, request: LlmRequest, removed_at: float | None) -> None:
        """Takes out of the request's history what was erased or corrected up to that time."""
        events = invocation.session.events
        if not (removed_at and events and events[0].timestamp < removed_at + CLOCK_SKEW):
            return
        if isinstance(service := self._back_end(invocation), MemoryService):
            try:
                taken = await withholding.taken_back(service.conversation(invocation.session), events, removed_at)
            except Exception as error:
                report_failure("Looking for erased turns", error)
            else:
                withholding.withhold(request, events, taken)

    async def note_if_unwanted(self, invocation: InvocationContext, *, was_cut_short: bool = False) -> None:
        """For the end of a run, ahead of its save."""
        if is_inside_agent_tool(invocation) or await self.consent.approve(invocation):
            await note_if_blocked(invocation, was_cut_short=was_cut_short)
        else:
            await note_off_the_record(invocation)

    async def save(self, invocation: InvocationContext, after: float | None = None) -> bool:
        """Saves what is new in the session. A failure is logged. False if the same save may work later.

        `after` is the time of an erasure that was over when this invocation began.
        """
        events = await with_attachments(_dated_after(invocation, after or 0))
        return await self._attempt("Saving the conversation", invocation, lambda saver: saver.add(events))

    async def withdraw(self, invocation: InvocationContext) -> bool:
        """Removes what the session's rewinds have undone. It fails as a save does."""
        return await self._attempt("Removing rewound turns", invocation, lambda saver: saver.withdraw())

    async def _attempt(
        self, action: str, invocation: InvocationContext, work: Callable[[Saver], Awaitable[None]]
    ) -> bool:
        if is_inside_agent_tool(invocation) or not self.is_available(invocation):
            return True
        try:
            with acting_as(actor_of(invocation)):
                await work(self._saver(invocation, invocation.session))
        except Exception as error:
            report_failure(action, error)
            return isinstance(error, ConfigurationError | InvalidInputError | NotImplementedError)
        return True

    def _back_end(self, invocation: InvocationContext) -> Memory | BaseMemoryService:
        back_end = invocation.memory_service if self._memory is None else self._memory
        if back_end is None:
            raise ConfigurationError("There is no memory. Pass memory_service=create_memory_service() to the Runner.")
        if self._namespace is not None:
            back_end = memory_behind(back_end)
        if isinstance(back_end, RedactingMemory):
            return MemoryService(back_end, self._namespace)
        return back_end if isinstance(back_end, Memory | MemoryService) else self._stand_in(back_end)

    def _stand_in(self, service: BaseMemoryService) -> BaseMemoryService:
        return (self._foreign.get(id(service)) or self._foreign.put(id(service), (service, _vetted(service))))[1]

    def _saver(self, invocation: InvocationContext, session: Session) -> Saver:
        back_end, owner = self._back_end(invocation), user_namespace(session.app_name, session.user_id)
        is_approved = self.consent.has_approved
        if isinstance(back_end, MemoryService):
            read = self._read.put((owner, session.id), self._read.get((owner, session.id)) or [])
            return CoreSaver(back_end, session, is_approved, self._remember_tools, read)
        if self._remember_tools:
            raise ConfigurationError("remember_tools= needs a memory from create_memory_service().")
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


def _core(memory: object) -> RedactingMemory | None:
    core = memory.memory if isinstance(memory, MemoryService) else memory
    return core if isinstance(core, RedactingMemory) else None


def _length(turns: Sequence[Turn]) -> int:
    return 1 + len(turns)


def _vetted(service: BaseMemoryService) -> BaseMemoryService:
    """Agent Engine builds ADK's own Memory Bank service unasked, so its engine is reached through ours."""
    if isinstance(service, VertexAiMemoryBankService):
        redactor = Redactor.from_settings(foreign_mode())
        return MemoryService(RedactingMemory(MemoryBankBackEnd(MemoryBank.like(service), redactor)))
    logger.warning(
        "%s is given redacted text, but has no profile and cannot erase a user. Use create_memory_service().",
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
