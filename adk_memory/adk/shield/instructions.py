"""The developer's own words in an instruction, which the shield lets through."""

import re
from collections.abc import Iterator

from google.adk.agents import BaseAgent, LlmAgent
from google.adk.agents.callback_context import CallbackContext
from google.genai import types

ADVICE = (
    "Tags such as [PERSON_k3f9a2] stand for real names, numbers and dates. Use a tag wherever you would use its value, "
    "in replies and in tool calls, copied exactly: the user and the tools get the real value, and a tool gets a date "
    "in the form that it asks for. The same tag is always the same value. A remark in round brackets after a tag is "
    'for you alone. In it, "day -90" is only roughly counted from today, but gives the exact order of such dates and '
    "the days between them. Where a remark offers several tags for one date, use the one that is meant, or ask. A tag "
    "marked (withheld), or with no suffix, cannot be turned back, so ask the user for that value if you need it."
)
_SLOT = re.compile(r"\{+\s*(artifact\.[^{}]*?|(?:\w+:)?\w+)\??\s*\}+")
# How ADK tells of an agent. A bare name could be the user's too.
_NAMED = ('name is "{}"', "Agent name: {}\n", "`{}`", "parent agent {}.", "[{}] ")


class OwnWords:
    """Those that were given as strings. What a function returns, or a callback adds, may be about the user."""

    def __init__(self, context: CallbackContext) -> None:
        invocation = context.get_invocation_context()
        agent = invocation.agent
        agents = list(_family(agent.root_agent)) if isinstance(agent, BaseAgent) else []
        holders = [*agents[:1], *invocation.plugin_manager.plugins]
        given = [getattr(agent, "instruction", None), *(getattr(each, "global_instruction", None) for each in holders)]
        templates = [_SLOT.split(each) for each in given if isinstance(each, str)]
        static = _parts(agent.static_instruction) if isinstance(agent, LlmAgent) else []
        self.texts = {
            *(words for each in templates for words in each[::2]),
            *(part.text or "" for part in static),
            *(each.description for each in agents),
            *(form.format(each.name) for each in agents for form in _NAMED),
        } - {""}
        self.files = [part.inline_data or part.file_data for part in static]
        self.speakers = tuple(f"[{each.name}] " for each in agents)
        """How another agent's turn begins."""
        self.state = {key: context.state[key] for each in templates for key in each[1::2] if key in context.state}
        """What is filled in. Its keys may be all that marks a value as an identifier."""


def _family(agent: BaseAgent) -> Iterator[BaseAgent]:
    yield agent
    for each in agent.sub_agents:
        yield from _family(each)


def _parts(given: object) -> list[types.Part]:
    content = given if isinstance(given, types.Content) or not given else types.UserContent(given)  # type: ignore[arg-type]
    return (content.parts or []) if isinstance(content, types.Content) else []
