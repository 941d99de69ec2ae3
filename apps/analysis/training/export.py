"""Turns a trained network into the file that `Model` runs, with calibrated confidences."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer

from apps.analysis.model import LabelSet, Model
from apps.analysis.model.decoding import probabilities
from apps.analysis.model.file import Manifest, ModelFile
from apps.analysis.training.encoders import MAX_TOKENS
from apps.analysis.training.examples import Example
from apps.analysis.training.graph import bert_graph, is_bert_shaped
from apps.analysis.training.network import Network

TEMPERATURES = np.geomspace(0.2, 5, 161)


def export(network: Network, tokenizer: Tokenizer, valid: Sequence[Example], path: Path) -> None:
    network = network.cpu().eval()
    if is_bert_shaped(network.encoder.config):
        weights = {name: value.numpy() for name, value in network.state_dict().items()}
        graph = bert_graph(network.encoder.config, weights, MAX_TOKENS)
    else:
        graph = _traced_graph(network)
    pieces = tokenizer.to_str().encode()
    encoder = _digest(graph + pieces)
    manifest = Manifest("", encoder, network.tasks.sets, network.tasks.kinds, network.transitions().tolist())

    # Calibrated on what the quantised graph says, since that is what users will run.
    model = Model(ModelFile(manifest, pieces, graph))
    manifest = replace(manifest, sets=[_calibrated(each, model, valid) for each in manifest.sets])
    ModelFile(replace(manifest, version=_digest(repr(manifest).encode())), pieces, graph).write(path)


def _calibrated(label_set: LabelSet, model: Model, valid: Sequence[Example]) -> LabelSet:
    """The set with the temperature under which the true labels are most likely."""
    slug = label_set.slug
    if not (examples := [example for example in valid if slug in example.labels]):
        return label_set
    scores = model.scores([example.text for example in examples])[slug].astype(np.float64)
    truth = np.array([[label in each.values(slug) for label in label_set.labels] for each in examples])

    def likelihood(temperature: float) -> float:
        chances = probabilities(scores / temperature, label_set.multi)
        right = np.where(truth, chances, 1 - chances) if label_set.multi else chances[truth]
        return np.log(right + 1e-12).sum()

    return replace(label_set, temperature=round(float(max(TEMPERATURES, key=likelihood)), 3))


class _Traced(torch.nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, ids: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        states = self.network.encoder(input_ids=ids)[0]
        return self.network.heads(states), states


def _traced_graph(network: Network) -> bytes:
    """For encoders of any other shape: slower and larger, since it is not quantised."""
    program = torch.onnx.export(
        _Traced(network).eval(),
        (torch.full((2, 8), 5),),
        input_names=["ids"],
        output_names=["heads", "states"],
        dynamic_shapes=({0: "texts", 1: "tokens"},),
        verbose=False,
    )
    return program.model_proto.SerializeToString()


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]
