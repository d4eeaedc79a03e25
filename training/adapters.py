"""A frozen BERT with low-rank adapters, an embedding of shapes and a head. Only those are trained and saved."""

import json
from collections.abc import Sequence
from itertools import product
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import nn
from torch.nn import functional

from adk_memory.inference.shapes import SHAPES

LINEAR = (
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
)


class Adapted(nn.Module):
    def __init__(self, folder: Path, labels: Sequence[str], rank: int, first_ranks: Sequence[int] = ()) -> None:
        """`first_ranks` are for the first layers, where they differ."""
        super().__init__()
        self.labels = labels
        self.config = json.loads((folder / "config.json").read_text())
        self.base = load_file(folder / "model.safetensors")
        width = self.config["hidden_size"]
        self.own = {"shapes": torch.zeros(SHAPES, width)}
        self.own |= {
            "classifier.weight": 0.02 * torch.randn(len(labels), width),
            "classifier.bias": torch.zeros(len(labels)),
        }
        self.own = self.own if labels else {}  # An embedder has neither.
        for layer, part in product(range(self.config["num_hidden_layers"]), LINEAR):
            name, own_rank = f"encoder.layer.{layer}.{part}", first_ranks[layer] if layer < len(first_ranks) else rank
            outputs, inputs = self.base[f"{name}.weight"].shape
            self.own |= {
                f"{name}.down": torch.randn(own_rank, inputs) / (3 * inputs) ** 0.5,
                f"{name}.up": torch.zeros(outputs, own_rank),
            }
            self.base |= {f"{name}.{part}": self.base[f"{name}.{part}"].bfloat16() for part in ("weight", "bias")}
        self.trained = nn.ParameterList(map(nn.Parameter, self.own.values()))
        self.own = dict(zip(self.own, self.trained, strict=True))

    def forward(self, ids: torch.Tensor, shapes: torch.Tensor | None = None) -> torch.Tensor:
        """Id 0 is padding."""
        words, positions, types = (
            self.base[f"embeddings.{kind}_embeddings.weight"] for kind in ("word", "position", "token_type")
        )
        hidden = words[ids] + positions[: ids.shape[1]] + types[0]
        hidden = hidden if shapes is None else hidden + functional.embedding(shapes, self.own["shapes"])
        hidden, mask = self._norm(hidden, "embeddings").bfloat16(), -1e4 * (ids == 0)[:, None, None]
        for layer in (f"encoder.layer.{n}" for n in range(self.config["num_hidden_layers"])):
            hidden = self._after_attention(hidden, self._attention(hidden, mask, layer), layer)
        if not self.labels:
            return hidden.float()
        return functional.linear(hidden.float(), self.own["classifier.weight"], self.own["classifier.bias"])

    def save(self, path: Path) -> None:
        tensors = {name: tensor.detach().half() for name, tensor in self.own.items()}
        save_file(tensors, path, {"labels": " ".join(self.labels)})

    def _attention(self, hidden: torch.Tensor, mask: torch.Tensor, layer: str) -> torch.Tensor:
        """By hand and in float32, as PyTorch's own has a slow backward pass on a CPU."""
        query, key, value = (
            self._linear(hidden, f"{layer}.{part}")
            .float()
            .unflatten(2, (self.config["num_attention_heads"], -1))
            .transpose(1, 2)
            for part in LINEAR[:3]
        )
        weights = (query @ key.transpose(2, 3) / query.shape[3] ** 0.5 + mask).softmax(3)
        return (weights @ value).transpose(1, 2).flatten(2).bfloat16()

    def _after_attention(self, hidden: torch.Tensor, attended: torch.Tensor, layer: str) -> torch.Tensor:
        hidden = self._norm(hidden + self._linear(attended, f"{layer}.{LINEAR[3]}"), f"{layer}.attention.output")
        expanded = functional.gelu(self._linear(hidden, f"{layer}.{LINEAR[4]}"))
        return self._norm(hidden + self._linear(expanded, f"{layer}.{LINEAR[5]}"), f"{layer}.output")

    def _linear(self, source: torch.Tensor, name: str) -> torch.Tensor:
        rows = source.flatten(0, 1)
        frozen = functional.linear(rows, self.base[f"{name}.weight"], self.base[f"{name}.bias"])
        low = functional.linear(rows, self.own[f"{name}.down"].bfloat16())
        return frozen.addmm_(low, self.own[f"{name}.up"].bfloat16().T).unflatten(0, source.shape[:2])

    def _norm(self, source: torch.Tensor, name: str) -> torch.Tensor:
        scale, shift = (self.base[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(source, scale.shape, scale, shift, self.config["layer_norm_eps"])
