"""Writes a BERT or DistilBERT checkpoint as an int8 graph of ONNX Runtime's fused operators.

The graph reads one unpadded sequence. Activations are quantized over the whole input, so in a batch a text's
output would depend on its neighbours.
"""

from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper
from safetensors import safe_open

from adk_memory.errors import ModelError
from adk_memory.inference.checkpoint import Checkpoint

_FUSED = "com.microsoft"
_PAGE = 4096
# Without VNNI, x86 sums pairs of products in 16 bits. Weights within this bound cannot overflow that.
_LARGEST_WEIGHT = np.float32(63)

# A layer's parts in the order of use: BERT's name, and DistilBERT's.
_LAYER_PARTS = [
    ("attention.self.query", "attention.q_lin"),
    ("attention.self.key", "attention.k_lin"),
    ("attention.self.value", "attention.v_lin"),
    ("attention.output.dense", "attention.out_lin"),
    ("attention.output.LayerNorm", "sa_layer_norm"),
    ("intermediate.dense", "ffn.lin1"),
    ("output.dense", "ffn.lin2"),
    ("output.LayerNorm", "output_layer_norm"),
]


def write_graph(checkpoint: Checkpoint, safetensors: Path, target: Path, layers: range) -> None:
    """Writes some of the layers. Input `ids` is (1, tokens), with `types` for their shapes if there is an adapter.

    The last output is (1, tokens, n): logits for a token classifier, else hidden states. Layers that are not the
    last give their hidden states too, which are the input `hidden` of the next.
    """
    with safe_open(safetensors, "np") as tensors, target.with_suffix(".weights").open("wb") as weights:
        builder = _Builder(checkpoint, tensors, weights)
        hidden = builder.input("hidden", TensorProto.FLOAT, "width") if layers.start else builder.embeddings()
        for index in layers:
            hidden = builder.layer(hidden, index)
        if layers.stop < checkpoint.layers:
            outputs = [hidden, builder.classifier(hidden, f"classifier.{layers.stop}")]
        else:
            outputs = [builder.classifier(hidden, "classifier") if checkpoint.labels else hidden]
    results = [helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, "tokens", None]) for name in outputs]
    graph = helper.make_graph(builder.nodes, "encoder", builder.inputs, results, builder.constants)
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
    target.write_bytes(helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString())


class _Builder:
    """Each method adds nodes and returns the name of their result."""

    def __init__(self, checkpoint: Checkpoint, tensors: Any, weights: BinaryIO) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.inputs: list[onnx.ValueInfoProto] = []
        self.constants: list[TensorProto] = []
        self._checkpoint = checkpoint
        self._tensors = tensors
        self._weights = weights
        stored_names = tensors.keys()
        self._stored_name = {self._plain_name(name): name for name in stored_names}

    def input(self, name: str, kind: int = TensorProto.INT64, *more: str) -> str:
        self.inputs.append(helper.make_tensor_value_info(name, kind, [1, "tokens", *more]))
        return name

    def embeddings(self) -> str:
        words = self._rows("embeddings.word_embeddings.weight", ids := self.input("ids"))
        positions = self._tensor("embeddings.position_embeddings.weight")
        if self._checkpoint.family == "bert":
            positions = positions + self._tensor("embeddings.token_type_embeddings.weight")[0]
        if "shapes" in self._checkpoint.adapter:
            words = self._node("Add", words, self._rows("shapes", self.input("types")))
        if "spelling.table" in self._checkpoint.adapter:
            words = self._node("Add", words, self._spelling(self.input("spelling", TensorProto.INT64, "rows")))
        zero, one = (self._constant(np.array([n], np.int64)) for n in (0, 1))
        used = self._node("Slice", self._constant(positions[None]), zero, self._node("Shape", ids, start=1), one)
        return self._add_and_norm(words, used, "embeddings.LayerNorm")

    def layer(self, hidden: str, index: int) -> str:
        query, key, value, mix, mix_norm, expand, contract, norm = (
            f"encoder.layer.{index}.{bert}"
            if self._checkpoint.family == "bert"
            else f"transformer.layer.{index}.{distil}"
            for bert, distil in _LAYER_PARTS
        )
        projected = [self._linear(hidden, name) for name in (query, key, value)]
        attended = self._node("MultiHeadAttention", *projected, domain=_FUSED, num_heads=self._checkpoint.heads)
        hidden = self._add_and_norm(self._linear(attended, mix), hidden, mix_norm)
        expanded = self._node("Gelu", self._linear(hidden, expand), domain=_FUSED)
        linear = self._linear_by_token if self._checkpoint.labels else self._linear
        return self._add_and_norm(linear(expanded, contract), hidden, norm)

    def classifier(self, hidden: str, name: str) -> str:
        product = self._node("MatMul", hidden, self._constant(self._tensor(f"{name}.weight").T))
        return self._node("Add", product, self._constant(self._tensor(f"{name}.bias")))

    def _rows(self, table: str, numbers: str) -> str:
        rows = self._node("Gather", self._constant(self._tensor(table).astype(np.float16)), numbers)
        return self._node("Cast", rows, to=TensorProto.FLOAT)

    def _spelling(self, numbers: str) -> str:
        total = self._node(
            "ReduceSum", self._rows("spelling.table", numbers), self._constant(np.array([2])), keepdims=0
        )
        kinds = self._node("Tanh", self._node("Div", total, self._constant(np.array(4, np.float32))))
        return self._node("MatMul", kinds, self._constant(self._tensor("spelling.mix")))

    def _linear(self, source: str, name: str) -> str:
        return self._product(source, name, bias=self._constant(self._tensor(f"{name}.bias")))

    def _linear_by_token(self, source: str, name: str) -> str:
        """Brings all tokens to one scale first. Tuned classifiers give [SEP] values that would drown the rest."""
        floor = self._constant(np.array(0.5, np.float32))
        peaks = self._node("Max", self._node("ReduceMax", source, axes=[2]), floor)
        product = self._node("Mul", self._product(self._node("Div", source, peaks), name), peaks)
        return self._node("Add", product, self._constant(self._tensor(f"{name}.bias")))

    def _product(self, source: str, name: str, bias: str = "") -> str:
        weight = self._tensor(f"{name}.weight")
        if self._checkpoint.adapter:
            weight = weight + self._tensor(f"{name}.up") @ self._tensor(f"{name}.down")
        scales = np.maximum(np.abs(weight).max(axis=1), 1e-12) / _LARGEST_WEIGHT
        quantized = self._constant(np.rint(weight.T / scales).astype(np.int8))
        return self._node("DynamicQuantizeMatMul", source, quantized, self._constant(scales), "", bias, domain=_FUSED)

    def _add_and_norm(self, source: str, skip: str, name: str) -> str:
        scale, shift = (self._constant(self._tensor(f"{name}.{part}")) for part in ("weight", "bias"))
        total = self._node("Add", source, skip)
        return self._node("LayerNormalization", total, scale, shift, epsilon=self._checkpoint.epsilon)

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"{operator}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    def _constant(self, array: NDArray[Any]) -> str:
        """Large arrays go straight to a side file, so that the model is never whole in memory."""
        name = f"constant_{len(self.constants)}"
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = TensorProto(name=name, data_type=kind, dims=array.shape)
        if array.nbytes < _PAGE:
            tensor.raw_data = array.tobytes()
        else:
            self._weights.write(bytes(-self._weights.tell() % _PAGE))
            tensor.data_location = TensorProto.EXTERNAL
            place = {"location": Path(self._weights.name).name, "offset": self._weights.tell(), "length": array.nbytes}
            for key, value in place.items():
                tensor.external_data.add(key=key, value=str(value))
            self._weights.write(array.tobytes())
        self.constants.append(tensor)
        return name

    def _tensor(self, name: str) -> NDArray[np.float32]:
        if name in self._checkpoint.adapter:
            return self._checkpoint.adapter[name].astype(np.float32)
        if name not in self._stored_name:
            raise ModelError(f"The weights of {self._checkpoint.name} lack {name}, which its config.json calls for.")
        return np.asarray(self._tensors.get_tensor(self._stored_name[name]), np.float32)

    def _plain_name(self, name: str) -> str:
        name = name.removeprefix(f"{self._checkpoint.family}.")
        return name.replace(".gamma", ".weight").replace(".beta", ".bias")  # The names in older checkpoints.
