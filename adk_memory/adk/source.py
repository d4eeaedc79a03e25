"""Which memory an invocation uses, so that the plugin, the callback and the tools all agree."""

from typing import Protocol, runtime_checkable

from google.adk.agents.invocation_context import InvocationContext
from google.adk.memory import BaseMemoryService

from adk_memory.adk.internals import is_inside_agent_tool
from adk_memory.caching import Recent
from adk_memory.core.base import Memory
from adk_memory.core.redacting_memory import RedactingMemory
from adk_memory.entries import MemoryMetadata, require_id, user_namespace
from adk_memory.errors import ConfigurationError
from adk_memory.events import active_turns, to_turns
from adk_memory.failures import report_failure
from adk_memory.knowledge.base import KnowledgeBase
from adk_memory.services.service import MemoryService
from adk_memory.tools.user_memory import UserMemory, memory_behind, open_user_memory

_TRACKED_SESSIONS = 10_000


class MemorySource:
    """The given memory or else the runner's service; the given namespace or else the calling user's."""

    def __init__(self, memory: Memory | BaseMemoryService | None = None, namespace: str | None = None) -> None:
        if not isinstance(memory, Memory | BaseMemoryService | None):
            raise ConfigurationError(f"memory= takes a Memory or a memory service, not {type(memory).__name__}.")
        if namespace is not None:
            require_id("namespace", namespace)
            memory = None if memory is None else memory_behind(memory)
        self._memory = memory
        self._namespace = namespace
        self._saved_events: Recent[tuple[str, str], set[str]] = Recent(_TRACKED_SESSIONS)

    def is_available(self, invocation: InvocationContext) -> bool:
        return self._memory is not None or invocation.memory_service is not None

    def open(self, invocation: InvocationContext) -> UserMemory:
        return open_user_memory(
            self._back_end(invocation),
            app_name=invocation.app_name,
            user_id=invocation.user_id,
            namespace=self._namespace,
            session_id=invocation.session.id,
        )

    def _back_end(self, invocation: InvocationContext) -> Memory | BaseMemoryService:
        back_end = invocation.memory_service if self._memory is None else self._memory
        if back_end is None:
            raise ConfigurationError("There is no memory. Pass memory_service=create_memory_service() to the Runner.")
        if self._namespace is not None:
            back_end = memory_behind(back_end)
        return MemoryService(back_end, self._namespace) if isinstance(back_end, RedactingMemory) else back_end

    async def save(self, invocation: InvocationContext) -> None:
        """Saves what is new in the session. A failure is logged, and left for the session's next save."""
        if is_inside_agent_tool(invocation) or not self.is_available(invocation):
            return
        try:
            back_end, session = self._back_end(invocation), invocation.session
            if isinstance(back_end, Memory):
                await self._add_turns(back_end, invocation)
            elif invocation.run_config and invocation.run_config.get_session_config:
                # Only the latest events were loaded, and saving them as the session would erase the rest.
                await back_end.add_events_to_memory(
                    app_name=session.app_name, user_id=session.user_id, session_id=session.id, events=session.events
                )
            else:
                await back_end.add_session_to_memory(session)
        except Exception as error:
            report_failure("Saving the conversation", error)

    async def _add_turns(self, memory: Memory, invocation: InvocationContext) -> None:
        """A plain `Memory` cannot say what it has, so this process keeps track, from the first turn that it sees."""
        session = invocation.session
        owner = user_namespace(session.app_name, session.user_id)
        earlier = {event.id for event in session.events if event.invocation_id != invocation.invocation_id}
        saved = self._saved_events.setdefault((owner, session.id), earlier)
        for turn in active_turns(to_turns(session.events)):
            if turn.id in saved or not turn.text:
                continue
            saved.add(turn.id)  # Before the write: parallel agents may be saving too.
            try:
                metadata = MemoryMetadata(author=turn.author, role=turn.role, session_id=session.id)
                await memory.add(turn.text, namespace=self._namespace or owner, metadata=metadata)
            except BaseException:
                saved.discard(turn.id)
                raise


@runtime_checkable
class _MemoryPlugin(Protocol):
    _memory_source: MemorySource
    _knowledge: KnowledgeBase | None


def _plugin(invocation: InvocationContext) -> _MemoryPlugin | None:
    return next((plugin for plugin in invocation.plugin_manager.plugins if isinstance(plugin, _MemoryPlugin)), None)


def source_for(invocation: InvocationContext) -> MemorySource:
    """The source of the app's `MemoryPlugin` if it has one, and else the runner's service."""
    plugin = _plugin(invocation)
    return plugin._memory_source if plugin else MemorySource()


def knowledge_for(invocation: InvocationContext) -> KnowledgeBase:
    plugin = _plugin(invocation)
    if plugin is None or plugin._knowledge is None:
        raise ConfigurationError(
            "There is no knowledge base. Add MemoryPlugin(MemoryConfig(knowledge=...)) to the App."
        )
    return plugin._knowledge
