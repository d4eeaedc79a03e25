"""Reads MEMORY_BACKEND_MANIFEST, by which a deployment chooses the back end. No error quotes a value."""

import json
import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

import yaml

from adk_memory.errors import ConfigurationError

MANIFEST_VARIABLE = "MEMORY_BACKEND_MANIFEST"
DEFAULT_URI = "sqlite:///.adk/adk_memory.db"
MEM0_URI = "mem0://"

_DEFAULT_LANCEDB_PATH = ".adk/lancedb"
_CONFIG_KEYS = {
    "openclaw_default": (),
    "lancedb": ("dbPath", "embedding", "storageOptions"),
    # KsADK writes these into its manifests. They only describe what MEM0_BASE_URL points at.
    "mem0": ("mem0_instance_id", "mem0_instance_name", "mem0_region"),
}
_INLINE = re.compile(r"^[{\[#]|\n|:\s")


@dataclass(frozen=True, kw_only=True)
class BackEnd:
    """Where memories live, as the settings have it. Nothing is opened yet."""

    uri: str = field(repr=False)
    origin: str
    """The setting that chose it."""
    embedder: str | None = None
    top_k: int | None = None


def read_manifest(setting: str) -> BackEnd:
    """The back end that a manifest names. `setting` is JSON or YAML, or the path of a file that holds either."""
    manifest = _mapping(_parse(_source(setting)), "", ("schema_version", "backend_type", "config"))
    if manifest.get("schema_version") not in (None, "v1"):
        raise _bad("schema_version must be v1, or left out")
    kind = (_text(manifest.get("backend_type"), "backend_type") or "").lower()
    if kind not in _CONFIG_KEYS:
        problem = "is missing" if not kind else f"{_shown(kind)} is unknown"
        raise _bad(f"backend_type {problem}. Choose one of {', '.join(_CONFIG_KEYS)}")
    config = _mapping(manifest.get("config"), "config.", _CONFIG_KEYS[kind])
    if kind != "lancedb":
        return BackEnd(uri=MEM0_URI if kind == "mem0" else DEFAULT_URI, origin=MANIFEST_VARIABLE)
    return BackEnd(
        uri=_lancedb_uri(_text(config.get("dbPath"), "config.dbPath") or _DEFAULT_LANCEDB_PATH),
        origin=MANIFEST_VARIABLE,
        embedder=_embedder(_mapping(config.get("embedding"), "config.embedding.", ("provider", "model"))),
        top_k=_top_k(_mapping(config.get("storageOptions"), "config.storageOptions.", ("topK",)).get("topK")),
    )


def _source(setting: str) -> str | bytes:
    """A file stays bytes, so that the parsers tell its encoding."""
    path = os.path.expanduser(setting.strip())  # noqa: PTH111 - pathlib raises on text that can be no path
    if _INLINE.search(setting.strip()) and not os.path.isfile(path):  # noqa: PTH113
        return setting
    try:
        return Path(path).read_bytes()
    except OSError as error:
        cause = error.strerror
    named = f" {path}" if re.fullmatch(r"[\w ./\\~-]+", path) else ""
    raise _bad(f"it is no inline JSON or YAML, and the file{named} cannot be read ({cause})")


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        _without_repeats([(key.value, None) for key, _ in node.value if isinstance(key, yaml.ScalarNode)])
        return super().construct_mapping(node, deep)


def _without_repeats(pairs: Sequence[tuple[str, Any]]) -> dict[str, Any]:
    """Both parsers would let the last of two back ends win in silence."""
    if repeated := [key for key, count in Counter(key for key, _ in pairs).items() if count > 1]:
        raise _bad(f"the key {_shown(repeated[0])} is given twice")
    return dict(pairs)


def _parse(source: str | bytes) -> object:
    try:
        with suppress(json.JSONDecodeError, UnicodeDecodeError):  # JSON first, as YAML refuses tabs.
            return json.loads(source, object_pairs_hook=_without_repeats)
        return yaml.load(source, _Loader)
    except ConfigurationError:
        raise
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        place = f" (line {mark.line + 1}, column {mark.column + 1})" if mark else ""
    except yaml.reader.ReaderError:
        place = " (it is not UTF-8 text)"
    except (ValueError, RecursionError):
        place = ""
    # Raised out here so that the parser's error, which quotes the manifest, is not attached.
    raise _bad(f"it is not one valid JSON or YAML document{place}")


def _mapping(value: object, prefix: str, known: Sequence[str]) -> Mapping[str, Any]:
    if value is None:
        return {}
    if not isinstance(value, dict):
        raise _bad(f"{prefix.rstrip('.') or 'it'} must be a mapping of keys to values, not a {type(value).__name__}")
    if unknown := [prefix + _shown(key) for key in value if key not in known]:
        expected = f"Known there: {', '.join(known)}" if known else "This back end takes none"
        raise _bad(f"unknown {'keys' if len(unknown) > 1 else 'key'} {', '.join(unknown)}. {expected}")
    return value


def _text(value: object, name: str) -> str | None:
    if value is None:
        return None
    if not isinstance(value, str) or not value.strip() or not value.strip().isprintable():
        raise _bad(f"{name} must be one line of text, and not empty")
    if "${" in value:
        raise _bad(f"{name} holds ${{...}}, and variables are not expanded. Write the value out")
    return value.strip()


def _lancedb_uri(path: str) -> str:
    if "://" in path:
        raise _bad("config.dbPath must be a folder. For hosted LanceDB, set ADK_MEMORY_URI")
    return f"lancedb:///{quote(path)}"


def _embedder(embedding: Mapping[str, Any]) -> str | None:
    provider = (_text(embedding.get("provider"), "config.embedding.provider") or "").lower()
    model = _text(embedding.get("model"), "config.embedding.model")
    if provider == "local" or not (provider or model):
        if model and model.startswith("litellm:"):
            raise _bad("config.embedding.provider is local, and config.embedding.model names a hosted model")
        return model
    if not provider:  # It decides whether text leaves the machine, so it is not guessed.
        raise _bad("config.embedding.provider is missing. Write local, or a litellm provider such as openai")
    if not model:
        raise _bad("config.embedding.model is missing")
    return f"litellm:{provider}/{model.removeprefix(f'{provider}/')}"


def _top_k(value: object) -> int | None:
    if value is None:
        return None
    number = re.fullmatch(r"([1-9][0-9]{0,5})(\.0)?", str(value) if isinstance(value, int | float | str) else "")
    if number is None:
        raise _bad("config.storageOptions.topK must be a whole number, 1 or more")
    return int(number[1])


def _shown(name: object) -> str:
    """A key as far as it looks like one. After a missing space, YAML takes the value for a part of its key."""
    start = re.split(r"[^\w$.-]", str(name), maxsplit=1)[0][:40]
    return start if start == str(name) else f"{start}..."


def _bad(problem: str) -> ConfigurationError:
    return ConfigurationError(f"{MANIFEST_VARIABLE}: {problem}.")
