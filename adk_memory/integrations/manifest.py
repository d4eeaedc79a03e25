"""Reads MEMORY_BACKEND_MANIFEST, by which a deployment chooses the back end. No error quotes a value."""

import json
import os
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar
from urllib.parse import quote

import yaml
from pydantic import BaseModel, BeforeValidator, PositiveInt, ValidationError, model_validator

from adk_memory._util.decoding import decode
from adk_memory._util.failures import translated
from adk_memory._util.validation import first_problem
from adk_memory.errors import ConfigurationError, InvalidInputError
from adk_memory.settings import DEFAULT_URI, MANIFEST_VARIABLE

Part = TypeVar("Part", bound=BaseModel)

MEM0_URI = "mem0://"

_INLINE = re.compile(r"^[{\[#]|\n|:\s")


@dataclass(frozen=True, kw_only=True)
class BackEndChoice:
    """Where memories live, as the settings have it. Nothing is opened yet."""

    uri: str = field(repr=False)
    origin: str
    """The setting that chose it."""
    embedder: str | None = None
    top_k: int | None = None


def _one_line(value: object) -> str:
    if not isinstance(value, str) or not value.strip() or not value.strip().isprintable():
        raise ValueError("must be one line of text, and not empty")
    if "${" in value:
        raise ValueError("holds ${...}, and variables are not expanded. Write the value out")
    return value.strip()


_Line = Annotated[str, BeforeValidator(_one_line)]


class _Section(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _only_known_keys(cls, value: object) -> object:
        if not isinstance(value, dict):
            return value
        if unknown := ", ".join(_shown(key) for key in value if key not in cls.model_fields):
            raise ValueError(f"has unknown keys: {unknown}. Known there: {', '.join(cls.model_fields) or 'none'}")
        return {key: each for key, each in value.items() if each is not None}


class _Embedding(_Section):
    provider: _Line = ""
    model: _Line | None = None


class _StorageOptions(_Section):
    topK: Annotated[PositiveInt, BeforeValidator(str)] | None = None  # By its digits, so that `true` is not 1.


class _LanceDb(_Section):
    dbPath: _Line = ".adk/lancedb"
    embedding: _Embedding = _Embedding()
    storageOptions: _StorageOptions = _StorageOptions()


class _Mem0(_Section):
    """KsADK writes these into its manifests. They only describe what MEM0_BASE_URL points at."""

    mem0_instance_id: Any = None
    mem0_instance_name: Any = None
    mem0_region: Any = None


class _Manifest(_Section):
    schema_version: Literal["v1"] = "v1"
    backend_type: Annotated[
        Literal["openclaw_default", "lancedb", "mem0"], BeforeValidator(lambda v: _one_line(v).lower())
    ]
    config: Any = None


def read_manifest(setting: str) -> BackEndChoice:
    """The back end that a manifest names. `setting` is JSON or YAML, or the path of a file that holds either."""
    manifest = _read(_Manifest, _parse(_source(setting)))
    if manifest.backend_type != "lancedb":
        is_mem0 = manifest.backend_type == "mem0"
        _read(_Mem0 if is_mem0 else _Section, manifest.config, "config")
        return BackEndChoice(uri=MEM0_URI if is_mem0 else DEFAULT_URI, origin=MANIFEST_VARIABLE)
    config = _read(_LanceDb, manifest.config, "config")
    if "://" in config.dbPath:
        raise _bad("config.dbPath must be a folder. For hosted LanceDB, set ADK_MEMORY_URI")
    uri, embedder = f"lancedb:///{quote(config.dbPath)}", _embedder(config.embedding)
    return BackEndChoice(uri=uri, origin=MANIFEST_VARIABLE, embedder=embedder, top_k=config.storageOptions.topK)


def _read(part: type[Part], value: object, *within: str) -> Part:
    def explain(error: ValidationError) -> ConfigurationError:
        path, problem = first_problem(error)
        return _bad(f"{'.'.join(map(str, [*within, *path])) or 'it'} {problem}")

    with translated(ValidationError, explain):
        return part.model_validate({} if value is None else value)


def _source(setting: str) -> str:
    path = os.path.expanduser(setting.strip())  # noqa: PTH111 - pathlib raises on text that can be no path
    if _INLINE.search(setting.strip()) and not os.path.isfile(path):  # noqa: PTH113
        return setting
    file = f"the file {path}" if re.fullmatch(r"[\w ./\\~-]+", path) else "the file"
    with translated(OSError, lambda e: _bad(f"it is no inline JSON or YAML, and {file} cannot be read ({e.strerror})")):
        data = Path(path).read_bytes()
    try:
        return decode(data, file)
    except InvalidInputError as error:
        raise _bad(str(error).removesuffix(".")) from None


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        _without_repeats([(key.value, None) for key, _ in node.value if isinstance(key, yaml.ScalarNode)])
        return super().construct_mapping(node, deep)


def _without_repeats(pairs: Sequence[tuple[str, Any]]) -> dict[str, Any]:
    """Both parsers would let the last of two back ends win in silence."""
    if repeated := [key for key, count in Counter(key for key, _ in pairs).items() if count > 1]:
        raise _bad(f"the key {_shown(repeated[0])} is given twice")
    return dict(pairs)


def _parse(source: str) -> object:
    def explain(error: Exception) -> ConfigurationError:
        at = getattr(error, "problem_mark", None)
        place = f" (line {at.line + 1}, column {at.column + 1})" if at else ""
        return _bad(f"it is not one valid JSON or YAML document{place}")

    with translated(Exception, explain):
        with suppress(json.JSONDecodeError):  # JSON first, as YAML refuses tabs.
            return json.loads(source, object_pairs_hook=_without_repeats)
        return yaml.load(source, _Loader)


def _embedder(embedding: _Embedding) -> str | None:
    provider, model = embedding.provider.lower(), embedding.model
    if provider == "local" or not (provider or model):
        if model and model.startswith("litellm:"):
            raise _bad("config.embedding.provider is local, and config.embedding.model names a hosted model")
        return model
    if not provider:  # It decides whether text leaves the machine, so it is not guessed.
        raise _bad("config.embedding.provider is missing. Write local, or a litellm provider such as openai")
    if not model:
        raise _bad("config.embedding.model is missing")
    return f"litellm:{provider}/{model.removeprefix(f'{provider}/')}"


def _shown(name: object) -> str:
    """A key as far as it looks like one. After a missing space, YAML takes the value for a part of its key."""
    start = re.split(r"[^\w$.-]", str(name), maxsplit=1)[0][:40]
    return start if start == str(name) else f"{start}..."


def _bad(problem: str) -> ConfigurationError:
    return ConfigurationError(f"{MANIFEST_VARIABLE}: {problem}.")
