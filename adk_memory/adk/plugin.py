"""One plugin that saves each turn, recalls before each model call, and keeps the request within a budget."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from google.adk.agents import BaseAgent
from google.adk.agents.callback_context import CallbackContext
from google.adk.agents.invocation_context import InvocationContext
from google.adk.events import Event
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.adk.plugins.base_plugin import BasePlugin
from google.adk.tools.base_tool import BaseTool
from google.adk.tools.tool_context import ToolContext

from adk_memory._util.caching import Recent
from adk_memory._util.failures import report_failure
from adk_memory.adk.compaction import DEFAULT_HISTORY_TOKENS, compact
from adk_memory.adk.config import MemoryConfig
from adk_memory.adk.consent import PLUGIN_NAME, mark_off_the_record, note_if_refusal
from adk_memory.adk.contents import drop_unbound_thinking
from adk_memory.adk.injection import Recall
from adk_memory.adk.internals import is_inside_agent_tool
from adk_memory.adk.live import LiveRecall
from adk_memory.adk.shield.hooks import Shield, Veils
from adk_memory.adk.source import MemorySource, source_for
from adk_memory.adk.tool_guard import refusal
from adk_memory.errors import ConfigurationError
from adk_memory.facts.background import Distiller

logger = logging.getLogger(__name__)

_OPEN_INVOCATIONS = 10_000
_FIRST_LOOK_SECONDS = 5.0
_MOST_LATE_SAVES = 200


@dataclass
class _Run:
    recall: Recall
    live: LiveRecall | None = None
    shield: Shield | None = None
    began_after: float | None = None
    """The time of an erasure that was over before the user spoke."""
    stop_watching: Callable[[], object] = lambda: None


class MemoryPlugin(BasePlugin):
    """Saves, recalls and compacts for every agent of an app. A failure of memory never fails the user's turn."""

    def __init__(self, config: MemoryConfig | None = None) -> None:
        super().__init__(name=PLUGIN_NAME)
        if not isinstance(config, MemoryConfig | None):
            raise ConfigurationError(f"MemoryPlugin takes a MemoryConfig, not {type(config).__name__}.")
        self.config = config = config or MemoryConfig()
        self._memory_source = MemorySource(
            config.memory, config.namespace, config.filter, config.remember_tools, config.save
        )
        self._distiller: Distiller | None = None
        if config.distill is not None:
            self._distiller = Distiller(
                config.distill, after=config.distill_after, calls_an_hour=config.max_distill_calls
            )
        self._knowledge = self.config.knowledge
        self._veils = Veils(config, self._memory_source)
        self._runs: Recent[str, _Run] = Recent(_OPEN_INVOCATIONS)
        self._late_saves: set[asyncio.Task[None]] = set()
        self._warned = False

    async def before_run_callback(self, *, invocation_context: InvocationContext) -> None:
        invocation, run = invocation_context, self._run(invocation_context)
        self._watch_for_cancellation(invocation, run)
        await self._look_at_memory(invocation, run)
        await self._shield(invocation)
        if invocation.live_request_queue is not None:
            run.live = LiveRecall(run.recall, invocation, invocation.live_request_queue)

    async def before_agent_callback(self, *, agent: BaseAgent, callback_context: CallbackContext) -> None:
        if live := self._run(callback_context.get_invocation_context()).live:
            live.connect(agent)

    async def before_model_callback(self, *, callback_context: CallbackContext, llm_request: LlmRequest) -> None:
        run = self._run(callback_context.get_invocation_context())
        if run.live:
            await run.live.add_to_typed(callback_context, llm_request.contents[-1])
            return
        if self.config.compact:
            compact(callback_context, llm_request, self.config.max_history_tokens)
        if shield := await self._shield(callback_context.get_invocation_context()):
            shield.go_last(callback_context, adk_memory_shield)
        await run.recall.add_to(llm_request, callback_context, shield)
        if shield is None:
            drop_unbound_thinking(llm_request)

    async def after_model_callback(self, *, callback_context: CallbackContext, llm_response: LlmResponse) -> None:
        if self.config.shield and (shield := self._run(callback_context.get_invocation_context()).shield):
            shield.after_model(callback_context, llm_response)

    async def before_tool_callback(
        self, *, tool: BaseTool, tool_args: dict[str, Any], tool_context: ToolContext
    ) -> dict[str, str] | None:
        return refusal(self.config, tool, tool_args, tool_context)

    async def on_event_callback(self, *, invocation_context: InvocationContext, event: Event) -> None:
        """A live call is saved turn by turn, without holding up its audio."""
        run = self._runs.get(invocation_context.invocation_id)
        if not (run and run.live and event.turn_complete) or note_if_refusal(invocation_context, event):
            return
        if not await self._memory_source.consent.approve(invocation_context):
            mark_off_the_record(event)
        elif self.config.save:
            self._in_background(self._memory_source.save(invocation_context, run.began_after))

    async def after_run_callback(self, *, invocation_context: InvocationContext) -> None:
        await self._finish(invocation_context, was_cut_short=False)

    async def on_run_error_callback(self, *, invocation_context: InvocationContext, error: Exception) -> None:
        """What the user said still counts when the model fails."""
        await self._finish(invocation_context, was_cut_short=True)

    async def close(self) -> None:
        """Waits for the saves that are under way."""
        await asyncio.sleep(0)  # A run that has just ended has yet to start its save.
        loop = asyncio.get_running_loop()
        if saves := [save for save in self._late_saves if save.get_loop() is loop]:
            await asyncio.wait(saves)
        if self._distiller:
            self._distiller.close()

    async def _instruct(self, context: CallbackContext, request: LlmRequest) -> None:
        if live := self._run(context.get_invocation_context()).live:
            await live.instruct(context, request)

    async def _look_at_memory(self, invocation: InvocationContext, run: _Run) -> None:
        if not (self.config.save or self.config.inject):
            return
        if self._memory_source.is_available(invocation):
            with suppress(Exception):  # The search and the save meet the same failure, and report it.
                async with asyncio.timeout(min(_FIRST_LOOK_SECONDS, self.config.recall_timeout or _FIRST_LOOK_SECONDS)):
                    run.recall.last_removal = await self._memory_source.last_removal(invocation)
            is_resumed = sum(event.invocation_id == invocation.invocation_id for event in invocation.session.events) > 1
            run.began_after = None if is_resumed else run.recall.last_removal
        elif not self._warned:
            self._warned = True
            logger.warning("Nothing is saved or recalled: pass memory_service=create_memory_service() to the Runner.")

    async def _shield(self, invocation: InvocationContext) -> Shield | None:
        run = self._run(invocation)
        if self.config.shield and run.shield is None:
            run.shield = await self._veils.shield_for(invocation, run.recall.last_removal)
        return run.shield

    def _run(self, invocation: InvocationContext) -> _Run:
        return self._runs.setdefault(invocation.invocation_id, _Run(Recall(self.config, self._memory_source)))

    def _watch_for_cancellation(self, invocation: InvocationContext, run: _Run) -> None:
        """When a caller hangs up, ADK cancels the run's task and calls no plugin."""

        def finish(task: asyncio.Task[Any]) -> None:
            # A caller may also take each event in a task of its own, and then the run goes on.
            if task.cancelled() or invocation.is_aborted:
                self._in_background(self._finish(invocation, was_cut_short=True))

        if task := asyncio.current_task():
            task.add_done_callback(finish)
            run.stop_watching = lambda: task.remove_done_callback(finish)

    async def _finish(self, invocation: InvocationContext, *, was_cut_short: bool) -> None:
        run = self._run(invocation)
        self._runs.pop(invocation.invocation_id)
        run.stop_watching()
        if self.config.save:
            # Tasks of their own, so that a caller who hangs up now does not cut them short.
            noting = self._in_background(self._memory_source.note_if_unwanted(invocation, was_cut_short=was_cut_short))
            is_crowded = len(self._late_saves) >= _MOST_LATE_SAVES  # Then turns wait, so that the queue cannot grow.
            save = self._in_background(self._save(invocation, run, noting))
            await asyncio.shield(noting)
            await asyncio.wait([save], timeout=None if is_crowded else self.config.save_timeout)

    async def _save(self, invocation: InvocationContext, run: _Run, noting: asyncio.Task[None]) -> None:
        await noting
        await self._memory_source.save(invocation, run.began_after)
        if self._distiller and not is_inside_agent_tool(invocation):
            try:
                self._distiller.note_turn(*self._memory_source.vector_memory(invocation))
            except ConfigurationError as error:
                report_failure("Distilling conversations", error)

    def _in_background(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        self._late_saves.add(task := asyncio.create_task(work))
        task.add_done_callback(self._late_saves.discard)
        return task


async def adk_memory_shield(callback_context: CallbackContext, llm_request: LlmRequest) -> LlmResponse | None:
    """The last of an agent's callbacks. It does nothing in an app that has no shield."""
    invocation = callback_context.get_invocation_context()
    plugin = invocation.plugin_manager.get_plugin(PLUGIN_NAME)
    shield = await plugin._shield(invocation) if isinstance(plugin, MemoryPlugin) else None
    return await shield.before_model(callback_context, llm_request) if shield else None


async def save_session_to_memory(callback_context: CallbackContext) -> None:
    """An `after_agent_callback` that saves the conversation. A failure is logged, and the next save catches up."""
    invocation = callback_context.get_invocation_context()
    await source_for(invocation).note_if_unwanted(invocation)
    await source_for(invocation).save(invocation)


def compact_request(
    callback_context: CallbackContext, llm_request: LlmRequest, *, max_tokens: int = DEFAULT_HISTORY_TOKENS
) -> None:
    """A `before_model_callback` that fits the conversation into a budget. Set another with `functools.partial`."""
    compact(callback_context, llm_request, max_tokens)
    drop_unbound_thinking(llm_request)
