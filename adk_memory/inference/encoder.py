"""Runs a converted model: a vector for each text, or logits for each token."""

import json
import os
import re
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from tokenizers import Encoding, Tokenizer

from adk_memory._util.workers import give_way, usable_cores
from adk_memory.errors import InvalidInputError, ModelError
from adk_memory.inference.cache import CARD, GRAPH, LAST_LAYERS, TOKENIZER, converted
from adk_memory.inference.shapes import LEAD_TOKENS, OF_LEAD, shapes_of
from adk_memory.inference.source import Source
from adk_memory.inference.spelling import rows_of, words_of

MAX_THREADS = 4
SURE_OF_NONE, SURE_OF_A_LABEL, REACH = 0.97, 0.7, 8
"""The chances at which the first layers' verdict stands, and how many tokens on each side of a doubt are read on."""
# The tokenizer holds the GIL, so it gets a long text in pieces of a few milliseconds, cut before a space if possible.
_PIECE = re.compile(r".{1,8000}(?=\s|\Z)|.{1,8000}", re.DOTALL)
_SURROGATE = re.compile("[\ud800-\udfff]")


def open_session(graph: Path) -> Any:
    # Official builds report to Microsoft unless this is set before the runtime starts.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = min(MAX_THREADS, usable_cores())
    # Threads stay busy between the steps of a run, which are short, and rest between runs.
    options.add_session_config_entry("session.intra_op.allow_spinning", "1")
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # The fused kernel takes seven times as long as the two that it replaces.
    slow = ["SkipLayerNormFusion"]
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"], disabled_optimizers=slow)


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
        card = json.loads((folder / CARD).read_bytes())
        self.labels: tuple[str, ...] = tuple(card["labels"])
        self._pooling: str = card["pooling"]
        self._room: int = card["max_tokens"] - 2
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._tokenizer.encode_special_tokens = True  # A "[SEP]" that a user types is text.
        self._first, self._last = self._tokenizer.encode("").ids
        self._session = open_session(folder / GRAPH)
        self._inputs = {each.name for each in self._session.get_inputs()}
        self._reads_shapes = "types" in self._inputs
        self._last_layers = open_session(folder / LAST_LAYERS) if (folder / LAST_LAYERS).exists() else None

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A unit vector for each text. What exceeds the model's length is left out."""
        return np.array([self._embed(text) for text in texts], np.float32)

    def classify(
        self, texts: Sequence[str], *, window: int = 128, overlap: int = 24, lead: str = ""
    ) -> list[TokenLogits]:
        """Reads texts of any length, `window` tokens at a time, of which `overlap` are shared with the last window.

        `lead` is the turn before, which only the built-in tagger reads.
        """
        if not self.labels:
            raise ModelError("This model has no token labels. Choose a token classification checkpoint.")
        if window < 1 or overlap < 0:
            raise InvalidInputError("window must be 1 or more, and overlap 0 or more.")
        window = min(window, self._room - (LEAD_TOKENS + 1) * self._reads_shapes)
        return [self._classify(text, window, min(overlap, window // 2), lead) for text in texts]

    def _start_of(self, text: str, tokens: int) -> list[int]:
        ids: list[int] = []
        for _, piece in self._tokenize(text):
            ids += piece.ids
            if len(ids) >= tokens:
                break
        return ids[:tokens]

    def _embed(self, text: str) -> NDArray[np.float32]:
        [[hidden]] = self._run(ids=[self._first, *self._start_of(text, self._room), self._last])
        vector: NDArray[np.float32] = hidden[0] if self._pooling == "cls" else hidden.mean(axis=0)
        return vector / np.linalg.norm(vector)

    def _classify(self, text: str, window: int, overlap: int, lead: str) -> TokenLogits:
        ids: list[int] = []
        offsets: list[tuple[int, int]] = []
        words: list[int] = []
        for shift, piece in self._tokenize(text):
            next_word = words[-1] + 1 if words else 0
            ids += piece.ids
            offsets += [(shift + start, shift + end) for start, end in piece.offsets]
            words += [next_word + (word or 0) for word in piece.word_ids]
        shapes, (lead_ids, lead_shapes) = shapes_of(text, offsets), self._lead(lead)
        spelled = words_of(text, offsets, words) if "spelling" in self._inputs else []
        logits = np.empty((len(ids), len(self.labels)), np.float32)
        for start in range(0, max(len(ids) - overlap, 1) if ids else 0, window - overlap):
            # Each half of an overlap is taken from the window in which it has more context.
            skip = overlap // 2 if start else 0
            part = slice(start, start + window)
            *hidden, [output] = self._run(
                ids=[self._first, *lead_ids, *ids[part], self._last],
                types=[0, *lead_shapes, *shapes[part], 0],
                spelling=rows_of(["", *[""] * len(lead_ids), *spelled[part], ""]),
            )
            own = slice(1 + len(lead_ids), -1)
            if hidden:
                self._settle_doubts(hidden[0], output, own)
            logits[start + skip : start + window] = output[own][skip:]
        return TokenLogits(logits, offsets, words)

    def _settle_doubts(self, hidden: NDArray[np.float32], logits: NDArray[np.float32], own: slice) -> None:
        """Has the last layers read the tokens of which the first are not sure, with their neighbours and the lead."""
        chances = 1 / np.exp(logits[own] - logits[own].max(axis=1, keepdims=True)).sum(axis=1)
        is_doubtful = chances < np.where(logits[own].argmax(axis=1), SURE_OF_A_LABEL, SURE_OF_NONE)
        if self._last_layers and is_doubtful.any():
            is_read = np.ones(len(logits), bool)
            is_read[own] = np.convolve(is_doubtful, np.ones(2 * REACH + 1))[REACH:-REACH]
            logits[is_read] = self._last_layers.run(None, {"hidden": hidden[:, is_read]})[0][0]

    def _lead(self, text: str) -> tuple[list[int], list[int]]:
        tokens = self._tokenizer.encode(_SURROGATE.sub(" ", text), add_special_tokens=False)
        if not (tokens.ids and self._reads_shapes):
            return [], []
        shapes = [*shapes_of(text, tokens.offsets)[-LEAD_TOKENS:], 0]
        return [*tokens.ids[-LEAD_TOKENS:], self._last], [OF_LEAD + shape for shape in shapes]

    def _tokenize(self, text: str) -> Iterator[tuple[int, Encoding]]:
        for piece in _PIECE.finditer(text):
            yield piece.start(), self._tokenizer.encode(_SURROGATE.sub(" ", piece[0]), add_special_tokens=False)

    def _run(self, **inputs: ArrayLike) -> list[NDArray[np.float32]]:
        give_way()
        feed = {name: np.array([inputs[name]], np.int64) for name in self._inputs}
        outputs: list[NDArray[np.float32]] = self._session.run(None, feed)
        return outputs


_encoders: dict[Source, Encoder] = {}
_loading: dict[Source, threading.Lock] = {}


def load_encoder(name_or_folder: str | Path | Source) -> Encoder:
    """The process's one copy of a model. Blocks, and on a machine's first use downloads and converts."""
    source = name_or_folder if isinstance(name_or_folder, Source) else Source.parse(name_or_folder)
    with _loading.setdefault(source, threading.Lock()):
        if source not in _encoders:
            _encoders[source] = _open(converted(source))
        return _encoders[source]


def _open(folder: Path) -> Encoder:
    try:
        return Encoder(folder)
    except Exception as error:  # Neither tokenizers nor ONNX Runtime has a narrower base.
        raise ModelError(f"The converted model at {folder} does not load. Delete it to convert again.") from error
