"""What of a conversation is worth remembering."""

from collections.abc import Sequence

from google.adk.events import Event
from google.adk.events._rewind_events import get_active_events  # Private; a test watches it.
from google.genai import types


def active_events(events: Sequence[Event]) -> list[Event]:
    """The events that no rewind has undone."""
    return get_active_events(list(events))


def content_text(content: types.Content | None) -> str:
    """What was said: no thoughts, binary parts or tool traffic."""
    parts = content.parts if content and content.parts else []
    text = "\n".join(part.text for part in parts if part.text and not part.thought)
    return text if text.strip() else ""


def is_by_agent(event: Event) -> bool:
    """Whether the author is an agent's name. Any other author may be a person's, and is redacted."""
    from_model = event.output_transcription is not None or (event.content is not None and event.content.role == "model")
    return from_model and event.author.isidentifier()


def event_text(event: Event) -> str:
    """What was said in a finished event. In a live run that is the transcript of the audio."""
    if event.partial:
        return ""
    spoken = event.input_transcription or event.output_transcription
    return content_text(event.content) or ((spoken and spoken.text) or "").strip()
