"""Texts and their targets as tensors, which move to the GPU once and are batched there."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from tokenizers import Tokenizer
from torch.nn.utils.rnn import pad_sequence

from apps.analysis.model import LabelSet
from apps.analysis.model.words import MAX_CHARACTERS, WORD, encode
from apps.analysis.training.examples import Example
from apps.analysis.training.splits import label_sets
from newsmonitor.errors import UserError


@dataclass(frozen=True)
class Tasks:
    """What a network answers: its label sets and its kinds of entity."""

    sets: list[LabelSet]
    kinds: list[str]

    @classmethod
    def of(cls, examples: Sequence[Example]) -> Tasks:
        sets = label_sets(examples)
        kinds = sorted({span.kind for example in examples for span in example.spans or []})
        if not sets and not kinds:
            raise UserError("The examples have neither labels nor entities to learn.")
        return cls(sets, kinds)

    @property
    def tags(self) -> int:
        return 2 * len(self.kinds) + 1

    @property
    def labels(self) -> int:
        return sum(len(each.labels) for each in self.sets)

    def columns(self) -> list[tuple[LabelSet, slice]]:
        """Where each set lies in a row of scores."""
        ends = np.cumsum([0, *(len(each.labels) for each in self.sets)]).tolist()
        return [(each, slice(ends[i], ends[i + 1])) for i, each in enumerate(self.sets)]


@dataclass
class Dataset:
    """Targets are probabilities, so a teacher's opinion and a plain label are one thing. NaN is unknown.

    They are "scores" (texts, labels), "tags" (texts, words, tags) and "vector" (texts, width).
    """

    ids: torch.Tensor  # (texts, tokens), padded with -1
    anchors: torch.Tensor  # (texts, words), padded with -1
    targets: dict[str, torch.Tensor] = field(default_factory=dict)

    @classmethod
    def unlabelled(cls, tokenizer: Tokenizer, texts: Sequence[str]) -> Dataset:
        encoded = [encode(tokenizer, text) for text in texts]
        ids = np.full((len(texts), max(len(each.ids) for each in encoded)), -1, np.int32)
        anchors = np.full((len(texts), max(1, *(len(each.anchors) for each in encoded))), -1, np.int16)
        for row, each in enumerate(encoded):
            ids[row, : len(each.ids)] = each.ids
            anchors[row, : len(each.anchors)] = each.anchors
        return cls(torch.from_numpy(ids), torch.from_numpy(anchors))

    @classmethod
    def labelled(cls, tokenizer: Tokenizer, examples: Sequence[Example], tasks: Tasks) -> Dataset:
        data = cls.unlabelled(tokenizer, [example.text for example in examples])
        data.targets = known_targets(examples, tasks, data.anchors.shape[1])
        return data

    @classmethod
    def joined(cls, parts: Sequence[Dataset]) -> Dataset:
        """A target of the first part that another lacks is unknown there."""
        targets = {}
        for name, first in parts[0].targets.items():
            unknown = first.new_full((1, *first.shape[1:]), torch.nan)
            each = [part.targets.get(name, unknown.expand(len(part), *first.shape[1:])) for part in parts]
            targets[name] = _stack(each, torch.nan)
        return cls(
            _stack([part.ids for part in parts], -1), _stack([part.anchors for part in parts], -1), targets
        )

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, rows: torch.Tensor | slice) -> Dataset:
        return Dataset(self.ids[rows], self.anchors[rows], {k: v[rows] for k, v in self.targets.items()})

    def to(self, device: torch.device) -> Dataset:
        targets = {name: target.to(device) for name, target in self.targets.items()}
        return Dataset(self.ids.to(device), self.anchors.to(device), targets)

    def batches(self, size: int, seed: int | None = None) -> list[tuple[torch.Tensor, int, int]]:
        """Rows of like length, with the most tokens and words among them. A seed shuffles them."""
        tokens, words = ((part >= 0).sum(dim=1).cpu().numpy() for part in (self.ids, self.anchors))
        random = np.random.default_rng(seed)
        # Sorting on a blurred length keeps padding short, yet makes new batches in every epoch.
        order = np.argsort(tokens + (0 if seed is None else random.uniform(0, 4, len(self))), kind="stable")
        starts = np.arange(0, len(self), size)
        most_tokens, most_words = (np.maximum.reduceat(n[order], starts).tolist() for n in (tokens, words))
        rows = torch.from_numpy(order).to(self.ids.device).split(size)
        turns = range(len(starts)) if seed is None else random.permutation(len(starts))
        return [(rows[i], most_tokens[i], max(1, most_words[i])) for i in turns]

    def batch(self, rows: torch.Tensor, tokens: int, words: int) -> Dataset:
        targets = {k: (v[rows, :words] if k == "tags" else v[rows]).float() for k, v in self.targets.items()}
        return Dataset(self.ids[rows, :tokens].long(), self.anchors[rows, :words].long(), targets)


def known_targets(examples: Sequence[Example], tasks: Tasks, width: int) -> dict[str, torch.Tensor]:
    scores = np.full((len(examples), tasks.labels), np.nan, np.float16)
    for each, columns in tasks.columns():
        for row, example in enumerate(examples):
            if each.slug in example.labels:
                scores[row, columns] = [label in example.values(each.slug) for label in each.labels]
    tags = np.full((len(examples), width, tasks.tags), np.nan, np.float16)
    for row, example in enumerate(examples):
        if example.spans is not None:
            tags[row] = np.eye(tasks.tags)[word_tags(example, tasks.kinds, width)]
    return {"scores": torch.from_numpy(scores), "tags": torch.from_numpy(tags)}


def word_tags(example: Example, kinds: Sequence[str], width: int) -> list[int]:
    words = [word.span() for word in WORD.finditer(example.text[:MAX_CHARACTERS])][:width]
    tags = [0] * width
    for start, end, kind in example.spans or []:
        if kind in kinds:
            inside = [i for i, word in enumerate(words) if word[0] < end and word[1] > start]
            for i in inside:
                tags[i] = 2 * kinds.index(kind) + (1 if i == inside[0] else 2)
    return tags


def _stack(parts: Sequence[torch.Tensor], padding: float) -> torch.Tensor:
    return pad_sequence([row for part in parts for row in part], batch_first=True, padding_value=padding)
