"""A remote agent that is sent the request and little else, redacted."""

import logging
import secrets
from collections.abc import AsyncGenerator, Callable, Iterable
from contextlib import aclosing
from pathlib import Path
from typing import Any

from a2a.types import AgentCard, Message
from google.adk.a2a.agent.config import A2aRemoteAgentConfig, ParametersConfig, RequestInterceptor
from google.adk.agents import InvocationContext
from google.adk.agents.remote_a2a_agent import RemoteA2aAgent
from google.adk.events import Event
from google.adk.sessions import Session
from google.adk.utils.content_utils import to_user_content
from google.genai import types
from pydantic import PrivateAttr

from adk_memory.a2a.context import key_names
from adk_memory.a2a.delegation import Delegation, emptied
from adk_memory.a2a.history import SharedHistory
from adk_memory.a2a.reply import ReplyReader
from adk_memory.config import deterministic_json
from adk_memory.entries import user_namespace
from adk_memory.errors import AdkMemoryError
from adk_memory.observability import AuditEvent, AuditHook, audit_hook, report
from adk_memory.privacy.keys import Key, KeySource, explicit_key
from adk_memory.privacy.policy import PrivacyPolicy
from adk_memory.privacy.presets import policy_for
from adk_memory.privacy.redaction import failing_closed, redacting
from adk_memory.turns import leads_in

logger = logging.getLogger(__name__)

FILTER_ERROR_CODE = "A2A_FILTER_ERROR"
_PROCESS_KEY = Key(secrets.token_hex(32))


class _Outgoing(Session):
    """What ADK builds the request from, in place of the real session. So its logs and errors hold nothing more."""

    _delegation: Delegation = PrivateAttr()
    _earlier: list[str] = PrivateAttr(default_factory=list)
    _failure: AdkMemoryError | None = PrivateAttr(default=None)
    _filtered: bool = PrivateAttr(default=False)


class FilteredRemoteA2aAgent(RemoteA2aAgent):
    """A `RemoteA2aAgent` that sends only the current request, its own earlier exchange and `share_state`.

    Identifiers cross as pseudonyms that are this agent's own, and turn back into real values in the reply.
    `share_history` adds what the user and other agents said, also redacted. Without a key, here or in the
    environment, pseudonyms last as long as the process. Other arguments are those of `RemoteA2aAgent`.
    """

    def __init__(
        self,
        name: str,
        agent_card: AgentCard | str,
        *,
        share_state: Iterable[str] = (),
        share_history: bool = False,
        key: KeySource | None = None,
        policy: PrivacyPolicy | str | Path | None = None,
        audit: AuditHook | None = None,
        config: A2aRemoteAgentConfig | None = None,
        a2a_request_meta_provider: Callable[[InvocationContext, Message], dict[str, Any]] | None = None,
        full_history_when_stateless: bool = True,
        **kwargs: Any,
    ) -> None:
        config = config or A2aRemoteAgentConfig()
        # Last, so that it sees what the caller's own interceptors add. ADK's, which follow, only set headers.
        interceptors = [*(config.request_interceptors or []), RequestInterceptor(before_request=self._filter)]
        super().__init__(
            name, agent_card, config=config.model_copy(update={"request_interceptors": interceptors}), **kwargs
        )
        self._share_state = key_names(share_state)
        self._share_history = share_history
        self._key = explicit_key(key) or _PROCESS_KEY
        self._policy = policy_for(policy)
        self._audit = audit_hook(audit)
        self._metadata_provider = a2a_request_meta_provider  # ADK would call it after the filter.
        self._repeat_exchange = full_history_when_stateless
        self._address = agent_card if isinstance(agent_card, str) else [i.url for i in agent_card.supported_interfaces]
        self._node_inputs: dict[tuple[str, str | None], types.Content] = {}

    async def _run_impl(self, *, ctx: Any, node_input: Any) -> AsyncGenerator[Any, None]:
        """Notes a workflow node's input, which ADK does not pass on to `_run_async_impl`."""
        run = (ctx.invocation_id, ctx.node_path or None)
        if node_input is not None and (content := to_user_content(node_input)) != ctx.user_content:
            self._node_inputs[run] = content
        try:
            async with aclosing(super()._run_impl(ctx=ctx, node_input=node_input)) as events:
                async for event in events:
                    yield event
        finally:
            self._node_inputs.pop(run, None)

    async def _run_async_impl(self, ctx: InvocationContext) -> AsyncGenerator[Event, None]:
        history = SharedHistory(ctx, agent=self.name, as_task=self.mode == "task", share_history=self._share_history)
        outgoing = await self._prepare(ctx, history)
        delegation = outgoing._delegation

        async def recall() -> None:
            try:
                await redacting(lambda: delegation.recall(*history.sent_earlier(self._share_state)))
            except AdkMemoryError as error:
                logger.warning("The reply of %s keeps some of its pseudonyms. %s", self.name, error)

        reader = ReplyReader(delegation.originals, recall)
        inner_ctx = ctx.model_copy(update={"session": outgoing})
        async with aclosing(super()._run_async_impl(inner_ctx)) as events:
            async for event in events:
                ctx.end_invocation |= inner_ctx.end_invocation
                if event.custom_metadata and not outgoing._filtered:
                    event.custom_metadata.pop("a2a:request", None)  # A hook raised before the filter had run.
                if not event.partial:
                    outgoing.events.append(event)
                for restored in await reader.read(event):
                    self._report_restored(ctx, reader)
                    yield restored
        for restored in await reader.finish():
            self._report_restored(ctx, reader)
            yield restored

    def _report_restored(self, ctx: InvocationContext, reader: ReplyReader) -> None:
        if counts := dict(reader.restored):
            reader.restored.clear()
            namespace = user_namespace(ctx.app_name, ctx.user_id)
            report(self._audit, AuditEvent(action="restore", namespace=namespace, identifiers=counts))

    async def _prepare(self, ctx: InvocationContext, history: SharedHistory) -> _Outgoing:
        session = ctx.session
        outgoing = _Outgoing(id=session.id, app_name=session.app_name, user_id=session.user_id)
        outgoing.state = session.state  # Credentials are looked up in it. ADK never sends it.
        scope = deterministic_json(["a2a", session.app_name, session.user_id, self.name, self._address])
        leads = leads_in(ctx.session.events)
        outgoing._delegation = delegation = Delegation(self._key, self._policy, scope, self._share_state, leads)
        outgoing._earlier = history.stateless_exchange() if self._repeat_exchange else []
        events = history.outgoing(self._node_inputs.get((ctx.invocation_id, ctx.node_path or None)))
        try:
            outgoing.events = await redacting(lambda: delegation.redact_events(events))
        except AdkMemoryError as error:
            # The filter reports it, since ADK then also hands a task back to its coordinator.
            outgoing.events, outgoing._failure = emptied(events), error
        return outgoing

    async def _filter(
        self, ctx: InvocationContext, message: Message, parameters: ParametersConfig
    ) -> tuple[Message | Event, ParametersConfig]:
        outgoing = ctx.session
        if not isinstance(outgoing, _Outgoing):
            return self._refusal(ctx, "The request was not prepared by the filter."), parameters
        if outgoing._failure is not None:
            return self._refusal(ctx, str(outgoing._failure)), parameters
        delegation, state = outgoing._delegation, dict(outgoing.state)
        try:
            provider = self._metadata_provider
            with failing_closed():
                metadata = provider(ctx, message) if provider else parameters.request_metadata
            filtered, parameters.request_metadata = await redacting(
                lambda: delegation.redact_message(message, metadata, state=state, earlier=outgoing._earlier)
            )
        except AdkMemoryError as error:
            return self._refusal(ctx, str(error)), parameters
        outgoing._filtered = True
        namespace = user_namespace(outgoing.app_name, outgoing.user_id)
        removed = dict(delegation.removed)
        report(
            self._audit,
            AuditEvent(action="delegate", namespace=namespace, identifiers=removed, recipient=(ctx.agent or self).name),
        )
        return filtered, parameters

    def _refusal(self, ctx: InvocationContext, cause: str) -> Event:
        message = f"Nothing was sent to the remote agent {(ctx.agent or self).name}. {cause}"
        logger.error("%s", message)
        return Event(
            author=(ctx.agent or self).name,
            invocation_id=ctx.invocation_id,
            branch=ctx.branch,
            error_code=FILTER_ERROR_CODE,
            error_message=message,
        )
