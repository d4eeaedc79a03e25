"""A tiny BERT checkpoint with random weights, and its forward pass in plain NumPy."""

import json
import math

import numpy as np
from safetensors.numpy import load_file, save_file

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "tea", "jam", "figs", "and"]
WIDTH, HEADS, POSITIONS = 32, 2, 16
LAYER = "encoder.layer.0."


def write_checkpoint(folder, seed=0, **config):
    random = np.random.default_rng(seed)
    rows = {"word": len(WORDS), "position": POSITIONS, "token_type": 2}
    tensors = {f"embeddings.{kind}_embeddings.weight": random.normal(size=(n, WIDTH)) for kind, n in rows.items()}
    linear = ["attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense"]
    for name in [*(LAYER + part for part in [*linear, "intermediate.dense", "output.dense"]), "classifier"]:
        tensors[f"{name}.weight"] = random.normal(0, 0.2, (WIDTH, WIDTH))
        tensors[f"{name}.bias"] = random.normal(0, 0.5, WIDTH)
    for name in ["embeddings.", f"{LAYER}attention.output.", f"{LAYER}output."]:
        tensors[f"{name}LayerNorm.weight"] = random.normal(1, 0.2, WIDTH)
        tensors[f"{name}LayerNorm.bias"] = random.normal(0, 0.2, WIDTH)
    folder.mkdir(parents=True, exist_ok=True)
    save_file({name: tensor.astype(np.float32) for name, tensor in tensors.items()}, folder / "model.safetensors")
    shape = {"num_hidden_layers": 1, "num_attention_heads": HEADS, "max_position_embeddings": POSITIONS}
    (folder / "config.json").write_text(json.dumps({"model_type": "bert", **shape, **config}))
    (folder / "vocab.txt").write_text("\n".join(WORDS) + "\n")
    return folder


def reference(folder, text):
    """The hidden states and the logits of each token, [CLS] and [SEP] included."""
    tensors = load_file(folder / "model.safetensors")

    def linear(x, name):
        return x @ tensors[f"{name}.weight"].T + tensors[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True)
        return x * tensors[f"{name}LayerNorm.weight"] + tensors[f"{name}LayerNorm.bias"]

    ids = [WORDS.index(word) for word in ["[CLS]", *text.split(), "[SEP]"]]
    rows = {"word": ids, "position": slice(len(ids)), "token_type": 0}
    x = norm(sum(tensors[f"embeddings.{kind}_embeddings.weight"][row] for kind, row in rows.items()), "embeddings.")
    query, key, value = (
        linear(x, f"{LAYER}attention.self.{part}").reshape(len(ids), HEADS, -1) for part in ["query", "key", "value"]
    )
    weights = np.exp(np.einsum("qhd,khd->hqk", query, key) / math.sqrt(WIDTH / HEADS))
    attended = np.einsum("hqk,khd->qhd", weights / weights.sum(-1, keepdims=True), value).reshape(x.shape)
    x = norm(x + linear(attended, f"{LAYER}attention.output.dense"), f"{LAYER}attention.output.")
    inner = linear(x, f"{LAYER}intermediate.dense")
    inner = inner * (1 + np.vectorize(math.erf)(inner / math.sqrt(2))) / 2
    x = norm(x + linear(inner, f"{LAYER}output.dense"), f"{LAYER}output.")
    return x, linear(x, "classifier")
