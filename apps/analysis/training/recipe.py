"""How the shipped model is made: teachers learn the labels, label two million texts, and teach a student.

Each step keeps its result in the work folder, so a run that was cut short goes on where it stopped.
Processes may share the folder: they wait for a step that another has begun.
"""

import csv
import fcntl
import gzip
import json
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer

from apps.analysis.model.words import WORD
from apps.analysis.training import encoders
from apps.analysis.training.augmentation import Augmenter, place_names, word_salads
from apps.analysis.training.dataset import Dataset, Tasks, known_targets
from apps.analysis.training.examples import Example, read_examples
from apps.analysis.training.export import export
from apps.analysis.training.network import Network
from apps.analysis.training.trainer import Report, Schedule, describe, fit, infer, save, validate
from newsmonitor.errors import UserError

INVENTED = Path(__file__).with_name("model-written.jsonl")
UNLABELLED = ("corpus.csv.gz", "recent.csv.gz", "titles-only.csv.gz")
VACCINES = re.compile("vaksin|vaccin|imunisasi|sinovac|astrazeneca|pfizer|moderna|booster", re.IGNORECASE)
HEALTH = re.compile(
    r"dbd|dengue|campak|tbc|stunting|keracunan|malaria|polio|wabah|pasien|kes\b", re.IGNORECASE
)
OUTPUTS = ("scores", "tags")
LAYERS = 6
MOST_WORDS = 32
SOFTENING = 2  # Divides the teachers' scores, so that the student sees their doubts.
TEACHING = Schedule(rate=3e-5, epochs=4, batch=128, crf=False)
DISTILLING = Schedule(rate=5e-4, epochs=8, batch=1024, crf=False, dropout=0.0)
FINISHING = Schedule(rate=6e-5, epochs=2, batch=1024, dropout=0.0)


@dataclass
class Recipe:
    data: Path
    work: Path
    report: Report = print
    teacher: str = "FacebookAI/xlm-roberta-large"
    student: str = encoders.MINILM
    english: str = "google-bert/bert-base-uncased"  # Only its vocabulary is used, as a list of words.
    teachers: int = 3
    augmented: int = 2_000_000
    teaching: Schedule = TEACHING
    distilling: Schedule = DISTILLING
    finishing: Schedule = FINISHING

    def build(self, output: Path, layers: int = LAYERS) -> None:
        if missing := [name for name in UNLABELLED if not (self.data / name).is_file()]:
            raise UserError(f"{self.data} has no {missing[0]}, which the recipe needs.")
        network = self.network("student", layers)
        network.load_state_dict(self.finished(layers))
        export(network, self.tokenizer("student"), self.valid, output)

    @cached_property
    def valid(self) -> list[Example]:
        return read_examples(self.data / "valid.jsonl")

    @cached_property
    def labelled(self) -> list[Example]:
        """Of the rows that are not about vaccines, some are marked as having no stance and no concern."""
        paths = (self.data / "train.jsonl", self.data / "train-sentiment.csv", INVENTED)
        rows = [row for path in paths for row in read_examples(path)]
        silent: dict[str, str | list[str]] = {"stance": "neutral", "concerns": []}
        return [
            row if index % 12 or VACCINES.search(row.text) else replace(row, labels=silent | row.labels)
            for index, row in enumerate(rows, 1)
        ]

    @cached_property
    def tasks(self) -> Tasks:
        return Tasks.of(self.labelled)

    @cached_property
    def lessons(self) -> list[Example]:
        """What the teachers learn from: the labelled rows, with the scarce kinds repeated."""
        augmenter = Augmenter([])
        relocated = [moved for row in self.labelled if (moved := augmenter.relocated(row))]
        vaccines = [row for row in self.labelled if VACCINES.search(row.text)]
        return self.labelled + relocated + vaccines + [row for row in vaccines if row.labels.get("concerns")]

    @cached_property
    def titles(self) -> list[str]:
        """Every real title once, the labelled ones first."""
        titles = [row.text for row in self.labelled]
        for name in UNLABELLED:
            with gzip.open(self.data / name, "rt", encoding="utf-8", newline="") as file:
                titles += [row["title"] for row in csv.DictReader(file)]
        held_out = {row.text for row in self.valid}
        return [title for title in dict.fromkeys(titles) if is_short(title) and title not in held_out]

    def english_words(self) -> list[str]:
        def make() -> list[str]:
            ranks = encoders.load_tokenizer(self.english, keep_case=False).get_vocab()
            words = sorted(ranks, key=ranks.__getitem__)
            return [word for word in words if word.isascii() and word.isalpha() and len(word) > 1]

        return self.step("english", make)

    def base(self, role: str) -> str:
        """The folder of the pretrained teacher or student, with its vocabulary cut."""
        folder = self.work / f"{role}-base"

        def make() -> None:
            areas, smaller = place_names()
            texts = self.titles + areas + smaller + self.english_words()
            encoders.trim_vocabulary(getattr(self, role), texts, role == "teacher", folder)

        self.step(f"{role}-base", make)
        return str(folder)

    def tokenizer(self, role: str) -> Tokenizer:
        """Teachers see letter case, which helps them find names. The student must do without."""
        return encoders.load_tokenizer(self.base(role), keep_case=role == "teacher")

    def network(self, role: str, layers: int | None = None) -> Network:
        return Network(encoders.load_encoder(self.base(role), layers), self.tasks)

    def texts(self) -> list[str]:
        """What the student reads: the real titles, then texts made from them, then English."""

        def make() -> list[str]:
            texts = self.titles.copy()
            for subject, share in ((re.compile(""), 0.72), (VACCINES, 0.11), (HEALTH, 0.07)):
                titles = list(filter(subject.search, self.titles))
                texts += filter(is_short, Augmenter(titles).texts(int(share * self.augmented)))
            return list(dict.fromkeys(texts + word_salads(self.english_words(), self.augmented // 10)))

        # As one string, since torch loads a list of millions slowly.
        return json.loads(self.step("texts", lambda: json.dumps(make())))

    def tokens(self, role: str) -> Dataset:
        def make() -> dict[str, Any]:
            return vars(Dataset.unlabelled(self.tokenizer(role), self.texts()))

        return Dataset(**self.step(f"{role}-tokens", make))

    def trained_teacher(self, seed: int) -> Network:
        torch.manual_seed(seed)
        network = self.network("teacher")

        def make() -> dict[str, torch.Tensor]:
            lessons = Dataset.labelled(self.tokenizer("teacher"), self.lessons, self.tasks)
            return self.train(f"teacher-{seed}", network, lessons, replace(self.teaching, seed=seed))

        network.load_state_dict(self.step(f"teacher-{seed}", make))
        return network

    def opinion(self, seed: int) -> dict[str, Any]:
        """Every teacher labels the real titles. They share the rest between them."""

        def make() -> dict[str, Any]:
            network, texts, real = self.trained_teacher(seed), self.tokens("teacher"), len(self.titles)
            rows = torch.cat([torch.arange(real), torch.arange(len(texts))[real + seed :: self.teachers]])
            return {
                "rows": rows,
                **infer(network, texts[rows]),
                "valid": infer(network, self.exam("teacher")),
            }

        return self.step(f"opinion-{seed}", make)

    def vectors(self) -> torch.Tensor:
        """The untuned student's vectors. Holding the student to them keeps it fit for topics and search."""

        def make() -> torch.Tensor:
            return infer(self.network("student"), self.tokens("student"), ("vector",))["vector"]

        return self.step("vectors", make)

    def targets(self) -> dict[str, torch.Tensor]:
        def make() -> dict[str, torch.Tensor]:
            opinions = [self.opinion(seed) for seed in range(self.teachers)]
            together = {
                name: sum(each["valid"][name] for each in opinions) / len(opinions) for name in OUTPUTS
            }
            plain = np.zeros((self.tasks.tags + 1, self.tasks.tags + 1))
            self.report(
                f"Teachers together: {describe(validate(self.tasks, together, self.exam('teacher'), plain))}"
            )

            scores, tags = (mean_opinion(opinions, name) / SOFTENING for name in OUTPUTS)
            for each, columns in self.tasks.columns():
                scores[:, columns] = (
                    scores[:, columns].sigmoid() if each.multi else scores[:, columns].softmax(1)
                )
            targets = {"scores": scores.half(), "tags": tags.softmax(dim=2).half()}
            # Where a title has a label, the label counts for as much as the teachers do.
            by_text = {row.text: row for row in self.labelled}
            rows = [by_text[title] for title in self.titles if title in by_text]
            for name, known in known_targets(rows, self.tasks, tags.shape[1]).items():
                taught = targets[name][: len(rows)]
                taught[:] = torch.where(known.isnan(), taught, (taught + known) / 2)
            return targets

        return self.step("targets", make)

    def taught_texts(self) -> Dataset:
        return replace(self.tokens("student"), targets={"vector": self.vectors(), **self.targets()})

    def distilled(self, layers: int) -> dict[str, torch.Tensor]:
        name = f"student-{layers}"
        return self.step(
            name,
            lambda: self.train(name, self.network("student", layers), self.taught_texts(), self.distilling),
        )

    def finished(self, layers: int) -> dict[str, torch.Tensor]:
        """A last pass over the real titles alone, which also fits the CRF."""

        def make() -> dict[str, torch.Tensor]:
            network = self.network("student", layers)
            network.load_state_dict(self.distilled(layers))
            real = self.taught_texts()[: len(self.titles)]
            return self.train(f"student-{layers}-finished", network, real, self.finishing)

        return self.step(f"student-{layers}-finished", make)

    def exam(self, role: str) -> Dataset:
        return Dataset.labelled(self.tokenizer(role), self.valid, self.tasks)

    def train(
        self, name: str, network: Network, data: Dataset, schedule: Schedule
    ) -> dict[str, torch.Tensor]:
        exam, checkpoint = self.exam(name.partition("-")[0]), self.work / f"{name}.checkpoint"
        fit(network, data, exam, schedule, checkpoint, lambda message: self.report(f"{name}: {message}"))
        return network.state_dict()

    def step(self, name: str, make: Callable[[], Any]) -> Any:
        self.work.mkdir(exist_ok=True)
        path = self.work / f"{name}.pt"
        with (self.work / f"{name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not path.exists():
                self.report(f"Making {name}")
                save(result := make(), path)
                return result
        return torch.load(path, "cpu", weights_only=True, mmap=True)


def is_short(text: str) -> bool:
    return len(text) <= 200 and len(WORD.findall(text)) <= MOST_WORDS


def mean_opinion(opinions: list[dict[str, Any]], name: str) -> torch.Tensor:
    votes = torch.bincount(torch.cat([each["rows"] for each in opinions]))
    total = torch.zeros(len(votes), *opinions[0][name].shape[1:])
    for each in opinions:
        total[each["rows"]] += each[name]
    return total / votes.view(-1, *[1] * (total.dim() - 1))
