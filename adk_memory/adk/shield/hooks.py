"""The shield's part in one invocation."""

import secrets
from dataclasses import replace
from typing import Any

from google.adk.agents import BaseAgent
from google.adk.agents.callback_context import CallbackContext
from google.adk.agents.invocation_context import InvocationContext
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.adk.runners import Runner
from google.adk.tools.base_tool import BaseTool
from google.adk.workflow import BaseNode

from adk_memory._util.caching import Recent
from adk_memory._util.clock import TIME_ZONE_KEY, in_time_zone, today
from adk_memory._util.failures import report_failure
from adk_memory._util.json_data import as_json
from adk_memory.adk.config import MemoryConfig
from adk_memory.adk.consent import PLUGIN_NAME
from adk_memory.adk.internals import RunnerPlugin, go_last
from adk_memory.adk.shield.bypasses import refuse, refuse_run
from adk_memory.adk.shield.instructions import OwnWords
from adk_memory.adk.shield.requests import Shielding
from adk_memory.adk.shield.responses import Restoring
from adk_memory.adk.shield.summaries import shield_summaries
from adk_memory.adk.source import MemorySource
from adk_memory.adk.tool_guard import types_for
from adk_memory.context import ContextItem
from adk_memory.context.assembly import PLACEHOLDER_ADVICE
from adk_memory.entries import user_namespace
from adk_memory.observability import AuditEvent, AuditHook, audit_hook, report
from adk_memory.privacy.keys import Key, explicit_key
from adk_memory.privacy.policy import PrivacyPolicy
from adk_memory.privacy.redaction import Redactor, redacting
from adk_memory.privacy.veil import Veil
from adk_memory.turns import leads_in

_HELD_CHARACTERS = 64_000_000
_EVENTS_BACK = 12
_LONGEST_STATE = 2000  # A longer value is not scanned twice for the sake of its key.
_PROCESS_KEY = Key(secrets.token_hex(32))  # For a memory that has no pseudonyms to agree with.


class Veils:
    """Each user's. It is made anew each day, as its notes count days, and after an erasure."""

    def __init__(self, config: MemoryConfig, source: MemorySource) -> None:
        self._config, self._source = config, source
        self._held: Recent[tuple[str, str], tuple[object, Veil]] = Recent(_HELD_CHARACTERS, _size)

    async def shield_for(self, invocation: InvocationContext, last_removal: float | None) -> "Shield":
        refuse_run(invocation)
        memory = self._source.core_of(invocation)
        own = user_namespace(invocation.app_name, invocation.user_id)
        namespace, redactor = self._config.namespace or own, memory.redactor if memory else None
        with in_time_zone(invocation.session.state.get(TIME_ZONE_KEY)):
            version = today(), last_removal, id(memory), redactor and redactor.fingerprint
        held = self._held.get((namespace, own))
        if redactor is None or redactor.key is None:
            redactor = Redactor(key=explicit_key() or _PROCESS_KEY, policy=redactor.policy if redactor else None)
        if held is None or held[0] != version:
            held = version, Veil(redactor, namespace, version[0])
        _, veil = self._held.put((namespace, own), held)
        shield_summaries(invocation, redactor.policy)
        if memory and memory.redactor.key:
            try:
                await memory.open()
                veil.known.in_store = await memory.removed_values(namespace)
            except Exception as error:
                report_failure("Reading what was removed before", error)
        return Shield(self._config, veil, redactor.policy, memory.audit if memory else audit_hook(None))


class Shield(RunnerPlugin):
    """`MemoryPlugin` calls its hooks. In an `AgentTool` that leaves the plugins out, it is the one plugin."""

    def __init__(self, config: MemoryConfig, veil: Veil, policy: PrivacyPolicy, audit: AuditHook | None) -> None:
        super().__init__(name=PLUGIN_NAME)
        self._config, self.veil, self._policy, self._audit = config, veil, policy, audit
        self._passes_media = config.shield_media == "pass"
        self._calls: dict[object, Restoring] = {}

    def item(self, item: ContextItem) -> ContextItem:
        """Before a block is put together, whose own dates are to stay."""
        day, text = item.at and item.at.date(), self.veil.text
        return replace(
            item,
            text=text(item.text, item.asked or "", day),
            source=item.source and text(item.source, "", day),
            asked=item.asked and text(item.asked, "", day),
            reply=item.reply and text(item.reply, item.text, day),
            since=list(map(self.item, item.since)),
        )

    def block(self, text: str) -> str:
        """A block of such items. The instruction says how to use tags, in place of its own advice."""
        self.veil.show_as(text := text.replace(f"{PLACEHOLDER_ADVICE}\n", ""), text)
        return text

    async def before_agent_callback(self, *, agent: BaseAgent, callback_context: CallbackContext) -> None:
        refuse(agent, *getattr(agent, "canonical_before_tool_callbacks", ()))
        shield_summaries(callback_context.get_invocation_context(), self._policy)

    async def before_model_callback(self, *, callback_context: CallbackContext, llm_request: LlmRequest) -> None:
        await go_last(callback_context, llm_request)

    async def before_tool_callback(self, *, tool: BaseTool, **_: Any) -> None:
        refuse(tool)

    async def read_files(self, context: CallbackContext, request: LlmRequest) -> None:
        """Ahead of compaction, which then knows their length."""
        shielding = Shielding(self.veil, [], OwnWords(context), passes_media=self._passes_media)
        await redacting(lambda: shielding.read_files(request))

    def _follow(self, runner: Runner, caller: InvocationContext) -> None:
        runner.plugin_manager.register_plugin(self)

    def _admit(self, node: BaseNode) -> None:
        refuse(node)

    async def _last(self, context: CallbackContext, request: LlmRequest) -> None:
        refuse(*request.tools_dict.values())
        events, own = context.session.events, OwnWords(context)

        def cover() -> None:
            self.veil.value({k: v for k, v in as_json(own.state, lenient=True).items() if len(str(v)) < _LONGEST_STATE})
            shielding = Shielding(self.veil, events, own, passes_media=self._passes_media)
            shielding.request(request, leads_in(events[-_EVENTS_BACK:]))

        await redacting(cover)
        self._calls[call_of(context)] = Restoring(
            self.veil, request, lambda name: types_for(self._config, request.tools_dict.get(name), name)
        )

    async def after_model_callback(self, *, callback_context: CallbackContext, llm_response: LlmResponse) -> None:
        context = callback_context
        if (restoring := self._calls.get(call_of(context))) and (counts := dict(restoring.response(llm_response))):
            namespace, actor = user_namespace(context.session.app_name, context.user_id), f"agent:{context.agent_name}"
            report(self._audit, AuditEvent(action="restore", namespace=namespace, identifiers=counts, actor=actor))


def call_of(context: CallbackContext) -> object:
    """The same before and after one model call."""
    return context.invocation_id, context.get_invocation_context().branch, context.agent_name


def _size(held: tuple[object, Veil]) -> int:
    return held[1].size
