"""The shield's part in one invocation."""

import secrets
from collections.abc import Collection
from dataclasses import replace
from datetime import date

from google.adk.agents import LlmAgent
from google.adk.agents.callback_context import CallbackContext
from google.adk.agents.invocation_context import InvocationContext
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.adk.tools.agent_tool import AgentTool

from adk_memory._util.caching import Recent
from adk_memory._util.failures import report_failure
from adk_memory.adk.config import MemoryConfig
from adk_memory.adk.contents import drop_unbound_thinking
from adk_memory.adk.shield.requests import Shielding, is_media
from adk_memory.adk.shield.responses import Restoring
from adk_memory.adk.shield.summaries import shield_summaries
from adk_memory.adk.source import MemorySource
from adk_memory.adk.tool_guard import types_for
from adk_memory.context import ContextItem
from adk_memory.context.assembly import PLACEHOLDER_ADVICE
from adk_memory.entries import user_namespace
from adk_memory.errors import ConfigurationError
from adk_memory.observability import AuditEvent, AuditHook, audit_hook, report
from adk_memory.privacy.keys import Key, explicit_key
from adk_memory.privacy.redaction import Redactor, redacting
from adk_memory.privacy.veil import Veil
from adk_memory.turns import leads_in

_HELD_CHARACTERS = 64_000_000
_EVENTS_BACK = 12
_PROCESS_KEY = Key(secrets.token_hex(32))  # For a memory that has no pseudonyms to agree with.
_REFUSAL = "The shield cannot cover audio, images or files, so the message was not sent. See shield_media."


class Veils:
    """Each user's. It is made anew each day, as its notes count days, and after an erasure."""

    def __init__(self, config: MemoryConfig, source: MemorySource) -> None:
        self._config, self._source = config, source
        self._held: Recent[tuple[str, str], tuple[object, Veil]] = Recent(_HELD_CHARACTERS, _size)

    async def shield_for(self, invocation: InvocationContext, last_removal: float | None) -> "Shield":
        if invocation.live_request_queue is not None:
            raise ConfigurationError("The shield cannot cover a live run, whose audio goes straight to the model.")
        memory = self._source.core_of(invocation)
        own = user_namespace(invocation.app_name, invocation.user_id)
        namespace, redactor = self._config.namespace or own, memory.redactor if memory else None
        version = date.today(), last_removal, id(memory), redactor and redactor.fingerprint
        held = self._held.get((namespace, own))
        if redactor is None or redactor.key is None:
            redactor = Redactor(key=explicit_key() or _PROCESS_KEY, policy=redactor.policy if redactor else None)
        if held is None or held[0] != version:
            held = version, Veil(redactor, namespace)
        _, veil = self._held.put((namespace, own), held)
        shield_summaries(invocation, redactor.policy)
        if memory and memory.redactor.key:
            try:
                await memory.open()
                veil.known.in_store = await memory.removed_values(namespace)
            except Exception as error:
                report_failure("Reading what was removed before", error)
        return Shield(self._config, veil, memory.audit if memory else audit_hook(None))


class Shield:
    def __init__(self, config: MemoryConfig, veil: Veil, audit: AuditHook | None) -> None:
        self._config, self.veil, self._audit = config, veil, audit
        self._calls: dict[tuple[str | None, str], Restoring] = {}

    def item(self, item: ContextItem) -> ContextItem:
        """Before a block is put together, whose own dates are to stay."""
        day, text = item.at and item.at.date(), self.veil.text
        return replace(
            item,
            text=text(item.text, item.asked or "", day),
            source=item.source and text(item.source, "", day),
            asked=item.asked and text(item.asked, "", day),
            reply=item.reply and text(item.reply, item.text, day),
        )

    def block(self, text: str) -> str:
        """A block of such items. The instruction says how to use tags, in place of its own advice."""
        self.veil.show_as(text := text.replace(f"{PLACEHOLDER_ADVICE}\n", ""), text)
        return text

    def go_last(self, context: CallbackContext, callback: object) -> None:
        """The agent's own callbacks follow every plugin, and may add to the request."""
        if isinstance(agent := context.get_invocation_context().agent, LlmAgent):
            own = agent.canonical_before_model_callbacks
            if not own or own[-1] is not callback:
                agent.before_model_callback = [*(each for each in own if each is not callback), callback]  # type: ignore[list-item]

    async def before_model(self, context: CallbackContext, request: LlmRequest) -> LlmResponse | None:
        passes_media, said = self._config.shield_media == "pass", context.user_content
        if not passes_media and any(map(is_media, (said and said.parts) or [])):
            return LlmResponse(error_code="SHIELD_REFUSED_MEDIA", error_message=_REFUSAL)
        events = context.session.events
        shielding = Shielding(self.veil, events, passes_media=passes_media)
        await redacting(lambda: shielding.request(request, leads_in(events[-_EVENTS_BACK:])))
        drop_unbound_thinking(request)

        def allowed(name: str) -> Collection[str] | None:
            tool = request.tools_dict.get(name)
            is_unshielded = isinstance(tool, AgentTool) and not tool.include_plugins
            return () if is_unshielded else types_for(self._config, tool, name)

        self._calls[_call_of(context)] = Restoring(self.veil, allowed)
        return None

    def after_model(self, context: CallbackContext, response: LlmResponse) -> None:
        if (restoring := self._calls.get(_call_of(context))) and (counts := dict(restoring.response(response))):
            namespace, actor = user_namespace(context.session.app_name, context.user_id), f"agent:{context.agent_name}"
            report(self._audit, AuditEvent(action="restore", namespace=namespace, identifiers=counts, actor=actor))


def _call_of(context: CallbackContext) -> tuple[str | None, str]:
    return context.get_invocation_context().branch, context.agent_name


def _size(held: tuple[object, Veil]) -> int:
    return held[1].size
