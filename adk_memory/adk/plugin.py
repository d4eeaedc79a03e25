"""One plugin that saves each turn, recalls before each model call, and keeps the request within a budget."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from google.adk.agents import BaseAgent
from google.adk.agents.callback_context import CallbackContext
from google.adk.agents.invocation_context import InvocationContext
from google.adk.events import Event
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.adk.runners import Runner
from google.adk.tools.base_tool import BaseTool
from google.adk.tools.tool_context import ToolContext
from google.adk.workflow import BaseNode
from google.genai import types

from adk_memory._util.caching import Recent
from adk_memory._util.clock import TIME_ZONE_KEY, in_time_zone
from adk_memory._util.failures import report_failure
from adk_memory.adk import history
from adk_memory.adk.artifacts import load_linked_files
from adk_memory.adk.compaction import DEFAULT_HISTORY_TOKENS, compact
from adk_memory.adk.config import MemoryConfig
from adk_memory.adk.consent import PLUGIN_NAME, mark_off_the_record, note_if_refusal
from adk_memory.adk.cover import cover, session_cover
from adk_memory.adk.injection import Recall
from adk_memory.adk.internals import (
    RunnerPlugin,
    add_chained_turns,
    go_last,
    is_inside_agent_tool,
    keep_text_out_of_telemetry,
    load_apps_early,
)
from adk_memory.adk.live import LiveRecall
from adk_memory.adk.pending import PendingSaves
from adk_memory.adk.shield.bypasses import refuse
from adk_memory.adk.shield.hooks import Shield, Veils, call_of
from adk_memory.adk.shield.requests import TOO_LONG, is_too_long
from adk_memory.adk.source import MemorySource, source_for
from adk_memory.adk.tool_guard import ToolGuard
from adk_memory.errors import ConfigurationError
from adk_memory.facts.background import Distiller

logger = logging.getLogger(__name__)

_OPEN_INVOCATIONS = 10_000
_FIRST_LOOK_SECONDS = 5.0


@dataclass
class _Run:
    recall: Recall
    live: LiveRecall | None = None
    shield: Shield | None = None
    began_after: float | None = None
    """The time of an erasure that was over before the user spoke."""
    stop_watching: Callable[[], object] = lambda: None
    contents: dict[object, list[types.Content]] = field(default_factory=dict)
    """Of each model call, as this plugin left them."""
    sent: dict[object, str] = field(default_factory=dict)
    """The digest of each, for its reply."""


class MemoryPlugin(RunnerPlugin):
    """Saves, recalls and compacts for every agent of an app, and keeps ADK's own storage from holding raw text.

    A failure of memory never fails the user's turn.
    """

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
        self._guard = ToolGuard(config, self._memory_source)
        self._pending = PendingSaves()
        self._warned = False
        if config.cover_storage:
            load_apps_early()

    async def before_run_callback(self, *, invocation_context: InvocationContext) -> None:
        invocation, run = invocation_context, self._run(invocation_context)
        self._watch_for_cancellation(invocation, run)
        self._memory_source.redact_for_other_callers(invocation)
        await self._look_at_memory(invocation, run)
        if self.config.cover_storage and self._memory_source.mode_of(invocation) != "off":
            keep_text_out_of_telemetry(invocation)
        await self._shield(invocation)
        if invocation.live_request_queue is not None:
            run.live = LiveRecall(run.recall, invocation, invocation.live_request_queue)

    async def before_agent_callback(self, *, agent: BaseAgent, callback_context: CallbackContext) -> None:
        if live := self._run(callback_context.get_invocation_context()).live:
            live.connect(agent)
        if shield := await self._shield(callback_context.get_invocation_context()):
            await shield.before_agent_callback(agent=agent, callback_context=callback_context)

    async def before_model_callback(
        self, *, callback_context: CallbackContext, llm_request: LlmRequest
    ) -> LlmResponse | None:
        with in_time_zone(callback_context.state.get(TIME_ZONE_KEY)):
            return await self._prepare(callback_context, llm_request)

    async def _prepare(self, callback_context: CallbackContext, llm_request: LlmRequest) -> LlmResponse | None:
        run = self._run(callback_context.get_invocation_context())
        if run.live:
            with self._guard.watching(callback_context, llm_request):
                await run.live.add_to_typed(callback_context, llm_request.contents[-1])
            return None
        invocation = callback_context.get_invocation_context()
        if (shield := await self._shield(invocation)) and is_too_long(callback_context.user_content):
            return LlmResponse(
                error_code="SHIELD_MESSAGE_TOO_LONG", error_message=f"The message was refused. {TOO_LONG}"
            )
        if llm_request.previous_interaction_id:
            await add_chained_turns(invocation, llm_request)
        await self._memory_source.withhold(invocation, llm_request, run.recall.last_removal)
        await load_linked_files(callback_context, llm_request)
        if shield:
            await shield.read_files(callback_context, llm_request)
        if self.config.compact:
            compact(callback_context, llm_request, self.config.max_history_tokens)
        with self._guard.watching(callback_context, llm_request):
            await run.recall.add_to(llm_request, callback_context, shield)
        if shield or history.is_held(callback_context, llm_request):
            run.contents[call_of(callback_context)] = list(llm_request.contents)
            await go_last(callback_context, llm_request)
        return None

    async def _last(self, context: CallbackContext, request: LlmRequest) -> None:
        run = self._run(context.get_invocation_context())
        whole = run.contents.pop(call_of(context), [])
        if request.previous_interaction_id:  # The callback that chained it may have cut it down too.
            request.contents[:0] = whole[: max(0, len(whole) - len(request.contents))]
        if shield := await self._shield(context.get_invocation_context()):
            await shield._last(context, request)
        if whole and (digest := history.settle(context, request, run.recall.last_removal)):
            run.sent[call_of(context)] = digest

    async def after_model_callback(self, *, callback_context: CallbackContext, llm_response: LlmResponse) -> None:
        run = self._run(callback_context.get_invocation_context())
        if run.shield:
            await run.shield.after_model_callback(callback_context=callback_context, llm_response=llm_response)
        if not llm_response.partial and (digest := run.sent.get(call_of(callback_context))):
            llm_response.custom_metadata = {**(llm_response.custom_metadata or {}), history.SENT: digest}

    async def before_tool_callback(
        self, *, tool: BaseTool, tool_args: dict[str, Any], tool_context: ToolContext
    ) -> dict[str, str] | None:
        if shield := (run := self._runs.get(tool_context.invocation_id)) and run.shield:
            refuse(tool)
        return self._guard.refusal(tool, tool_args, tool_context, shield.veil if shield else None)

    async def after_tool_callback(
        self, *, tool: BaseTool, tool_args: dict[str, Any], tool_context: ToolContext, result: dict[str, Any]
    ) -> None:
        self._guard.note_result(tool_context, tool, result)

    async def on_event_callback(self, *, invocation_context: InvocationContext, event: Event) -> None:
        """A live call is saved turn by turn, without holding up its audio."""
        run = self._runs.get(invocation_context.invocation_id)
        if not (run and run.live and event.turn_complete) or note_if_refusal(invocation_context, event):
            return
        if not await self._memory_source.consent.approve(invocation_context):
            mark_off_the_record(event)
        elif self.config.save:
            self._pending.start(self._save_turns(invocation_context, run))

    async def after_run_callback(self, *, invocation_context: InvocationContext) -> None:
        await self._finish(invocation_context, was_cut_short=False)

    async def on_run_error_callback(self, *, invocation_context: InvocationContext, error: Exception) -> None:
        """What the user said still counts when the model fails."""
        await self._finish(invocation_context, was_cut_short=True)

    def _join(self, runner: Runner) -> None:
        if self.config.cover_storage:
            cover(runner, self._memory_source.chosen_core(runner))

    def _follow(self, runner: Runner, caller: InvocationContext) -> None:
        if shield := self._run(caller).shield:
            shield._follow(runner, caller)

    def _admit(self, node: BaseNode) -> None:
        if self.config.shield:
            refuse(node)

    async def _check(self, runner: Runner) -> None:
        if sessions := await session_cover(runner.session_service, runner.app_name):
            sessions.check()

    async def _rewound(self, invocation: InvocationContext) -> None:
        await self._pending.save(invocation.invocation_id, partial(self._memory_source.withdraw, invocation))

    async def _settle(self) -> None:
        await self._pending.settle()
        if self._distiller:
            self._distiller.close()

    async def _instruct(self, context: CallbackContext, request: LlmRequest) -> None:
        if live := (run := self._run(context.get_invocation_context())).live:
            await self._memory_source.withhold(context.get_invocation_context(), request, run.recall.last_removal)
            with self._guard.watching(context, request), in_time_zone(context.state.get(TIME_ZONE_KEY)):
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
                self._pending.start(self._finish(invocation, was_cut_short=True))

        if task := asyncio.current_task():
            task.add_done_callback(finish)
            run.stop_watching = lambda: task.remove_done_callback(finish)

    async def _finish(self, invocation: InvocationContext, *, was_cut_short: bool) -> None:
        run = self._run(invocation)
        self._runs.pop(invocation.invocation_id)
        run.stop_watching()
        if self.config.save:
            noting = self._pending.start(self._memory_source.note_if_unwanted(invocation, was_cut_short=was_cut_short))
            is_crowded = self._pending.is_crowded  # Then turns wait, so that the queue cannot grow.
            save = self._pending.start(self._save(invocation, run, noting))
            await asyncio.shield(noting)
            await asyncio.wait([save], timeout=None if is_crowded else self.config.save_timeout)

    async def _save(self, invocation: InvocationContext, run: _Run, noting: asyncio.Task[None]) -> None:
        await noting
        await self._save_turns(invocation, run)
        if self._distiller and not is_inside_agent_tool(invocation):
            try:
                self._distiller.note_turn(*self._memory_source.vector_memory(invocation))
            except ConfigurationError as error:
                report_failure("Distilling conversations", error)

    async def _save_turns(self, invocation: InvocationContext, run: _Run) -> None:
        save = partial(self._memory_source.save, invocation, run.began_after)
        await self._pending.save(invocation.invocation_id, save)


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
    history.drop_unbound_thinking(callback_context, llm_request)
