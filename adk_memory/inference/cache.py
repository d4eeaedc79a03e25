"""The folder of converted models. An entry appears whole or not at all."""

import hashlib
import json
import os
import shutil
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from adk_memory.inference.checkpoint import Checkpoint

MODELS_VARIABLE = "ADK_MEMORY_MODELS"
_FORMAT = 0


def converted(source: str) -> Path:
    root = Path(os.environ.get(MODELS_VARIABLE) or user_cache_path("adk-memory") / "models")
    entry = root / f"{Path(source).name}-{hashlib.sha256(source.encode()).hexdigest()[:12]}-v{_FORMAT}"
    if entry.is_dir():
        return entry
    root.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{entry}.lock"):
        if not entry.is_dir():
            from adk_memory.inference.graph import write_graph
            from adk_memory.inference.hub import download

            checkpoint = Checkpoint(Path(source) if Path(source).is_dir() else download(source), source)
            draft = Path(f"{entry}.partial")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            write_graph(checkpoint, draft / "model.onnx")
            checkpoint.tokenizer().save(str(draft / "tokenizer.json"))
            card = {"labels": checkpoint.labels, "pooling": checkpoint.pooling, "max_tokens": checkpoint.max_tokens}
            (draft / "card.json").write_text(json.dumps(card))
            draft.rename(entry)
    return entry
