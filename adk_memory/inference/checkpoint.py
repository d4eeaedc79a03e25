"""Reads a folder in the Hugging Face layout, and refuses what the graph would get wrong."""

import json
from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import load_file
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from adk_memory.errors import ModelError

CONFIG = "config.json"
WEIGHTS = "model.safetensors"
OPTIONAL_FILES = (
    "tokenizer.json",
    "tokenizer_config.json",
    "vocab.txt",
    "modules.json",
    "1_Pooling/config.json",
    "sentence_bert_config.json",
)
_POOLINGS = {"pooling_mode_mean_tokens": "mean", "pooling_mode_cls_token": "cls"}


class Checkpoint:
    """Needs only the small files, so a model can be refused before its weights are fetched."""

    def __init__(self, folder: Path, name: str, adapter: Path | None = None) -> None:
        self._folder = folder
        self.name = name
        if not (folder / CONFIG).is_file():
            raise ModelError(f"The model {name} has no {CONFIG}. Give the folder that holds it and {WEIGHTS}.")
        config = self._json(CONFIG)
        self.family: str = config.get("model_type", "unknown")
        self._require("architecture", self.family, "bert", "distilbert")
        self._require("activation", config.get("hidden_act", config.get("activation", "gelu")), "gelu")
        self._require("position embedding", config.get("position_embedding_type", "absolute"), "absolute")
        self._require("attention", "causal" if config.get("is_decoder") else "bidirectional", "bidirectional")
        for module in self._json("modules.json"):
            self._require("module", module["type"].rpartition(".")[2], "Transformer", "Pooling", "Normalize")

        self.layers: int = self._count(config, "num_hidden_layers" if self.family == "bert" else "n_layers")
        self.heads: int = self._count(config, "num_attention_heads" if self.family == "bert" else "n_heads")
        self.epsilon: float = config.get("layer_norm_eps", 1e-12)
        positions = self._count(config, "max_position_embeddings")
        self.max_tokens: int = min(
            positions, self._json("sentence_bert_config.json").get("max_seq_length") or positions
        )
        self.pooling = self._pooling()
        classifies = any(kind.endswith("ForTokenClassification") for kind in config.get("architectures") or [])
        self.labels: list[str] = []
        if classifies:
            self.labels = [config["id2label"][str(index)] for index in range(len(config["id2label"]))]
        self.adapter: dict[str, NDArray[Any]] = {}
        """A head, an embedding of shapes, and two thin matrices whose product is added to each linear layer."""
        if adapter:
            with safe_open(adapter, "np") as stored:
                self.labels = stored.metadata()["labels"].split()
            self.adapter = load_file(adapter)
        self.first_layers = next((n for n in range(self.layers) if f"classifier.{n}.bias" in self.adapter), self.layers)
        """Those that read every token. If an adapter has a head after them, the rest read what it leaves in doubt."""

    def tokenizer(self) -> Tokenizer:
        if (self._folder / "tokenizer.json").is_file():
            tokenizer = Tokenizer.from_str((self._folder / "tokenizer.json").read_text(encoding="utf-8-sig"))
            tokenizer.no_padding()
            tokenizer.no_truncation()
            return tokenizer
        if not (self._folder / "vocab.txt").is_file():
            raise ModelError(f"The model {self.name} has neither tokenizer.json nor vocab.txt.")
        settings = self._json("tokenizer_config.json")
        words = (self._folder / "vocab.txt").read_text(encoding="utf-8-sig").removesuffix("\n").split("\n")
        vocabulary = {word: index for index, word in enumerate(words)}
        tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
        tokenizer.normalizer = normalizers.BertNormalizer(
            lowercase=settings.get("do_lower_case", True), strip_accents=settings.get("strip_accents")
        )
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        tokenizer.post_processor = processors.TemplateProcessing(
            single="[CLS] $A [SEP]", special_tokens=[(token, vocabulary[token]) for token in ("[CLS]", "[SEP]")]
        )
        return tokenizer

    def _pooling(self) -> str:
        settings = self._json("1_Pooling/config.json")
        modes = [_POOLINGS.get(key, key) for key, on in settings.items() if key.startswith("pooling_mode_") and on]
        pooling: str = settings.get("pooling_mode") or "+".join(modes) or "mean"
        self._require("pooling", pooling, "mean", "cls")
        return pooling

    def _count(self, config: dict[str, Any], key: str) -> int:
        count = config.get(key)
        if not isinstance(count, int) or count < 1:
            raise ModelError(
                f"In the {CONFIG} of the model {self.name}, {key} is {count!r}, not a whole number above 0."
            )
        return count

    def _require(self, what: str, found: str, *supported: str) -> None:
        if found not in supported:
            raise ModelError(
                f"The model {self.name} cannot run locally: its {what} is {found!r}, not {' or '.join(supported)}. "
                "Choose a BERT or DistilBERT checkpoint."
            )

    def _json(self, file: str) -> Any:
        path = self._folder / file
        try:
            return json.loads(path.read_text(encoding="utf-8-sig")) if path.is_file() else {}
        except ValueError:
            raise ModelError(f"The {file} of the model {self.name} is not valid JSON in UTF-8.") from None
