"""The tagger: its first layers read every token, and the rest only what those leave in doubt."""

from pathlib import Path

import torch
from torch import nn
from torch.nn import functional

from training.adapters import LINEAR, Adapted
from training.tagger.examples import LABELS

FIRST_LAYERS, FIRST_RANK, RANK = 3, 64, 24
WITHOUT_SPELLING, WITHOUT_TOKEN, MASK = 0.12, 0.03, 103
"""The shares of tokens whose spelling, or whose self, is hidden, so that it learns to read what is around them."""


class Tagger(Adapted):
    """Hidden states are (1, tokens, width), without padding. `places` says where in a padded batch each belongs."""

    def __init__(self, folder: Path, spelling: torch.Tensor) -> None:
        super().__init__(folder, LABELS, RANK, [FIRST_RANK] * FIRST_LAYERS)
        self.spelling, width = spelling, self.config["hidden_size"]
        added = {
            "spelling.mix": torch.zeros(spelling.shape[1], width),
            f"classifier.{FIRST_LAYERS}.weight": 0.02 * torch.randn(len(LABELS), width),
            f"classifier.{FIRST_LAYERS}.bias": torch.zeros(len(LABELS)),
        }
        self.own |= {name: nn.Parameter(tensor) for name, tensor in added.items()}
        self.trained.extend(self.own[name] for name in added)
        self.own["spelling.table"] = self.spelling

    def load(self, tensors: dict[str, torch.Tensor]) -> None:
        for name, tensor in tensors.items():
            self.own[name].data = tensor.half().float()

    def first(self, ids: torch.Tensor, shapes: torch.Tensor, rows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Hidden states and logits after the first layers. Id 0 is padding."""
        places, draws = ids > 0, torch.rand(ids.shape)
        ids = ids.masked_fill((draws < WITHOUT_TOKEN) & (ids > MASK), MASK)
        words, positions, types = (
            self.base[f"embeddings.{kind}_embeddings.weight"] for kind in ("word", "position", "token_type")
        )
        kinds = (functional.embedding_bag(rows, self.spelling, mode="sum") / 4).tanh()
        hidden = words[ids[places]] + positions[places.nonzero()[:, 1]] + types[0]
        hidden = hidden + functional.embedding(shapes[places], self.own["shapes"])
        hidden = hidden + (kinds * (draws[places, None] > WITHOUT_SPELLING)) @ self.own["spelling.mix"]
        hidden = self._layers(self._norm(hidden, "embeddings").bfloat16()[None], places, range(FIRST_LAYERS))
        return hidden, self._logits(hidden, f"classifier.{FIRST_LAYERS}")

    def rest(self, hidden: torch.Tensor, counts: torch.Tensor) -> torch.Tensor:
        """Logits for some of the tokens, of which each text has its count."""
        places = torch.arange(counts.max()) < counts[counts > 0, None]
        hidden = self._layers(hidden, places, range(FIRST_LAYERS, self.config["num_hidden_layers"]))
        return self._logits(hidden, "classifier")

    def _logits(self, hidden: torch.Tensor, head: str) -> torch.Tensor:
        return functional.linear(hidden[0].float(), self.own[f"{head}.weight"], self.own[f"{head}.bias"])

    def _layers(self, hidden: torch.Tensor, places: torch.Tensor, numbers: range) -> torch.Tensor:
        mask, at = -1e4 * ~places[:, None, None], places.flatten().nonzero()[:, 0]
        spare = -len(at) % 64  # PyTorch compiles a kernel for each new size.
        hidden, back = functional.pad(hidden, (0, 0, 0, spare)), functional.pad(at, (0, spare))

        def by_head(part: torch.Tensor) -> torch.Tensor:
            padded = part.new_zeros(places.numel(), part.shape[2]).index_copy_(0, at, part[0, : len(at)])
            return padded.view(*places.shape, self.config["num_attention_heads"], -1).transpose(1, 2).float()

        for layer in (f"encoder.layer.{number}" for number in numbers):
            query, key, value = (by_head(self._linear(hidden, f"{layer}.{part}")) for part in LINEAR[:3])
            weights = (query @ key.transpose(2, 3) / query.shape[3] ** 0.5 + mask).softmax(3)
            attended = (weights @ value).bfloat16().transpose(1, 2).reshape(1, places.numel(), -1)
            hidden = self._after_attention(hidden, attended.index_select(1, back), layer)
        return hidden[:, : len(at)]
