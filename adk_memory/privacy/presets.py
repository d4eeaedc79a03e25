"""A policy by name, from a YAML file, or from the environment."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import regex
import yaml

from adk_memory._util.decoding import decode
from adk_memory._util.failures import translated
from adk_memory.errors import ConfigurationError, InvalidInputError
from adk_memory.privacy.policy import PrivacyPolicy
from adk_memory.settings import POLICY_VARIABLE, setting

PRESETS = {
    "clinical": PrivacyPolicy(),
    "assistant": PrivacyPolicy(keep={"LOCATION", "FACILITY", "DATE", "AGE", "URL"}),
}

_LISTS = ("entities", "keep", "allow", "deny", "restore", "visible")
_KEYS = ("preset", *_LISTS, "recognizers", "score_threshold", "operators", "ner_model")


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
    try:
        return _read(path)
    except (ConfigurationError, InvalidInputError, OSError) as error:
        raise ConfigurationError(f"In the policy {path.name}: {error}") from None


def _read(path: Path) -> PrivacyPolicy:
    from presidio_analyzer import PatternRecognizer  # Slow to import.
    from presidio_anonymizer import OperatorConfig

    options = _options(decode(path.read_bytes(), "The file"))
    if (base := PRESETS.get(str(options.pop("preset", "clinical")).lower())) is None:
        raise ConfigurationError(f"preset must be {' or '.join(PRESETS)}.")
    if isinstance(options.get("keep"), list):
        options["keep"] += base.keep
    with translated(
        Exception, lambda _: ConfigurationError("recognizers takes a list of Presidio's pattern recognizers.")
    ):
        options["recognizers"] = [PatternRecognizer.from_dict(each) for each in options.get("recognizers", ())]
        for recognizer in options["recognizers"]:
            for pattern in recognizer.patterns:
                regex.compile(pattern.regex)
    with translated(
        Exception, lambda _: ConfigurationError("operators takes a type and its parameters for each entity.")
    ):
        options["operators"] = {
            name: OperatorConfig.from_json(each) for name, each in options.get("operators", {}).items()
        }
    return replace(base, **options)


def _options(source: str) -> dict[str, Any]:
    def explain(error: Exception) -> ConfigurationError:
        at = getattr(error, "problem_mark", None)
        return ConfigurationError("It is not one valid YAML document" + (f" (line {at.line + 1})." if at else "."))

    with translated(Exception, explain):
        # The lists are taken as they are spelled: to YAML, NO is false and 0123 is 83.
        node, typed, spelled = yaml.compose(source), yaml.safe_load(source), yaml.load(source, yaml.BaseLoader)
    if not isinstance(typed, dict):
        raise ConfigurationError(f"It must be a mapping with any of the keys {', '.join(_KEYS)}.")
    if node is None or len(node.value) != len(typed):
        raise ConfigurationError("A key is given twice.")
    if unknown := [key for key in typed if key not in _KEYS]:
        name = regex.split(r"[^\w-]", str(unknown[0]))[0][:40]  # After a missing space, the value is part of the key.
        raise ConfigurationError(f"The key {name!r} is unknown. Choose from {', '.join(_KEYS)}.")
    return {key: spelled[key] if key in _LISTS else value for key, value in typed.items() if value is not None}
