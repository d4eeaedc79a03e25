"""Whether a turn may be remembered, and whether memory may be shown in it."""

import inspect
from collections.abc import Awaitable, Callable

from google.adk.agents.invocation_context import InvocationContext
from google.adk.agents.readonly_context import ReadonlyContext

from adk_memory.adk.internals import outermost
from adk_memory.caching import Recent
from adk_memory.failures import report_failure

Choice = bool | Callable[[ReadonlyContext], bool | Awaitable[bool]]

_INVOCATIONS = 100_000


async def allows(name: str, choice: Choice, context: ReadonlyContext) -> bool:
    """A function that fails has not said yes. Inside an `AgentTool` it is asked about the user's own turn."""
    if not callable(choice):
        return choice
    try:
        answer = choice(outermost(context))
        return bool(await answer if inspect.isawaitable(answer) else answer)
    except Exception as error:
        report_failure(f"The function in {name}=, which therefore counts as False,", error)
        return False


class Consent:
    """Decides on each exchange as it ends, when a tool may have noted the user's wish in the state."""

    def __init__(self, save: Choice = True) -> None:
        self._save = save if callable(save) else True  # save=False leaves saving to the tools and callbacks.
        self._approved: Recent[str, bool] = Recent(_INVOCATIONS)
        self._struck: Recent[str, bool] = Recent(_INVOCATIONS)

    async def allows_a_note(self, context: ReadonlyContext) -> bool:
        return await allows("save", self._save, context)

    def strike(self, context: ReadonlyContext) -> None:
        """Keeps the present exchange off the record: a request to forget something names it."""
        self._struck.put(outermost(context).invocation_id, True)

    async def approve(self, invocation: InvocationContext) -> bool:
        if self._struck.pop(invocation.invocation_id) or not await self.allows_a_note(ReadonlyContext(invocation)):
            return False
        return self._approved.put(invocation.invocation_id, True)

    def has_approved(self, invocation_id: str) -> bool:
        """A turn whose process died before it could ask is never saved by another."""
        return self._save is True or bool(self._approved.get(invocation_id))
