"""From labelled examples to a model file, on any encoder."""

from collections.abc import Sequence
from pathlib import Path

import torch

from apps.analysis.training.dataset import Dataset, Tasks
from apps.analysis.training.encoders import MINILM, load_encoder, load_tokenizer
from apps.analysis.training.examples import Example
from apps.analysis.training.export import export
from apps.analysis.training.network import Network
from apps.analysis.training.splits import check_counts, check_known, hold_out
from apps.analysis.training.trainer import Report, Schedule, fit
from newsmonitor.errors import UserError


def finetune(
    train: Sequence[Example],
    valid: Sequence[Example] | None,
    output: Path,
    schedule: Schedule,
    encoder: str = MINILM,
    layers: int | None = None,
    keep_case: bool = False,
    report: Report = print,
) -> list[dict[str, float]]:
    """Writes `output` and returns each epoch's validation scores. With no `valid`, a tenth is held out."""
    tasks = Tasks.of(train)
    check_counts(train, tasks.sets)
    if not valid:
        train, valid = hold_out(train, schedule.seed)
    _check_valid(valid, tasks)
    torch.manual_seed(schedule.seed)
    tokenizer = load_tokenizer(encoder, keep_case)
    network = Network(load_encoder(encoder, layers), tasks)
    # They are most of a multilingual encoder's weights, and a few thousand texts would teach them little.
    network.encoder.get_input_embeddings().requires_grad_(False)
    datasets = [Dataset.labelled(tokenizer, examples, tasks) for examples in (train, valid)]
    history = fit(network, datasets[0], datasets[1], schedule, Path(f"{output}.checkpoint"), report)
    export(network, tokenizer, valid, output)
    return history


def _check_valid(valid: Sequence[Example], tasks: Tasks) -> None:
    check_known(valid, tasks.sets, "validation")
    slugs = {each.slug for each in tasks.sets}
    if not any(
        slugs & example.labels.keys() or (tasks.kinds and example.spans is not None) for example in valid
    ):
        raise UserError("The validation examples have none of the label sets or entities being trained.")
