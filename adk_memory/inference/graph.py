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

from adk_memory.inference.checkpoint import Checkpoint

_FUSED = "com.microsoft"
_PAGE = 4096

# A layer's parts: query, key, value, attention output, its norm, expansion, contraction, its norm.
_LAYER_PARTS = {
    "bert": "encoder.layer.{}. attention.self.query attention.self.key attention.self.value attention.output.dense "
    "attention.output.LayerNorm intermediate.dense output.dense output.LayerNorm",
    "distilbert": "transformer.layer.{}. attention.q_lin attention.k_lin attention.v_lin attention.out_lin "
    "sa_layer_norm ffn.lin1 ffn.lin2 output_layer_norm",
}


def write_graph(checkpoint: Checkpoint, target: Path) -> None:
    """Input `ids` is (1, tokens). Output is (1, tokens, n): logits for a token classifier, else hidden states."""
    with safe_open(checkpoint.weights, "np") as tensors, target.with_suffix(".weights").open("wb") as weights:
        builder = _Builder(checkpoint, tensors, weights)
        hidden = builder.embeddings("ids")
        for index in range(checkpoint.layers):
            hidden = builder.layer(hidden, index)
        output = builder.classifier(hidden) if checkpoint.labels else hidden
    graph = helper.make_graph(
        builder.nodes,
        "encoder",
        [helper.make_tensor_value_info("ids", TensorProto.INT64, [1, "tokens"])],
        [helper.make_tensor_value_info(output, TensorProto.FLOAT, [1, "tokens", "width"])],
        builder.constants,
    )
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
    target.write_bytes(helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString())


class _Builder:
    """Each method adds nodes and returns the name of their result."""

    def __init__(self, checkpoint: Checkpoint, tensors: Any, weights: BinaryIO) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self._checkpoint = checkpoint
        self._tensors = tensors
        self._weights = weights
        stored_names = tensors.keys()
        self._stored_name = {self._plain_name(name): name for name in stored_names}

    def embeddings(self, ids: str) -> str:
        table = self._constant(self._tensor("embeddings.word_embeddings.weight").astype(np.float16))
        words = self._node("Cast", self._node("Gather", table, ids), to=TensorProto.FLOAT)
        positions = self._tensor("embeddings.position_embeddings.weight")
        if self._checkpoint.family == "bert":
            positions = positions + self._tensor("embeddings.token_type_embeddings.weight")[0]
        zero, one = (self._constant(np.array([n], np.int64)) for n in (0, 1))
        used = self._node("Slice", self._constant(positions[None]), zero, self._node("Shape", ids, start=1), one)
        return self._add_and_norm(words, used, "embeddings.LayerNorm")

    def layer(self, hidden: str, index: int) -> str:
        prefix, *parts = _LAYER_PARTS[self._checkpoint.family].format(index).split()
        query, key, value, mix, mix_norm, expand, contract, norm = (prefix + part for part in parts)
        projected = [self._linear(hidden, name) for name in (query, key, value)]
        attended = self._node("MultiHeadAttention", *projected, domain=_FUSED, num_heads=self._checkpoint.heads)
        hidden = self._add_and_norm(self._linear(attended, mix), hidden, mix_norm)
        expanded = self._node("Gelu", self._linear(hidden, expand), domain=_FUSED)
        return self._add_and_norm(self._linear(expanded, contract), hidden, norm)

    def classifier(self, hidden: str) -> str:
        product = self._node("MatMul", hidden, self._constant(self._tensor("classifier.weight").T))
        return self._node("Add", product, self._constant(self._tensor("classifier.bias")))

    def _linear(self, source: str, name: str) -> str:
        weight = self._tensor(f"{name}.weight")
        scales = np.maximum(np.abs(weight).max(axis=1), 1e-12) / np.float32(127)
        quantized = np.rint(weight.T / scales).astype(np.int8)
        inputs = [self._constant(quantized), self._constant(scales), "", self._constant(self._tensor(f"{name}.bias"))]
        return self._node("DynamicQuantizeMatMul", source, *inputs, domain=_FUSED)

    def _add_and_norm(self, source: str, skip: str, name: str) -> str:
        scale, shift = (self._constant(self._tensor(f"{name}.{part}")) for part in ("weight", "bias"))
        epsilon = self._checkpoint.epsilon
        return self._node("SkipLayerNormalization", source, skip, scale, shift, domain=_FUSED, epsilon=epsilon)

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
        return np.asarray(self._tensors.get_tensor(self._stored_name[name]), np.float32)

    def _plain_name(self, name: str) -> str:
        name = name.removeprefix(f"{self._checkpoint.family}.")
        return name.replace(".gamma", ".weight").replace(".beta", ".bias")  # The names in older checkpoints.
