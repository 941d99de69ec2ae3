"""From labelled examples to a model file, on any encoder."""

import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import torch

from apps.analysis.training.dataset import Dataset, Tasks
from apps.analysis.training.encoders import MINILM, load_encoder, load_tokenizer
from apps.analysis.training.examples import Example
from apps.analysis.training.export import export
from apps.analysis.training.network import Network
from apps.analysis.training.trainer import Report, Schedule, fit
from newsmonitor.errors import UserError

FEWEST_TEXTS = 10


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
    _check_counts(train, tasks)
    if not valid:
        train, valid = hold_out(train, schedule.seed)
    _check_known(valid, tasks)
    torch.manual_seed(schedule.seed)
    tokenizer = load_tokenizer(encoder, keep_case)
    network = Network(load_encoder(encoder, layers), tasks)
    datasets = [Dataset.labelled(tokenizer, examples, tasks) for examples in (train, valid)]
    history = fit(network, datasets[0], datasets[1], schedule, Path(f"{output}.checkpoint"), report)
    export(network, tokenizer, valid, output)
    return history


def hold_out(examples: Sequence[Example], seed: int) -> tuple[list[Example], list[Example]]:
    """Nine tenths and one tenth, with all repeats of a text on one side."""
    texts = sorted({example.text.casefold() for example in examples})
    if len(texts) < FEWEST_TEXTS:
        raise UserError(f"Training needs at least {FEWEST_TEXTS} different texts, and has {len(texts)}.")
    held = set(random.Random(seed).sample(texts, len(texts) // 10))
    return (
        [example for example in examples if example.text.casefold() not in held],
        [example for example in examples if example.text.casefold() in held],
    )


def _check_counts(train: Sequence[Example], tasks: Tasks) -> None:
    """A label that turns up once is most likely mistyped, or a column of remarks taken for a set."""
    for each in tasks.sets:
        counts = Counter(value for row in train if each.slug in row.labels for value in row.values(each.slug))
        if lone := [label for label, count in counts.items() if count == 1]:
            raise UserError(
                f"Only one example has the label '{lone[0]}' of '{each.slug}'. Mend it or add more."
            )


def _check_known(valid: Sequence[Example], tasks: Tasks) -> None:
    for each in tasks.sets:
        used = {
            value for example in valid if each.slug in example.labels for value in example.values(each.slug)
        }
        if unknown := sorted(used - set(each.labels)):
            raise UserError(
                f"The validation label '{unknown[0]}' of '{each.slug}' is in no training example."
            )
    slugs = {each.slug for each in tasks.sets}
    if not any(
        slugs & example.labels.keys() or (tasks.kinds and example.spans is not None) for example in valid
    ):
        raise UserError("The validation examples have none of the label sets or entities being trained.")
