"""What a session database may hold of each field of an ADK event. A test names any field that a new ADK adds."""

from collections.abc import Mapping
from typing import Any

from adk_memory.adk.history import SENT
from adk_memory.privacy.structured import DROP, KEEP, REDACT, Fields, Shape, by_id, keep

FILE_NOTE = "(A file was here. It was not stored.)"

_CALL: Fields = {**keep("id", "name", "will_continue"), "args": REDACT, "partial_args": DROP}

# ADK's own tools carry ids and names in their arguments, and a paused run is resumed by them.
_ADK_TOOL_ARGUMENTS: Mapping[str, Fields] = {
    "transfer_to_agent": {"agent_name": KEEP, ...: REDACT},
    "adk_request_confirmation": {"originalFunctionCall": _CALL, ...: REDACT},
    "adk_request_credential": {**keep("functionCallId", "function_call_id"), ...: REDACT},
    "adk_request_input": {**keep("interruptId", "interrupt_id"), ...: REDACT},
}


def function_call(call: Mapping[str, Any]) -> Fields:
    return {**_CALL, "args": _ADK_TOOL_ARGUMENTS.get(call.get("name", ""), REDACT)}


_FILES: Fields = {
    "inline_data": {**keep("data", "mime_type"), "display_name": REDACT},
    "file_data": {**keep("file_uri", "mime_type"), "display_name": REDACT},
}
_TRANSCRIPTION: Fields = {
    **keep("finished", "language_code", "start_offset", "end_offset"),
    "text": REDACT,
    "speaker_label": REDACT,
    "words": DROP,  # Word by word, an identifier has no context to be found by.
}
_PART: Fields = {
    **keep("thought", "thought_signature", "media_resolution", "media_processing", "video_metadata"),
    **_FILES,
    "text": REDACT,
    "function_call": function_call,
    "function_response": {
        **keep("id", "name", "will_continue", "scheduling"),
        "response": REDACT,
        "parts": {**_FILES, "media_processing": KEEP},
    },
    "tool_call": {**keep("id", "tool_type"), "args": REDACT},
    "tool_response": {**keep("id", "tool_type"), "response": REDACT},
    "executable_code": {**keep("id", "language"), "code": REDACT},
    "code_execution_result": {**keep("id", "outcome"), "output": REDACT},
    "part_metadata": REDACT,
    "audio_transcription": _TRANSCRIPTION,
    "speech_metadata": DROP,
}
_CONTENT: Fields = {"role": KEEP, "parts": _PART}

_ACTIONS: Fields = {
    **keep("skip_summarization", "transfer_to_agent", "escalate", "end_of_agent", "rewind_before_invocation_id"),
    "state_delta": DROP,  # Redacted key by key, since state outlives its event.
    "artifact_delta": REDACT,
    "transfer_reason": REDACT,
    "route": REDACT,
    "set_model_response": REDACT,
    "requested_auth_configs": by_id(DROP),
    "requested_tool_confirmations": by_id({"confirmed": KEEP, "hint": REDACT, "payload": REDACT}),
    "compaction": {**keep("start_timestamp", "end_timestamp"), "compacted_content": _CONTENT},
    "render_ui_widgets": {**keep("id", "provider"), "payload": REDACT},
    "agent_state": {
        **keep("current_sub_agent", "times_looped"),
        "nodes": by_id({**keep("status", "interrupts", "run_id"), "resume_inputs": by_id(REDACT), ...: REDACT}),
        ...: REDACT,
    },
}

_METADATA: Fields = {
    **keep("a2a:task_id", "a2a:context_id", "adk:tool_display_names"),
    **keep("__adk_internal_fc_hmac", "__adk_internal_restored_event"),
    SENT: DROP,  # A digest of the raw text, against which a removed value could be guessed.
    # These two repeat whole exchanges, files included. What ADK needs to continue a remote task is kept.
    "a2a:request": keep("messageId"),
    "a2a:response": {**keep("id", "messageId", "contextId"), "status": keep("state")},
    ...: REDACT,
}

EVENT: Shape = {
    **keep("id", "invocation_id", "author", "branch", "isolation_scope", "timestamp", "long_running_tool_ids"),
    **keep("partial", "turn_complete", "turn_complete_reason", "interaction_status", "interrupted", "finish_reason"),
    **keep("model_version", "usage_metadata", "cache_creation_token_count", "avg_logprobs", "error_code"),
    **keep("interaction_id", "environment_id", "live_session_id", "live_session_resumption_update"),
    **keep("go_away", "voice_activity"),
    "node_info": keep("path", "output_for", "message_as_output"),
    "content": _CONTENT,
    "actions": _ACTIONS,
    "custom_metadata": _METADATA,
    "output": REDACT,
    "error_message": REDACT,
    "input_transcription": _TRANSCRIPTION,
    "output_transcription": _TRANSCRIPTION,
    # Each quotes or fingerprints the raw text, by offsets and tokens that redaction would make wrong.
    "grounding_metadata": DROP,
    "citation_metadata": DROP,
    "logprobs_result": DROP,
    "cache_metadata": DROP,
}


def remove_files(event: dict[str, Any]) -> None:
    """Puts a note in the place of each file of a dumped event, so that no turn is left empty."""
    summary = event.get("actions", {}).get("compaction", {}).get("compacted_content", {})
    for content in (event.get("content", {}), summary):
        for index, part in enumerate(content.get("parts", [])):
            part.get("function_response", {}).pop("parts", None)
            if part.keys() & _FILES.keys():
                signature = {key: value for key, value in part.items() if key == "thought_signature"}
                content["parts"][index] = {"text": FILE_NOTE, **signature}
