"""A policy as the YAML file that `policy=` reads."""

from typing import Any

import yaml

from adk_memory.errors import UnsupportedError
from adk_memory.privacy.policy import PrivacyPolicy
from adk_memory.privacy.presets import PRESETS

_HEADING = '# Use it with create_memory_service(policy="policy.yaml"), or ADK_MEMORY_POLICY=policy.yaml.\n'


def policy_text(policy: PrivacyPolicy) -> str:
    """It starts from the nearest preset, and says only what differs."""
    # A file can add to what its preset keeps, but cannot take from it.
    fitting = [name for name, preset in PRESETS.items() if {*preset.keep} <= {*policy.keep}]
    name = max(fitting, key=lambda name: len(PRESETS[name].keep))
    preset = PRESETS[name]
    options: dict[str, Any] = {"preset": name}
    if kept := {*policy.keep} - {*preset.keep}:
        options["keep"] = sorted(kept)
    for field in ("entities", "allow", "deny", "restore", "visible", "score_threshold", "ner_model"):
        if (value := getattr(policy, field)) != getattr(preset, field):
            options[field] = sorted(value) if isinstance(value, frozenset) else value
    return _HEADING + yaml.safe_dump(options | _extensions(policy), sort_keys=False, allow_unicode=True)


def _extensions(policy: PrivacyPolicy) -> dict[str, Any]:
    from presidio_analyzer import PatternRecognizer  # Slow to import.

    operators = {name: {"type": each.operator_name, **each.params} for name, each in policy.operators.items()}
    is_plain = all(
        name not in ("key", "salt") and isinstance(value, str | int | float)
        for each in operators.values()
        for name, value in each.items()
    )
    if policy.operator_classes or not is_plain or any(type(e) is not PatternRecognizer for e in policy.recognizers):
        raise UnsupportedError("Your policy holds code or a secret of its own, so it is not written out as YAML.")
    recognizers = [{name: value for name, value in each.to_dict().items() if value} for each in policy.recognizers]
    return {name: value for name, value in {"recognizers": recognizers, "operators": operators}.items() if value}
