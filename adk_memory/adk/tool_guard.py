"""No tool runs with a placeholder where it expects a value."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from google.adk.tools.agent_tool import AgentTool
from google.adk.tools.base_tool import BaseTool
from google.adk.tools.tool_context import ToolContext

from adk_memory._util.json_data import as_json
from adk_memory.adk.config import MemoryConfig
from adk_memory.adk.tools import is_memory_tool
from adk_memory.privacy.placeholders import PLACEHOLDER
from adk_memory.privacy.policy import BUILT_IN_ENTITIES
from adk_memory.privacy.restoring import spellings
from adk_memory.privacy.structured import labelled_leaves
from adk_memory.turns import content_text

# These pass words on to a model or to the user, and act on none.
_ADKS_OWN = ("transfer_to_agent", "set_model_response", "finish_task", "load_memory")
_PSEUDONYM = spellings()


def types_for(config: MemoryConfig, tool: BaseTool | None, name: str) -> Collection[str] | None:
    """The types that the shield restores for a tool. None is all."""
    is_ours = name in _ADKS_OWN or is_memory_tool(tool)
    return config.tool_types.get(name, None if is_ours else config.tool_types.get("*"))


def refusal(
    config: MemoryConfig, tool: BaseTool, args: Mapping[str, Any], context: ToolContext
) -> dict[str, str] | None:
    """What the model gets in place of the tool's result, if it must not run."""
    if tool.name in _ADKS_OWN or isinstance(tool, AgentTool) or is_memory_tool(tool):
        return None
    found = {each for text, _ in labelled_leaves(as_json(args)) for each in _placeholders(text)}
    if not (found := {(kind, tag) for kind, tag in found if not _is_meant(tag, kind, context)}):
        return None
    allowed = types_for(config, tool, tool.name)
    if barred := sorted({kind for kind, _ in found if allowed is not None and kind not in allowed}):
        advice = f"it may not be given a value of the type {' or '.join(barred)}. Call it without, or tell the user."
    else:
        tags = ", ".join(sorted(tag for _, tag in found))
        advice = f"{tags} stands for a value that was removed and cannot be restored. Ask the user for it."
    return {"status": "error", "error": f"The tool was not run: {advice}"}


def _placeholders(text: str) -> Iterator[tuple[str, str]]:
    """Each with its type."""
    for match in PLACEHOLDER.finditer(text):
        if match["suffix"] or match["type"] in BUILT_IN_ENTITIES:
            yield match["type"], match[0]
    for match in _PSEUDONYM.finditer(text):
        kind, suffix = match["type"].replace("\\", ""), match["suffix"]
        # Not phone_number, PHONE_NUMBER or id_123456. A suffix is base32, and mostly has a digit among its letters.
        is_mixed = not (suffix.isalpha() or suffix.isdigit() or set(suffix) & set("0189"))
        if (kind.isupper() and suffix.islower()) or (match["open"] and is_mixed):
            yield kind.upper(), f"[{kind.upper()}_{suffix.lower()}]"


def _is_meant(tag: str, kind: str, context: ToolContext) -> bool:
    """A plain tag is the user's own, as in a template, if they have just typed it or a tool has just returned it."""
    if tag != f"[{kind}]":
        return False
    events = (event for event in reversed(context.session.events) if event.invocation_id == context.invocation_id)
    results = (result.response or {} for event in events for result in event.get_function_responses())
    is_returned = any(tag in str(each) and not {"memories", "conversations", "error"} & each.keys() for each in results)
    return is_returned or tag in content_text(context.user_content)
