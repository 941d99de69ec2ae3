"""The one training loop, for the shipped model's teachers and student and for users' own models."""

import hashlib
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch

from apps.analysis.model import decoding
from apps.analysis.scoring import Tally
from apps.analysis.training.dataset import Dataset, Tasks
from apps.analysis.training.network import Network

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
WARM_UP = 0.06
CHECKPOINT_SECONDS = 180
REPORT_SECONDS = 20

Report = Callable[[str], None]


@dataclass(frozen=True)
class Schedule:
    rate: float = 1e-4
    epochs: int = 4
    batch: int = 32
    patience: int | None = None  # Stop after so many epochs with no gain in validation, and keep the best.
    minutes: float | None = None  # Hurry the learning rate down so as to end by then.
    crf: bool = True
    dropout: float = 0.1
    frozen: int = 0  # The embeddings and so many of the lowest layers stay as they are, which saves time.
    seed: int = 0


@dataclass
class Position:
    """How far a run has come."""

    step: int = 0
    seconds: float = 0.0
    history: list[dict[str, float]] = field(default_factory=list)  # Validation scores after each epoch.
    best: dict[str, torch.Tensor] | None = None

    def epochs_since_best(self) -> int:
        totals = [sum(scores.values()) for scores in self.history]
        return len(totals) - 1 - totals.index(max(totals)) if totals else 0


def fit(
    network: Network,
    train: Dataset,
    valid: Dataset,
    schedule: Schedule,
    checkpoint: Path,
    report: Report = print,
) -> list[dict[str, float]]:
    """Trains in place and returns each epoch's validation scores.

    Run again after an interruption, with the same data and schedule, it goes on from `checkpoint`.
    """
    torch.manual_seed(schedule.seed)
    for module in network.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = schedule.dropout
    if schedule.frozen:
        for part in (network.encoder.embeddings, network.encoder.encoder.layer[: schedule.frozen]):
            part.requires_grad_(False)
    run = _fingerprint(network, train, schedule)
    train, valid = train.to(DEVICE), valid.to(DEVICE)
    optimiser = _optimiser(network.to(DEVICE), schedule.rate)
    rates = [group["lr"] for group in optimiser.param_groups]
    per_epoch = math.ceil(len(train) / schedule.batch)
    steps = per_epoch * schedule.epochs

    at = Position()
    if checkpoint.exists() and (saved := torch.load(checkpoint, "cpu", weights_only=True))["run"] == run:
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
        at = Position(**saved["position"])
        report(f"Resuming at step {at.step} of {steps}.")
    started = time.monotonic() - at.seconds
    saved_at = reported_at = at.seconds

    def done() -> float:
        return max(at.step / steps, at.seconds / (60 * (schedule.minutes or math.inf)))

    while done() < 1 and at.epochs_since_best() < (schedule.patience or math.inf):
        epoch, first = divmod(at.step, per_epoch)
        network.train()
        for rows in train.batches(schedule.batch, seed=1000 * schedule.seed + epoch)[first:]:
            if at.seconds - saved_at >= CHECKPOINT_SECONDS:
                state = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
                save({"run": run, "position": vars(at), **state}, checkpoint)
                saved_at = at.seconds
            pace = min((done() + 1 / steps) / WARM_UP, 1 - done())
            for group, rate in zip(optimiser.param_groups, rates, strict=True):
                group["lr"] = rate * pace
            loss = _step(network, optimiser, train.batch(*rows), schedule.crf)
            at.step, at.seconds = at.step + 1, time.monotonic() - started
            if at.seconds - reported_at >= REPORT_SECONDS:
                report(f"Step {at.step} of {steps}, {done():.0%} done: loss {loss.item():.3f}")
                reported_at = at.seconds
            if done() >= 1:
                break
        at.history.append(validate(network.tasks, infer(network, valid), valid, network.transitions()))
        report(f"Epoch {epoch + 1}, step {at.step}: {describe(at.history[-1])}")
        if schedule.patience and not at.epochs_since_best():
            at.best = {name: value.to("cpu", copy=True) for name, value in network.state_dict().items()}

    if at.best:
        network.load_state_dict(at.best)
    checkpoint.unlink(missing_ok=True)
    return at.history


@torch.no_grad()
def infer(network: Network, data: Dataset, names: tuple[str, ...] = ("scores", "tags")) -> dict[str, Any]:
    """The network's outputs for every row, in order, in half precision on the CPU."""
    network.to(DEVICE).eval()
    data = Dataset(data.ids, data.anchors).to(DEVICE)
    shapes = {
        "scores": (network.tasks.labels,),
        "tags": (data.anchors.shape[1], network.tasks.tags),
        "vector": (network.heads.in_features,),
    }
    results = {name: torch.zeros(len(data), *shapes[name], dtype=torch.half, device=DEVICE) for name in names}
    for rows, tokens, words in data.batches(2048 if DEVICE.type == "cuda" else 64):
        outputs = _forward(network, data.batch(rows, tokens, words))
        for name, result in results.items():
            result[rows, : outputs[name].shape[1]] = outputs[name].half()
    return {name: result.cpu() for name, result in results.items()}


def validate(tasks: Tasks, outputs: dict[str, Any], data: Dataset, transitions: Any) -> dict[str, float]:
    """Macro-F1 for a set with one label to a text; micro-F1 for other sets and for entities."""
    scores = {}
    data = data.to(torch.device("cpu"))
    for each, columns in tasks.columns():
        target = data.targets["scores"][:, columns]
        if (known := ~target[:, 0].isnan()).any():
            truth = [[each.labels[i] for i in row.nonzero()[0]] for row in target[known].numpy()]
            said = decoding.answers(each, outputs["scores"][known, columns].numpy())
            tally = Tally(truth, [answer.values for answer in said])
            scores[each.slug] = (tally.micro_f1() if each.multi else tally.macro_f1()).value
    target = data.targets["tags"]
    if tasks.kinds and (known := ~target[:, 0, 0].isnan()).any():
        lengths = (data.anchors[known] >= 0).sum(dim=1).numpy()
        words = [(i, i + 1) for i in range(target.shape[1])]
        paths = decoding.best_paths(outputs["tags"][known].float().numpy(), lengths, transitions)
        true_spans, said_spans = (
            [decoding.spans(path, words, tasks.kinds) for path in side.tolist()]
            for side in (target[known].argmax(dim=2), paths)
        )
        scores["entities"] = Tally(true_spans, said_spans, lambda span: span.kind).micro_f1().value
    return scores


def describe(scores: dict[str, float]) -> str:
    return ", ".join(f"{name} F1 {value:.3f}" for name, value in scores.items())


def save(value: Any, path: Path) -> None:
    """By rename, so that an interruption never leaves half a file to resume from."""
    partial = path.with_name(f"{path.name}.partial")
    torch.save(value, partial)
    partial.replace(path)


def _forward(network: Network, batch: Dataset) -> dict[str, torch.Tensor]:
    if DEVICE.type == "cuda":
        half = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        half = torch.cpu.get_capabilities().get("avx512_bf16", False)
    with torch.autocast(DEVICE.type, torch.bfloat16, enabled=half):
        return network(batch)


def _step(network: Network, optimiser: Any, batch: Dataset, crf: bool) -> torch.Tensor:
    loss = network.loss(batch, _forward(network, batch), crf)
    loss.backward()
    torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
    optimiser.step()
    optimiser.zero_grad()
    return loss


def _optimiser(network: Network, rate: float) -> Any:
    groups = [
        {"params": network.encoder.parameters(), "lr": rate},
        # These start from nothing, and at the encoder's rate they would hardly move.
        {"params": network.heads.parameters(), "lr": max(rate, 3e-4)},
        {"params": network.crf.parameters(), "lr": max(rate, 1e-2)},
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)


def _fingerprint(network: Network, train: Dataset, schedule: Schedule) -> str:
    """Tells this run from another that left a checkpoint in the same place."""
    config = network.encoder.config
    digest = hashlib.sha256(
        repr((schedule, network.tasks, config.name_or_path, config.num_hidden_layers)).encode()
    )
    every = max(1, len(train) // 100_000)
    for tensor in (train.ids, *train.targets.values()):
        digest.update(tensor[::every].cpu().numpy().tobytes())
    return digest.hexdigest()
