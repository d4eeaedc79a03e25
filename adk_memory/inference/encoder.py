"""Runs a converted model: a vector for each text, or logits for each token."""

import json
import os
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from adk_memory.errors import ModelError
from adk_memory.inference.cache import converted


@dataclass(frozen=True)
class TokenLogits:
    """One row for each token of a text, without [CLS] and [SEP]."""

    logits: NDArray[np.float32]
    """(tokens, labels), in the order of `Encoder.labels`."""
    offsets: list[tuple[int, int]]
    """Where each token stands in the text, in characters."""
    words: list[int]
    """Pieces of one word share a number. Most models are trained on a word's first piece alone."""


class Encoder:
    """Blocking and thread-safe. A text gives the same result alone as among others."""

    def __init__(self, folder: Path) -> None:
        card = json.loads((folder / "card.json").read_bytes())
        self.labels: tuple[str, ...] = tuple(card["labels"])
        self._pooling: str = card["pooling"]
        self._room: int = card["max_tokens"] - 2
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.encode_special_tokens = True  # A "[SEP]" that a user types is text.
        self._first, self._last = self._tokenizer.encode("").ids
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = min(4, os.cpu_count() or 1)
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(folder / "model.onnx", options, ["CPUExecutionProvider"])

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A unit vector for each text. What exceeds the model's length is left out."""
        return np.array([self._embed(text) for text in texts], np.float32)

    def classify(self, texts: Sequence[str], *, window: int = 192, overlap: int = 32) -> list[TokenLogits]:
        """Reads texts of any length, `window` tokens at a time, of which `overlap` are shared with the last window."""
        if not self.labels:
            raise ModelError("This model has no token labels. Choose a token classification checkpoint.")
        window = min(window, self._room)
        return [self._classify(text, window, min(overlap, window // 2)) for text in texts]

    def _embed(self, text: str) -> NDArray[np.float32]:
        hidden = self._run(self._tokenize(text).ids[: self._room])
        vector: NDArray[np.float32] = hidden[0] if self._pooling == "cls" else hidden.mean(axis=0)
        return vector / np.linalg.norm(vector)

    def _classify(self, text: str, window: int, overlap: int) -> TokenLogits:
        tokens = self._tokenize(text)
        ids = tokens.ids
        logits = np.empty((len(ids), len(self.labels)), np.float32)
        for start in range(0, max(len(ids) - overlap, 1) if ids else 0, window - overlap):
            # Each half of an overlap is taken from the window in which it has more context.
            skip = overlap // 2 if start else 0
            logits[start + skip : start + window] = self._run(ids[start : start + window])[1 + skip : -1]
        return TokenLogits(logits, tokens.offsets, tokens.word_ids)

    def _tokenize(self, text: str) -> Encoding:
        return self._tokenizer.encode(text, add_special_tokens=False)

    def _run(self, ids: list[int]) -> NDArray[np.float32]:
        sequence = np.array([[self._first, *ids, self._last]], np.int64)
        output: NDArray[np.float32] = self._session.run(None, {"ids": sequence})[0][0]
        return output


_encoders: dict[str, Encoder] = {}
_loading = threading.Lock()


def load_encoder(name_or_folder: str) -> Encoder:
    """The process's one copy of a model. Blocks, and on a machine's first use downloads and converts."""
    with _loading:
        if name_or_folder not in _encoders:
            _encoders[name_or_folder] = Encoder(converted(name_or_folder))
        return _encoders[name_or_folder]
