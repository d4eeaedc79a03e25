"""ADK's own compaction calls a model past every plugin."""

import secrets
from datetime import date

from google.adk.agents import LlmAgent
from google.adk.agents.invocation_context import InvocationContext
from google.adk.apps.base_events_summarizer import BaseEventsSummarizer
from google.adk.apps.llm_event_summarizer import LlmEventSummarizer
from google.adk.events import Event

from adk_memory.adk.shield.requests import Shielding
from adk_memory.privacy.keys import Key
from adk_memory.privacy.policy import PrivacyPolicy
from adk_memory.privacy.redaction import Redactor, redacting
from adk_memory.privacy.veil import Veil
from adk_memory.turns import leads_in


def shield_summaries(invocation: InvocationContext, policy: PrivacyPolicy) -> None:
    config, root = invocation.events_compaction_config, getattr(invocation.agent, "root_agent", None)
    if config is None or isinstance(config.summarizer, _Shielded):
        return
    agent = next((each for each in (root, invocation.agent) if isinstance(each, LlmAgent)), None)
    if inner := config.summarizer or (agent and LlmEventSummarizer(llm=agent.canonical_model)):
        config.summarizer = _Shielded(inner, policy)


class _Shielded(BaseEventsSummarizer):
    def __init__(self, inner: BaseEventsSummarizer, policy: PrivacyPolicy) -> None:
        self._inner, self._policy = inner, policy

    async def maybe_summarize_events(self, *, events: list[Event]) -> Event | None:
        # It is not told whose events these are. The summary is restored at once, so any key will do.
        veil = Veil(Redactor(key=Key(secrets.token_hex(32)), policy=self._policy), "", date.today())
        shielding, leads = Shielding(veil, events), leads_in(events)
        shown = await redacting(lambda: [shielding.event(each, leads) for each in events])
        summary = await self._inner.maybe_summarize_events(events=shown)
        compaction = summary and summary.actions.compaction
        for part in (compaction and compaction.compacted_content.parts) or []:
            part.text = part.text and veil.restorer.restore(part.text)
        return summary
