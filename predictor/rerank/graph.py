"""Writes BERT (Devlin et al. 2019) as an ONNX graph with 8-bit weights, from its safetensors.

The graph takes one sequence: token `ids`, their `positions`, a matrix to add to the `attention`
scores, and the tokens whose predictions are `wanted`.
"""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from .folder import GRAPH, WEIGHTS

# x86 processors without VNNI add pairs of products in 16 bits, so the weights leave a bit free.
_LARGEST_WEIGHT, _LARGEST_INPUT = 63, 127
_CONTRIB = "com.microsoft"


def write_graph(
    tensor: Callable[[str], np.ndarray],
    config: dict[str, Any],
    kept: Sequence[int],
    folder: Path,
    on_layer: Callable[[], object],
) -> None:
    """Of the vocabulary, only the `kept` tokens are taken."""
    graph = _Builder(tensor, config)
    embeddings = tensor("bert.embeddings.word_embeddings.weight")[kept]
    hidden = graph.embed(embeddings)
    for number in range(layers := config["num_hidden_layers"]):
        hidden = graph.layer(hidden, f"bert.encoder.layer.{number}", is_last=number == layers - 1)
        on_layer()
    hidden = graph.gelu(graph.dense(hidden, "cls.predictions.transform.dense"))
    hidden = graph.normalise(hidden, "cls.predictions.transform")
    logits = graph.product(hidden, embeddings, tensor("cls.predictions.bias")[kept])
    model = graph.model(graph.node("LogSoftmax", logits))
    onnx.save(model, folder / GRAPH, save_as_external_data=True, location=WEIGHTS)


class _Builder:
    """Each method adds nodes, and gives the name of their result."""

    def __init__(self, tensor: Callable[[str], np.ndarray], config: dict[str, Any]) -> None:
        self._tensor, self._config = tensor, config
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def node(self, kind: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        name = f"n{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [name], name, **attributes))
        return name

    def embed(self, embeddings: np.ndarray) -> str:
        node, (numbers, scales) = self.node, _quantised(embeddings)
        words = node("Cast", node("Gather", numbers, "ids"), to=TensorProto.FLOAT)
        words = node("Mul", words, node("Gather", scales[:, None], "ids"))
        positions = self._tensor("bert.embeddings.position_embeddings.weight")
        positions = positions + self._tensor("bert.embeddings.token_type_embeddings.weight")[0]
        summed = node("Add", words, node("Gather", positions, "positions"))
        return self.normalise(summed, "bert.embeddings")

    def layer(self, hidden: str, name: str, is_last: bool) -> str:
        node, attended = self.node, self._attend(hidden, f"{name}.attention.self")
        if is_last:
            hidden, attended = node("Gather", hidden, "wanted"), node("Gather", attended, "wanted")
        hidden = node("Add", hidden, self.dense(attended, f"{name}.attention.output.dense"))
        hidden = self.normalise(hidden, f"{name}.attention.output")
        inner = self.gelu(self.dense(hidden, f"{name}.intermediate.dense"))
        hidden = node("Add", hidden, self.dense(inner, f"{name}.output.dense"))
        return self.normalise(hidden, f"{name}.output")

    def dense(self, hidden: str, *names: str) -> str:
        weights, biases = (
            np.concatenate([self._tensor(f"{name}.{part}") for name in names])
            for part in ("weight", "bias")
        )
        return self.product(hidden, weights, biases)

    def product(self, hidden: str, weights: np.ndarray, biases: np.ndarray) -> str:
        """Each token is scaled by itself: BERT has a few whose values dwarf all the others'."""
        node, (numbers, scales) = self.node, _quantised(weights)
        sizes = node("ReduceMax", node("Abs", hidden), axes=[1])
        step, zero = np.array(1 / _LARGEST_INPUT, np.float32), np.array(_LARGEST_INPUT, np.uint8)
        inputs = node("QuantizeLinear", node("Div", hidden, sizes), step, zero)
        scaled = node(
            "MatMulIntegerToFloat", inputs, numbers.T, step, scales, zero, domain=_CONTRIB
        )
        return node("Add", node("Mul", scaled, sizes), biases)

    def gelu(self, hidden: str) -> str:
        return self.node("Gelu", hidden, domain=_CONTRIB)

    def normalise(self, hidden: str, name: str) -> str:
        scale, shift = (self._tensor(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        epsilon = self._config["layer_norm_eps"]
        return self.node("LayerNormalization", hidden, scale, shift, epsilon=epsilon)

    def model(self, output: str) -> onnx.ModelProto:
        value = helper.make_tensor_value_info
        inputs = [value(name, TensorProto.INT64, [None]) for name in ("ids", "positions", "wanted")]
        inputs.append(value("attention", TensorProto.FLOAT, [None, None]))
        outputs = [value(output, TensorProto.FLOAT, [None, None])]
        graph = helper.make_graph(self._nodes, "bert", inputs, outputs, self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=8)

    def _attend(self, hidden: str, name: str) -> str:
        node, width, heads = (
            self.node,
            self._config["hidden_size"],
            self._config["num_attention_heads"],
        )
        packed = self.dense(hidden, f"{name}.query", f"{name}.key", f"{name}.value")
        packed = node("Reshape", packed, np.array([-1, 3, heads, width // heads], np.int64))
        queries, keys, values = (
            node("Transpose", node("Gather", packed, np.array(part, np.int64), axis=1), perm=order)
            for part, order in enumerate(([1, 0, 2], [1, 2, 0], [1, 0, 2]))
        )
        scale = np.array(math.sqrt(heads / width), np.float32)
        scores = node("Add", node("Mul", node("MatMul", queries, keys), scale), "attention")
        mixed = node("Transpose", node("MatMul", node("Softmax", scores), values), perm=[1, 0, 2])
        return node("Reshape", mixed, np.array([-1, width], np.int64))

    def _constant(self, array: np.ndarray) -> str:
        self._constants.append(numpy_helper.from_array(array, f"c{len(self._constants)}"))
        return self._constants[-1].name


def _quantised(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row as 8-bit numbers, and the scale of each."""
    scales = np.maximum(np.abs(weights).max(axis=1), 1e-12) / _LARGEST_WEIGHT
    return np.rint(weights / scales[:, None]).astype(np.int8), scales.astype(np.float32)
