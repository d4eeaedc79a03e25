"""Which state may cross to a remote agent, for any transport."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from adk_memory._util.json_data import as_json
from adk_memory.errors import InvalidInputError
from adk_memory.privacy.policy import PrivacyPolicy
from adk_memory.privacy.redaction import Redactor, failing_closed
from adk_memory.privacy.structured import is_secret_key, redact_state_entries
from adk_memory.state import Scope, scope_of


@dataclass(frozen=True)
class A2AContext:
    task: str
    state: dict[str, Any]
    withheld: tuple[str, ...]
    """The keys that stayed behind, such as `notes` or `order.api_key`. This is for your own eyes: do not send it."""


def prepare_a2a_context(
    task: str,
    state: Mapping[str, Any] | None = None,
    share: Iterable[str] = (),
    *,
    policy: PrivacyPolicy | str | Path | None = None,
) -> A2AContext:
    """The task and the state keys named in `share`, with identifiers replaced by tags such as `[PERSON]`.

    `temp:` keys, `user:` keys and secrets stay behind even when named, at any depth. Blocks on the detector's model.
    """
    if not isinstance(task, str):
        raise InvalidInputError(f"The task must be a string, not {type(task).__name__}.")
    with failing_closed():
        shared, withheld = shareable_state(_as_mapping(state), key_names(share))
    redaction = Redactor("redact", policy=policy).within("")
    redaction.text(task)  # A name in the task must go from the state too, and one in the state from the task.
    entries = redact_state_entries(list(shared.items()), lambda values: redaction.value(values).value)
    return A2AContext(redaction.text(task).value, dict(entries), tuple(withheld))


def key_names(share: Iterable[str]) -> tuple[str, ...]:
    names = tuple(share) if isinstance(share, Iterable) and not isinstance(share, str) else None
    if names is None or not all(isinstance(name, str) for name in names):
        raise InvalidInputError("Name the state to share with a list of keys, such as ['topic'].")
    return names


def shareable_state(state: Mapping[str, Any], names: Iterable[str]) -> tuple[dict[str, Any], list[str]]:
    """The named keys as JSON data, not yet redacted, and the names of all that was left out."""
    chosen = {name: state[name] for name in names if name in state and not _is_private(name)}
    withheld = [str(key) for key in state if key not in chosen]
    return without_private_keys(as_json(chosen), withheld), sorted(withheld)


def without_private_keys(value: Any, withheld: list[str], path: str = "") -> Any:
    """JSON data without its private keys, whose paths are added to `withheld`."""
    if isinstance(value, dict):
        paths = {key: f"{path}.{key}" if path else key for key in value}
        private = {key for key in value if _is_private(key)}
        withheld.extend(paths[key] for key in private)
        return {key: without_private_keys(value[key], withheld, paths[key]) for key in value if key not in private}
    if isinstance(value, list):
        return [without_private_keys(item, withheld, f"{path}[{index}]") for index, item in enumerate(value)]
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        # A model's structured answer lands in state as JSON text.
        with suppress(json.JSONDecodeError):
            parsed = json.loads(value)
            if (cleaned := without_private_keys(parsed, withheld, path)) != parsed:
                return json.dumps(cleaned, ensure_ascii=False)
    return value


def _is_private(key: str) -> bool:
    return scope_of(key) in (Scope.TEMP, Scope.USER) or is_secret_key(key)


def _as_mapping(state: Any) -> Mapping[str, Any]:
    if hasattr(state, "to_dict"):  # A tool's or a callback's `context.state`.
        state = state.to_dict()
    if state is not None and not isinstance(state, Mapping):
        raise InvalidInputError(f"The state must be a mapping, not {type(state).__name__}.")
    return state or {}
