"""A policy by name, from a file, or from the environment."""

from functools import lru_cache
from pathlib import Path

from adk_memory.errors import ConfigurationError, InvalidInputError
from adk_memory.privacy.policy import PrivacyPolicy
from adk_memory.settings import POLICY_VARIABLE, setting

PRESETS = {
    "clinical": PrivacyPolicy(),
    "assistant": PrivacyPolicy(keep={"LOCATION", "FACILITY", "DATE", "AGE", "URL"}),
}


def policy_for(given: PrivacyPolicy | str | Path | None) -> PrivacyPolicy:
    if isinstance(given, PrivacyPolicy):
        return given
    if not isinstance(given, str | Path | None):
        raise ConfigurationError(f"policy takes a PrivacyPolicy, a preset or a file, not {type(given).__name__}.")
    name = (setting(POLICY_VARIABLE) or "clinical") if given is None else str(given)
    if preset := PRESETS.get(name.lower()):
        return preset
    if not (path := Path(name).expanduser()).is_file():
        raise ConfigurationError(f"The policy {name!r} is neither a file nor a preset: {' or '.join(PRESETS)}.")
    return _from_file(path.absolute(), path.stat().st_mtime_ns)


@lru_cache(maxsize=8)
def _from_file(path: Path, _version: int) -> PrivacyPolicy:
    from adk_memory.privacy.policy_file import read_policy  # Slow to import.

    try:
        return read_policy(path, PRESETS)
    except (ConfigurationError, InvalidInputError, OSError) as error:
        raise ConfigurationError(f"In the policy {path.name}: {error}") from None
