"""No tool runs with one of our placeholders where it expects a value. Brackets that we did not write pass."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from google.adk.agents.callback_context import CallbackContext
from google.adk.agents.readonly_context import ReadonlyContext
from google.adk.models.llm_request import LlmRequest
from google.adk.tools.agent_tool import AgentTool
from google.adk.tools.base_tool import BaseTool
from google.adk.tools.tool_context import ToolContext

from adk_memory._util.caching import Recent
from adk_memory._util.json_data import as_json
from adk_memory.adk.config import MemoryConfig
from adk_memory.adk.internals import outermost
from adk_memory.adk.sessions.service import lost_placeholders
from adk_memory.adk.source import MemorySource
from adk_memory.adk.tools import is_memory_tool
from adk_memory.privacy.placeholders import PLACEHOLDER
from adk_memory.privacy.restoring import spellings
from adk_memory.privacy.structured import labelled_leaves
from adk_memory.privacy.veil import Veil
from adk_memory.turns import content_text, event_text

# These pass words on to a model or to the user, and act on none.
_ADKS_OWN = ("transfer_to_agent", "set_model_response", "finish_task", "load_memory")
_NOT_A_TEMPLATE = {"memories", "conversations", "error"}  # The keys of our own tools' results and refusals.
_PRELOADED = "<PAST_CONVERSATIONS>"
_PSEUDONYM = spellings()
_DRAWN = re.compile(r"(?=.*[a-z])(?=.*\d)[a-z2-7]+")  # Like most suffixes, and unlike a word or a number.
_HELD_PLACEHOLDERS = 500_000


def types_for(config: MemoryConfig, tool: BaseTool | None, name: str) -> Collection[str] | None:
    """The types that the shield restores for a tool. None is all."""
    is_ours = name in _ADKS_OWN or is_memory_tool(tool)
    return config.tool_types.get(name, None if is_ours else config.tool_types.get("*"))


class ToolGuard:
    """Knows which placeholders memory has shown the model in each conversation."""

    def __init__(self, config: MemoryConfig, source: MemorySource) -> None:
        self._config, self._source = config, source
        self._shown: Recent[tuple[str, ...], frozenset[str]] = Recent(_HELD_PLACEHOLDERS, _size)

    @contextmanager
    def watching(self, context: CallbackContext, request: LlmRequest) -> Iterator[None]:
        """Around the step that adds memories to a request."""
        before = _tags_in(text for text in _texts(request) if _PRELOADED not in text)
        yield
        self._note(context, _tags_in(_texts(request)) - before)

    def note_result(self, context: ToolContext, tool: BaseTool, result: object) -> None:
        if tool.name == "load_memory" or is_memory_tool(tool):
            self._note(context, _tags_in([str(result)]))

    def refusal(
        self, tool: BaseTool, args: Mapping[str, Any], context: ToolContext, veil: Veil | None
    ) -> dict[str, str] | None:
        """What the model gets in place of the tool's result, if it must not run."""
        if tool.name in _ADKS_OWN or isinstance(tool, AgentTool) or is_memory_tool(tool):
            return None
        texts = [text for text, _ in labelled_leaves(as_json(args, lenient=True))]
        candidates = {each for text in texts for each in _placeholders(text)}
        if not (found := {(kind, tag) for kind, tag in candidates if self._is_ours(kind, tag, context, veil)}):
            return None
        allowed = types_for(self._config, tool, tool.name)
        if barred := sorted({kind for kind, _ in found if allowed is not None and kind not in allowed}):
            advice = f"it may not be given the type {' or '.join(barred)}. Call it without, or tell the user."
        else:
            tags = ", ".join(sorted(tag for _, tag in found))
            advice = f"{tags} stands for a value that was removed and cannot be restored. Ask the user for it."
        return {"status": "error", "error": f"The tool was not run: {advice}"}

    def _note(self, context: CallbackContext, tags: Collection[str]) -> None:
        # A plain tag in a memory that writes none is the user's own, as in a template.
        writes_plain = bool(tags) and self._source.mode_of(context.get_invocation_context()) == "redact"
        if ours := {tag for tag in tags if writes_plain or not tag.isupper()}:
            self._shown.put(key := _conversation(context), (self._shown.get(key) or frozenset()) | ours)

    def _is_ours(self, kind: str, tag: str, context: ToolContext, veil: Veil | None) -> bool:
        is_shown = tag in (self._shown.get(_conversation(context)) or ())
        is_lost = tag in lost_placeholders(outermost(context).session)
        if tag == f"[{kind}]":
            return (is_shown or is_lost) and not _is_meant(tag, context, in_this_turn=is_lost)
        is_veiled = veil is not None and veil.restorer.restore(tag) != tag
        is_drawn = _PSEUDONYM.fullmatch(tag) and _DRAWN.fullmatch(tag[:-1].rpartition("_")[2])
        return bool(is_shown or is_lost or is_veiled or is_drawn)


def _placeholders(text: str) -> Iterator[tuple[str, str]]:
    """What may be one, with its type, and as we would have spelled it."""
    for match in PLACEHOLDER.finditer(text):
        is_an_index = not match["suffix"] and re.match(r"[\w)]", text[match.start() - 1 : match.start()])
        if not is_an_index:
            yield match["type"], match[0]
    for match in _PSEUDONYM.finditer(text):
        if match["open"] or match["type"].isupper():  # Not a variable, such as id_abc234.
            kind = match["type"].replace("\\", "").upper()
            yield kind, f"[{kind}_{match['suffix'].lower()}]"


def _is_meant(tag: str, context: ToolContext, *, in_this_turn: bool) -> bool:
    """A plain tag is the user's own, as in a template, if they have typed it or a tool has returned it."""
    outer = outermost(context)
    events = [each for each in outer.session.events if each.invocation_id == outer.invocation_id or not in_this_turn]
    if outer is not context:
        events += [each for each in context.session.events if each.author != "user"]  # That "user" is a model.
    results = (r.response or {} for event in events for r in event.get_function_responses() if r.name not in _ADKS_OWN)
    is_returned = any(tag in str(each) and not _NOT_A_TEMPLATE & each.keys() for each in results)
    return is_returned or any(tag in event_text(event) for event in events if event.author == "user")


def _texts(request: LlmRequest) -> list[str]:
    return [str(request.config.system_instruction), *map(content_text, request.contents)]


def _tags_in(texts: Iterable[str]) -> Counter[str]:
    return Counter(match[0] for text in texts for match in PLACEHOLDER.finditer(text))


def _conversation(context: ReadonlyContext) -> tuple[str, ...]:
    session = outermost(context).session
    return session.app_name, session.user_id, session.id


def _size(tags: Collection[str]) -> int:
    return 20 + len(tags)
