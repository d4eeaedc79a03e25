"""What of ADK's events is worth remembering. They are read by their attributes, so a file's events need no ADK."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from adk_memory._util.json_data import as_json
from adk_memory.entries import Role

Event = TypeVar("Event", bound=Any)

BLOCKED = "adk_memory_blocked"
"""In an event's custom metadata: its exchange was kept from the model, or is off the record."""


@dataclass(frozen=True, slots=True)
class Turn:
    id: str
    """Unique within its conversation."""
    invocation: str
    at: float
    text: str = field(default="", repr=False)
    author: str = "user"
    role: Role = "user"
    by_agent: bool = False
    """The author is an agent's name. Any other may be a person's, and is redacted."""
    by_person: bool = False
    """The author is a role or a person's name, whether or not the detector would take it for one."""
    rewinds_to: str | None = None
    """This turn undoes that invocation, and all since."""
    is_blocked: bool = False
    """A guard kept it from the model, or it is off the record, so its text is left out."""
    unsaid: str = field(default="", repr=False, compare=False)
    """The text of a blocked turn, by which a later reply that repeats it is known."""
    is_from_tools: bool = False
    lead: str = field(default="", repr=False, compare=False)
    """The turn before, which may be all that marks a bare answer as an identifier."""
    results: Mapping[str, Any] | None = field(default=None, repr=False, compare=False)
    """What the remembered tools returned, which `text` spells out. It is redacted as data, where keys tell much."""


def to_turns(events: Sequence[Event], remember_tools: Collection[str] = ()) -> list[Turn]:
    blocked = blocked_ids(events)
    turns = (_with_results(_to_turn(event), event, remember_tools) for event in events if not event.partial)
    return [replace(turn, text="", is_blocked=True, unsaid=turn.text) if turn.id in blocked else turn for turn in turns]


def blocked_ids(events: Sequence[Event]) -> set[str]:
    """The events of each exchange that a guard ended before the model heard of it."""
    blocked: set[str] = set()
    exchanges: dict[str, list[str]] = {}
    for event in events:
        if event.author == "user" and event_text(event):
            exchanges.pop(event.invocation_id, None)
        exchanges.setdefault(event.invocation_id, []).append(event.id)
        if (event.custom_metadata or {}).get(BLOCKED) or _is_a_plugins_answer(event):
            blocked.update(exchanges[event.invocation_id])
    return blocked


def _is_a_plugins_answer(event: Any) -> bool:
    """The Runner signs what a `before_run_callback` returns as "model", with none of a real reply's details."""
    is_runners = event.author == "model" and event.invocation_id.startswith("e-")
    return is_runners and not (event.usage_metadata or event.node_info.path or event.output_transcription)


def _to_turn(event: Any) -> Turn:
    stated = "model" if event.output_transcription else "user" if event.input_transcription else None
    stated = stated or (event.content and event.content.role)
    # ADK names its agents like variables.
    may_be_agent = event.author.isidentifier() and event.author != "user"
    from_model = stated in ("model", "assistant") if stated else may_be_agent
    return Turn(
        id=event.id,
        invocation=event.invocation_id,
        at=event.timestamp,
        text=event_text(event),
        author=event.author,
        role="model" if from_model else "user",
        by_agent=may_be_agent and stated == "model",
        by_person=not from_model and not (may_be_agent and event.author.islower()),
        rewinds_to=event.actions.rewind_before_invocation_id,
    )


def _with_results(turn: Turn, event: Any, tools: Collection[str]) -> Turn:
    parts = (event.content and event.content.parts) or []
    responses = [response for part in parts if (response := getattr(part, "function_response", None))]
    if turn.text or not responses:
        return turn
    results: dict[str, Any] = {}
    for each in (response for response in responses if response.name in tools and response.response):
        name = f"{each.name} {len(results) + 1}" if each.name in results else each.name
        results[name] = as_json(each.response, lenient=True)
    if not results:
        return replace(turn, is_from_tools=True)
    return replace(
        turn,
        text=results_text(results),
        is_from_tools=True,
        results=results,
        role="model",
        by_agent=True,
        by_person=False,
    )


def with_leads(turns: Sequence[Turn]) -> list[Turn]:
    led, lead = [], ""
    for turn in turns:
        led.append(replace(turn, lead=lead) if turn.text and lead else turn)
        lead = turn.text if turn.text and not turn.is_from_tools else lead
    return led


def leads_in(events: Sequence[Event]) -> dict[str, str]:
    """For each text that was said, the turn before its last saying."""
    return {turn.text: turn.lead for turn in with_leads(to_turns(events)) if turn.lead}


def results_text(results: Mapping[str, Any]) -> str:
    """In words, as a search has to find it."""

    def spelled(value: object) -> str:
        if isinstance(value, Mapping):
            return ", ".join(f"{str(key).replace('_', ' ')}: {spelled(each)}" for key, each in value.items())
        return f"({'; '.join(map(spelled, value))})" if isinstance(value, list) else str(value)

    return "\n".join(f"Result of {spelled({name: result})}" for name, result in results.items())


def content_text(content: Any) -> str:
    """What was said: no thoughts, binary parts or tool traffic."""
    text = "\n".join(part.text for part in (content and content.parts) or [] if part.text and not part.thought)
    return text if text.strip() else ""


def event_text(event: Any) -> str:
    """What was said in a finished event. In a live run that is the transcript of the audio."""
    spoken = event.input_transcription or event.output_transcription
    return "" if event.partial else content_text(event.content) or ((spoken and spoken.text) or "").strip()


def active_events(events: Sequence[Event]) -> list[Event]:
    """The events that no rewind has undone."""
    if not any(event.actions.rewind_before_invocation_id for event in events):
        return list(events)
    steps = [(event.invocation_id, event.actions.rewind_before_invocation_id) for event in events]
    return [events[place] for place in _surviving(steps) if not steps[place][1]]


def active_turns(turns: Sequence[Turn]) -> list[Turn]:
    return [turn for turn in _surviving_turns(turns) if not turn.rewinds_to]


def undone_rewinds(turns: Sequence[Turn]) -> list[Turn]:
    """The rewinds that a later one went back past, which may bring their turns back."""
    if not any(turn.rewinds_to for turn in turns):
        return []
    standing = {turn.id for turn in _surviving_turns(turns)}
    return [turn for turn in turns if turn.rewinds_to and turn.id not in standing]


def _surviving_turns(turns: Sequence[Turn]) -> list[Turn]:
    return [turns[place] for place in _surviving([(turn.invocation, turn.rewinds_to) for turn in turns])]


def _surviving(steps: Sequence[tuple[str, str | None]]) -> list[int]:
    """Read from the end, as ADK does: a rewind may itself be undone by a later one."""
    starts = {invocation: place for place, (invocation, _) in reversed(list(enumerate(steps)))}
    places, undone_from = [], len(steps)
    for place, (_, target) in reversed(list(enumerate(steps))):
        if place < undone_from:
            places.append(place)
            undone_from = min(place, starts.get(target, place)) if target else place
    return places[::-1]
