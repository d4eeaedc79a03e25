"""What of ADK's events is worth remembering. They are read by their attributes, so a file's events need no ADK."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from adk_memory.entries import Role

Event = TypeVar("Event", bound=Any)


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


def to_turns(events: Sequence[Event]) -> list[Turn]:
    return [_to_turn(event) for event in events if not event.partial]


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
    steps = [(event.invocation_id, event.actions.rewind_before_invocation_id) for event in events]
    return [events[place] for place in _surviving(steps)]


def active_turns(turns: Sequence[Turn]) -> list[Turn]:
    return [turns[place] for place in _surviving([(turn.invocation, turn.rewinds_to) for turn in turns])]


def _surviving(steps: Sequence[tuple[str, str | None]]) -> list[int]:
    """Read from the end, as ADK does: a rewind may itself be undone by a later one."""
    starts = {invocation: place for place, (invocation, _) in reversed(list(enumerate(steps)))}
    places, undone_from = [], len(steps)
    for place, (_, target) in reversed(list(enumerate(steps))):
        if place < undone_from and target:
            undone_from = min(place, starts.get(target, place))
        elif place < undone_from:
            places.append(place)
    return places[::-1]
