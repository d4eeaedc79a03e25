"""The folder of converted models. An entry appears whole or not at all."""

import json
import os
import shutil
import sys
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from adk_memory.errors import ModelError
from adk_memory.inference.checkpoint import Checkpoint
from adk_memory.inference.source import Source, weights_in
from adk_memory.settings import MODELS_VARIABLE, setting

CARD = "card.json"
GRAPH, LAST_LAYERS = "model.onnx", "last_layers.onnx"
TOKENIZER = "tokenizer.json"
_FORMAT = 2  # Raise it whenever the graph or the card changes.


def entry_of(source: Source) -> Path:
    """Where the model's entry is, or would be. Creates nothing."""
    root = Path(setting(MODELS_VARIABLE) or user_cache_path("adk-memory") / "models")
    return root.expanduser().absolute() / f"{source.cache_key()}-v{_FORMAT}"


def converted(source: Source) -> Path:
    """The model's entry. Finding one that exists takes no network, no lock and no right to write."""
    entry = entry_of(source)
    try:
        if not entry.is_dir():
            entry.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{entry}.lock"):
                if not entry.is_dir():
                    _create(entry, source)
    except OSError as error:
        raise ModelError(
            f"Converting the model {source.location} into {entry.parent} failed: {error}. "
            f"{MODELS_VARIABLE} chooses another folder."
        ) from error
    return entry


def _create(entry: Path, source: Source) -> None:
    from adk_memory.inference.hub import download  # Slow to import, and needed once a machine.

    folder = Path(source.location) if source.is_folder else download(source.location)
    draft = Path(f"{entry}.partial")
    shutil.rmtree(draft, ignore_errors=True)  # Left by a process that was killed.
    draft.mkdir()
    try:
        _convert(folder, source, draft)
        for path in draft.iterdir():
            with path.open("r+b") as file:
                os.fsync(file.fileno())
        draft.rename(entry)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    name = f"the {source.adapter.stem.replace('_', ' ')}" if source.adapter else source.location
    print(f"adk-memory: {name} is ready in {entry}. Later starts need no network.", file=sys.stderr)


def _convert(folder: Path, source: Source, target: Path) -> None:
    from adk_memory.inference.graph import write_graph

    try:
        checkpoint = Checkpoint(folder, source.location, source.adapter)
        (target / TOKENIZER).write_text(checkpoint.tokenizer().to_str(), encoding="utf-8")
        write_graph(checkpoint, weights_in(folder), target / GRAPH, range(checkpoint.first_layers))
        if last_layers := range(checkpoint.first_layers, checkpoint.layers):
            write_graph(checkpoint, weights_in(folder), target / LAST_LAYERS, last_layers)
    except (ModelError, OSError):
        raise
    except Exception as error:  # Neither tokenizers nor safetensors has a narrower base.
        raise ModelError(f"The model in {folder} is damaged or incomplete: {error!r}") from error
    card = {"labels": checkpoint.labels, "pooling": checkpoint.pooling, "max_tokens": checkpoint.max_tokens}
    (target / CARD).write_text(json.dumps(card), encoding="utf-8")
