"""Writes a BERT-shaped network as an int8 ONNX graph, with fused attention.

Activations get a scale for each token. onnxruntime's own dynamic quantisation takes one scale for the
batch, which makes a text's labels depend on its neighbours.
"""

from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

MICROSOFT = "com.microsoft"
# Processors without VNNI add pairs of products in 16 bits, which weights past 64 could overflow.
WEIGHT_LIMIT = 64


class Graph:
    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def op(self, kind: str, *inputs: Any, name: str = "", domain: str = "", **attributes: Any) -> str:
        """Adds a node and returns its output's name. An input is such a name, or a constant."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        name = name or f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [name], domain=domain, **attributes))
        return name

    def _constant(self, value: Any) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), f"c{len(self.constants)}"))
        return self.constants[-1].name

    def product(self, x: str, weight: np.ndarray, floor: float | None = None) -> str:
        """`x @ weight.T` in int8. `floor` is the most that x can fall below zero, where that is known."""
        largest = self.op("ReduceMax", x if floor else self.op("Abs", x), [-1])
        scale = self.op("Max", largest, np.float32(floor or 1e-6))
        step, zero = np.float32(1 / 127), np.uint8(128)
        rows = self.op("QuantizeLinear", self.op("Div", x, scale), step, zero)
        columns, steps = quantise(weight, WEIGHT_LIMIT)
        product = self.op("MatMulIntegerToFloat", rows, columns.T, step, steps[:, 0], zero, domain=MICROSOFT)
        return self.op("Mul", product, scale)

    def serialise(self, widths: dict[str, int]) -> bytes:
        outputs = {name: ["texts", "tokens", width] for name, width in widths.items()}
        graph = helper.make_graph(
            self.nodes,
            "newsmonitor",
            [helper.make_tensor_value_info("ids", TensorProto.INT64, ["texts", "tokens"])],
            [
                helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)
                for name, shape in outputs.items()
            ],
            self.constants,
        )
        opsets = [helper.make_opsetid("", 18), helper.make_opsetid(MICROSOFT, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString()


def quantise(rows: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray]:
    steps = np.maximum(np.abs(rows).max(axis=1, keepdims=True), 1e-8) / np.float32(limit)
    return np.rint(rows / steps).astype(np.int8), steps


def is_bert_shaped(config: Any) -> bool:
    return config.model_type in {"bert", "roberta", "xlm-roberta"} and config.hidden_act == "gelu"


def bert_graph(config: Any, weights: dict[str, np.ndarray], max_tokens: int) -> bytes:
    """`weights` is the state of a `Network`. The graph takes texts of equal length, with no padding."""
    graph = Graph()
    hidden = _embeddings(graph, config, weights, max_tokens)
    for layer in range(config.num_hidden_layers):
        prefix = f"encoder.encoder.layer.{layer}."
        hidden = _layer(graph, config, {k.removeprefix(prefix): v for k, v in weights.items()}, hidden)

    heads = graph.op("MatMul", hidden, weights["heads.weight"].T)
    graph.op("Add", heads, weights["heads.bias"], name="heads")
    graph.op("Identity", hidden, name="states")
    return graph.serialise({"heads": len(weights["heads.bias"]), "states": config.hidden_size})


def _embeddings(graph: Graph, config: Any, weights: dict[str, np.ndarray], max_tokens: int) -> str:
    own = {name.removeprefix("encoder.embeddings."): value for name, value in weights.items()}
    table, steps = quantise(own["word_embeddings.weight"], 127)
    pieces = graph.op("Cast", graph.op("Gather", table, "ids"), to=TensorProto.FLOAT)
    pieces = graph.op("Mul", pieces, graph.op("Gather", steps, "ids"))
    first = 0 if config.model_type == "bert" else config.pad_token_id + 1
    places = own["position_embeddings.weight"][first:][:max_tokens] + own["token_type_embeddings.weight"][0]
    summed = graph.op("Add", pieces, graph.op("Slice", places, [0], graph.op("Shape", "ids", start=1), [0]))
    norm = own["LayerNorm.weight"], own["LayerNorm.bias"]
    return graph.op("LayerNormalization", summed, *norm, epsilon=config.layer_norm_eps)


def _layer(graph: Graph, config: Any, own: dict[str, np.ndarray], hidden: str) -> str:
    def add_and_normalise(x: str, skip: str, block: str, floor: float | None = None) -> str:
        x = graph.op("Add", graph.product(x, own[f"{block}.dense.weight"], floor), own[f"{block}.dense.bias"])
        norm = own[f"{block}.LayerNorm.weight"], own[f"{block}.LayerNorm.bias"]
        # Not SkipLayerNormalization, whose kernel takes five times as long as these three together.
        return graph.op("LayerNormalization", graph.op("Add", x, skip), *norm, epsilon=config.layer_norm_eps)

    weight, bias = (
        np.concatenate([own[f"attention.self.{role}.{part}"] for role in ("query", "key", "value")])
        for part in ("weight", "bias")
    )
    projected = graph.product(hidden, weight)
    width = config.hidden_size
    roles = [graph.op("Slice", projected, [i * width], [(i + 1) * width], [2]) for i in range(3)]
    heads = config.num_attention_heads
    attended = graph.op("MultiHeadAttention", *roles, bias, num_heads=heads, domain=MICROSOFT)
    hidden = add_and_normalise(attended, hidden, "attention.output")
    wide = graph.product(hidden, own["intermediate.dense.weight"])
    wide = graph.op("BiasGelu", wide, own["intermediate.dense.bias"], domain=MICROSOFT)
    return add_and_normalise(wide, hidden, "output", floor=0.17)
