"""Which events of a session a remote agent may be told of. Nothing here is redacted yet."""

from collections.abc import Sequence
from typing import Any

from google.adk.agents import InvocationContext
from google.adk.events import Event
from google.genai import types

from adk_memory.turns import active_events

FILE_NOTE = "(A file was here. It was not shared.)"


class SharedHistory:
    """One remote agent's part in a session: without rewound turns, other branches and other tasks."""

    def __init__(self, ctx: InvocationContext, *, agent: str, as_task: bool, share_history: bool) -> None:
        self._ctx = ctx
        self._agent = agent
        self._task = ctx.isolation_scope if as_task else None
        self._share_history = share_history
        self._events = [event for event in active_events(ctx.session.events) if self._in_scope(event)]
        own = filter(self._is_own, self._events)
        self._own_calls = {call.id or call.name for event in own for call in event.get_function_calls()}
        replies = [index for index, event in enumerate(self._events) if self._is_reply(event)]
        self._first_unsent = replies[-1] + 1 if replies else 0

    def outgoing(self, node_input: types.Content | None) -> list[Event]:
        """The session as ADK's request builder should see it: what is to be sent, amid the agent's own bare events."""
        events, has_request = [], False
        for index, event in enumerate(self._events):
            if self._is_own(event):
                events.append(_bare(event))
            elif index >= self._first_unsent or self._is_trigger(event):
                is_current = event.author == "user" and event.invocation_id == self._ctx.invocation_id
                # In a workflow the request is what the previous node handed over, until the agent asks for more.
                is_request = is_current and (node_input is None or self._resumes(event))
                if parts := self._parts(event, is_request=is_request):
                    events.append(_with_parts(event, parts))
                    has_request |= is_request
        # A stage that a loop runs again has no new turn of the user's either.
        request = node_input or self._ctx.user_content
        if not (has_request or self._task) and (parts := _said(request)):
            events.append(_with_parts(Event(author="user", invocation_id=self._ctx.invocation_id), parts))
        return events

    def stateless_exchange(self) -> list[str]:
        """The text that has crossed so far, exactly as it crossed, if the remote agent keeps no conversation itself."""
        if not self._first_unsent:
            return []
        metadata = self._events[self._first_unsent - 1].custom_metadata or {}
        if metadata.get("a2a:context_id"):
            return []
        # The last request holds all the exchanges before it.
        answers = [f"You answered: {text}" for text in _wire_texts(metadata["a2a:response"])]
        return [*_wire_texts(metadata.get("a2a:request")), *answers]

    def sent_earlier(self, state_keys: Sequence[str]) -> tuple[list[Event], list[dict[str, Any]]]:
        """The events and the versions of state that earlier requests may have been made from."""
        events = self._events[: self._first_unsent]
        invocations = {event.invocation_id for event in events if self._is_own(event)}
        said = [
            _with_parts(event, self._parts(event, is_request=event.invocation_id in invocations))
            for event in events
            if not self._is_own(event)
        ]
        deltas = (event.actions.state_delta for event in self._ctx.session.events)
        return said, [delta for delta in deltas if any(key in delta for key in state_keys)]

    def _parts(self, event: Event, *, is_request: bool) -> list[types.Part]:
        if self._is_trigger(event):
            return [types.Part(function_call=call) for call in event.get_function_calls() if call.id == self._task]
        if event.author != "user":
            return _said(event.content) if self._share_history else []
        answers = [
            types.Part(function_response=types.FunctionResponse(id=each.id, name=each.name, response=each.response))
            for each in event.get_function_responses()
            if (each.id or each.name) in self._own_calls
        ]
        if is_request:
            return answers + _said(event.content)
        return _said(event.content) if self._task or self._share_history else []

    def _resumes(self, event: Event) -> bool:
        return self._first_unsent > 0 and bool(event.get_function_responses())

    def _in_scope(self, event: Event) -> bool:
        if self._task:
            return event.isolation_scope == self._task or self._is_trigger(event)
        if self._is_own(event) or (event.author == "user" and event.get_function_responses()):
            return True
        branch = self._ctx.branch
        on_branch = not branch or not event.branch or f"{branch}.".startswith(f"{event.branch}.")
        return on_branch and event.isolation_scope in (None, self._ctx.isolation_scope)

    def _is_trigger(self, event: Event) -> bool:
        """Whether this is the call with which a coordinator started the task."""
        return bool(self._task) and any(call.id == self._task for call in event.get_function_calls())

    def _is_own(self, event: Event) -> bool:
        return event.author == self._agent

    def _is_reply(self, event: Event) -> bool:
        return self._is_own(event) and bool((event.custom_metadata or {}).get("a2a:response"))


def _said(content: types.Content | None) -> list[types.Part]:
    parts = [part for part in (content and content.parts) or [] if not part.thought]
    return [
        types.Part(text=part.text or FILE_NOTE) for part in parts if part.text or part.inline_data or part.file_data
    ]


def _bare(event: Event) -> Event:
    """An event of the agent's own, with only what ADK needs to continue a task. Its text has real values put back."""
    calls = [types.FunctionCall(id=call.id, name=call.name) for call in event.get_function_calls()]
    bare = _with_parts(event, [types.Part(function_call=call) for call in calls])
    bare.custom_metadata, bare.long_running_tool_ids = event.custom_metadata, event.long_running_tool_ids
    bare.error_message = event.error_message and "failed"
    return bare


def _with_parts(event: Event, parts: list[types.Part]) -> Event:
    role = event.content.role if event.content else "user"
    kept = {name: getattr(event, name) for name in ("id", "invocation_id", "author", "branch", "isolation_scope")}
    return Event(**kept, content=types.Content(role=role, parts=parts))


def _wire_texts(message: Any) -> list[str]:
    parts = message.get("parts", []) if isinstance(message, dict) else []
    return [part["text"] for part in parts if part.get("text")]
