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
QUICK_GELU, QUICK_GELU_GAIN = "quick_gelu", np.float32(1.702)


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

    def products(self, x: str, *weights: np.ndarray, floor: float | None = None) -> list[str]:
        """`x @ weight.T` for each, in int8. `floor` is the most that x can fall below zero, if known."""
        largest = self.op("ReduceMax", x if floor else self.op("Abs", x), [-1])
        scale = self.op("Div", self.op("Max", largest, np.float32(floor or 1e-6)), np.float32(127))
        zero = np.uint8(128)
        zeros = self.op("Expand", zero, self.op("Shape", scale))
        rows = self.op("QuantizeLinear", x, scale, zeros, axis=2, block_size=weights[0].shape[1])
        results = []
        for weight in weights:
            columns, steps = quantise(weight, WEIGHT_LIMIT)
            factors = rows, columns.T, np.float32(1), steps[:, 0], zero
            results.append(self.op("Mul", self.op("MatMulIntegerToFloat", *factors, domain=MICROSOFT), scale))
        return results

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
        opsets = [helper.make_opsetid("", 21), helper.make_opsetid(MICROSOFT, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=10).SerializeToString()


def quantise(rows: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray]:
    steps = np.maximum(np.abs(rows).max(axis=1, keepdims=True), 1e-8) / np.float32(limit)
    return np.rint(rows / steps).astype(np.int8), steps


def is_bert_shaped(config: Any) -> bool:
    return config.model_type in {"bert", "roberta", "xlm-roberta"} and config.hidden_act in {
        "gelu",
        QUICK_GELU,
    }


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
    def add_and_normalise(x: str, skip: str, block: str) -> str:
        x = graph.op("Add", graph.op("Add", x, own[f"{block}.dense.bias"]), skip)
        norm = own[f"{block}.LayerNorm.weight"], own[f"{block}.LayerNorm.bias"]
        # Not SkipLayerNormalization, whose kernel takes five times as long as these three together.
        return graph.op("LayerNormalization", x, *norm, epsilon=config.layer_norm_eps)

    weights, biases = (
        [own[f"attention.self.{role}.{part}"] for role in ("query", "key", "value")]
        for part in ("weight", "bias")
    )
    inputs = *graph.products(hidden, *weights), np.concatenate(biases)
    attended = graph.op("MultiHeadAttention", *inputs, num_heads=config.num_attention_heads, domain=MICROSOFT)
    [attended] = graph.products(attended, own["attention.output.dense.weight"])
    hidden = add_and_normalise(attended, hidden, "attention.output")

    # The quick GELU is SiLU between a gain and its inverse. Those go into the weights, for the faster kernel.
    quick = config.hidden_act == QUICK_GELU
    gain = QUICK_GELU_GAIN if quick else 1
    [wide] = graph.products(hidden, own["intermediate.dense.weight"] * gain)
    wide = graph.op("Add", wide, own["intermediate.dense.bias"] * gain)
    wide = graph.op("QuickGelu", wide, alpha=1.0, domain=MICROSOFT) if quick else graph.op("Gelu", wide)
    [narrow] = graph.products(wide, own["output.dense.weight"] / gain, floor=0.17 * float(gain))
    return add_and_normalise(narrow, hidden, "output")
