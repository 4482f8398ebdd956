"""An int8 ONNX graph from the weights of a BERT or DeBERTa-v3 model, made without PyTorch.

The graph takes a batch of texts of one length, with no padding. It gives a classifier's logits, or else a vector for
each token. Each token is quantised by a scale of its own, so nothing in a text's output depends on its batch.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

_FUSED = "com.microsoft"  # ONNX Runtime's own operators
_LARGEST = 127
# Without VNNI, x86 sums pairs of products in 16 bits, which weights of eight bits would overflow.
_LARGEST_WEIGHT = 63

Weights = NDArray[np.float32]


def convert(config_file: Path, weights_file: Path) -> bytes:
    config = json.loads(config_file.read_bytes())
    graph = {"bert": _Bert, "deberta-v2": _Deberta}[config["model_type"]](load_file(weights_file), config)
    is_classifier = config["architectures"][0].endswith("ForSequenceClassification")
    tokens = graph.embeddings()
    for number in range(layers := config["num_hidden_layers"]):
        tokens = graph.layer(tokens, f"encoder.layer.{number}", first_only=is_classifier and number == layers - 1)
    return graph.serialised(graph.classifier(tokens) if is_classifier else tokens)


class _Bert:
    """Devlin et al. (2019). Each method adds nodes, and returns the name of their output."""

    PREFIX, PROJECTION, POOLING = "bert.", "", "Tanh"

    def __init__(self, weights: dict[str, Weights], config: dict[str, Any]) -> None:
        self.weights = {name.removeprefix(self.PREFIX): value for name, value in weights.items()}
        self.heads, self.epsilon = config["num_attention_heads"], config["layer_norm_eps"]
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self.length = self.node("Shape", "input_ids", start=1)

    def embeddings(self) -> str:
        positions = self.node("Slice", self.weights["embeddings.position_embeddings.weight"], [0], self.length)
        types = self.node("Gather", self.weights["embeddings.token_type_embeddings.weight"], "token_type_ids")
        return self.add_and_normalise(self.words(), self.node("Add", positions, types), "embeddings")

    def words(self) -> str:
        table, scales = _quantised(self.weights["embeddings.word_embeddings.weight"], _LARGEST)
        rows = self.node("Cast", self.node("Gather", table, "input_ids"), to=TensorProto.FLOAT)
        return self.node("Mul", rows, self.node("Gather", scales, "input_ids"))

    def layer(self, tokens: str, name: str, first_only: bool) -> str:
        """A classifier reads only the first token of the last layer."""
        names = [f"{name}.attention.self.{part}{self.PROJECTION}" for part in ("query", "key", "value")]
        attended = self.attention(self.dense(tokens, *names), names)
        if first_only:
            attended, tokens = (self.node("Gather", rows, [0], axis=1) for rows in (attended, tokens))
        (attended,) = self.dense(attended, f"{name}.attention.output.dense")
        tokens = self.add_and_normalise(attended, tokens, f"{name}.attention.output")
        wide = self.node("Gelu", *self.dense(tokens, f"{name}.intermediate.dense"), domain=_FUSED)
        (narrow,) = self.dense(wide, f"{name}.output.dense")
        return self.add_and_normalise(narrow, tokens, f"{name}.output")

    def attention(self, projections: list[str], names: list[str]) -> str:
        return self.node("MultiHeadAttention", *projections, domain=_FUSED, num_heads=self.heads)

    def classifier(self, tokens: str) -> str:
        domain = _FUSED if self.POOLING == "Gelu" else ""
        return self.dense(self.node(self.POOLING, *self.dense(tokens, "pooler.dense"), domain=domain), "classifier")[0]

    def dense(self, tokens: str, *names: str) -> list[str]:
        """One output for each named layer."""
        largest = self.node("ReduceMax", self.node("Abs", tokens), axes=[-1])
        step, zero = np.float32(1 / _LARGEST), np.uint8(128)
        whole = self.node("QuantizeLinear", self.node("Div", tokens, largest), step, zero)
        outputs = []
        for weight, bias in map(self.parameters, names):
            matrix, scales = _quantised(weight, _LARGEST_WEIGHT)
            product = self.node("MatMulIntegerToFloat", whole, matrix.T, step, scales.ravel(), zero, domain=_FUSED)
            outputs.append(self.node("Add", self.node("Mul", product, largest), bias))
        return outputs

    def add_and_normalise(self, tokens: str, skipped: str, name: str) -> str:
        parameters = self.parameters(f"{name}.LayerNorm")
        return self.node("SkipLayerNormalization", tokens, skipped, *parameters, domain=_FUSED, epsilon=self.epsilon)

    def parameters(self, name: str) -> tuple[Weights, Weights]:
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """An input is the name of an earlier output, or a constant."""
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        output = f"{operator}-{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def constant(self, value: Any) -> str:
        name = f"constant-{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def serialised(self, output: str) -> bytes:
        names = ("input_ids", "token_type_ids")
        inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, ["texts", "tokens"]) for name in names]
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self.nodes, "transformer", inputs, outputs, self.constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
        return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString())


class _Deberta(_Bert):
    """He et al. (2021): attention also compares each token with its distance from the other.

    Distances of over 128 tokens share embeddings, which is left out here. So 128 tokens is the most that it can read.
    """

    PREFIX, PROJECTION, POOLING = "deberta.", "_proj", "Gelu"

    def embeddings(self) -> str:
        table = self.weights["encoder.rel_embeddings.weight"]
        gain, bias = self.parameters("encoder.LayerNorm")
        centred = table - table.mean(axis=1, keepdims=True)
        self.distances = centred / np.sqrt(table.var(axis=1, keepdims=True) + self.epsilon) * gain + bias
        # A text needs the rows for distances from -length to length. `self.rows[i, j]` is that of i - j among them.
        middle = [len(table) // 2]
        self.span = self.node("Sub", middle, self.length), self.node("Add", middle, self.length)
        places = self.node("Range", 0, self.node("Squeeze", self.length), 1)
        self.rows = self.node("Add", self.node("Sub", self.node("Unsqueeze", places, [1]), places), self.length)
        parameters = self.parameters("embeddings.LayerNorm")
        return self.node("LayerNormalization", self.words(), *parameters, epsilon=self.epsilon)

    def attention(self, projections: list[str], names: list[str]) -> str:
        to_distance = self.against_distances(projections[0], names[1], self.rows)
        from_distance = self.against_distances(projections[1], names[0], self.node("Transpose", self.rows))
        scale = (3 * self.distances.shape[1] / self.heads) ** -0.5
        bias = self.node("Add", to_distance, self.node("Transpose", from_distance, perm=[0, 1, 3, 2]))
        inputs = [*projections, "", "", self.node("Mul", bias, np.float32(scale))]
        return self.node("MultiHeadAttention", *inputs, domain=_FUSED, num_heads=self.heads, scale=scale)

    def against_distances(self, tokens: str, name: str, rows: str) -> str:
        """For each text, head, i and j: the product of token i with the distance `rows[i, j]`, projected by `name`."""
        weight, bias = self.parameters(name)
        table = (self.distances @ weight.T + bias).reshape(len(self.distances), self.heads, -1).transpose(1, 2, 0)
        by_head = self.node("Transpose", self.node("Reshape", tokens, [0, 0, self.heads, -1]), perm=[0, 2, 1, 3])
        products = self.node("MatMul", by_head, self.node("Slice", table, *self.span, [2]))
        shape = self.node("Concat", self.node("Shape", products, end=3), self.length, axis=0)
        return self.node("GatherElements", products, self.node("Expand", rows, shape), axis=3)


def _quantised(matrix: Weights, largest: int) -> tuple[NDArray[np.int8], Weights]:
    """Whole numbers up to `largest`, and a column with each row's scale."""
    scales = np.maximum(matrix.max(axis=1), -matrix.min(axis=1)).clip(min=1e-12)[:, None] / largest
    return np.round(matrix / scales).astype(np.int8), scales
