"""How the shipped model is made: a teacher learns the labels, labels more titles, and teaches a student.

Each step keeps its result in the work folder, so a run that was cut short goes on where it stopped.
"""

import csv
import gzip
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from tokenizers import Tokenizer

from apps.analysis.model import Model
from apps.analysis.model.decoding import probabilities
from apps.analysis.model.words import WORD
from apps.analysis.training import encoders
from apps.analysis.training.augmentation import Augmenter, place_names, word_salads
from apps.analysis.training.dataset import Dataset, Tasks
from apps.analysis.training.examples import Example, read_examples
from apps.analysis.training.export import export
from apps.analysis.training.graph import QUICK_GELU
from apps.analysis.training.network import Network
from apps.analysis.training.trainer import Report, Schedule, fit, infer, save
from newsmonitor.errors import UserError

INVENTED = Path(__file__).with_name("model-written.jsonl")
UNLABELLED = ("corpus.csv.gz", "recent.csv.gz", "titles-only.csv.gz")
VACCINES = re.compile("vaksin|vaccin|imunisasi|sinovac|astrazeneca|pfizer|moderna|booster", re.IGNORECASE)
HEALTH = re.compile(
    r"dbd|dengue|campak|tbc|stunting|keracunan|malaria|polio|wabah|pasien|kes\b", re.IGNORECASE
)
LAYERS = 10
MOST_WORDS = 32
CHUNK = 5000
OWN_SHARE = 0.4  # Of the sentiment that the student is taught: its errors are unlike the teacher's.
TEACHING = Schedule(rate=7e-5, epochs=1, batch=32, crf=False, dropout=0.0, frozen=4)
STARTING = Schedule(rate=2e-4, epochs=1, batch=64, dropout=0.0)
DISTILLING = Schedule(rate=1.8e-4, epochs=1, batch=64, dropout=0.0)


@dataclass
class Recipe:
    data: Path
    work: Path
    report: Report = print
    teacher: str = "FacebookAI/xlm-roberta-base"
    student: str = encoders.MINILM
    english: str = "google-bert/bert-base-uncased"  # Only its vocabulary is used, as a list of words.
    teacher_layers: int = 10
    asked: int = 25_000  # Texts that the teacher labels.
    teaching: Schedule = TEACHING
    starting: Schedule = STARTING
    distilling: Schedule = DISTILLING

    def build(self, output: Path, layers: int = LAYERS) -> None:
        if missing := [name for name in UNLABELLED if not (self.data / name).is_file()]:
            raise UserError(f"{self.data} has no {missing[0]}, which the recipe needs.")
        export(self.distilled(layers), self.tokenizer("student"), self.valid, output)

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
        """What both networks learn from: the labelled rows, with the scarce kinds repeated."""
        augmenter = Augmenter([])
        relocated = [moved for row in self.labelled if (moved := augmenter.relocated(row))]
        vaccines = [row for row in self.labelled if VACCINES.search(row.text)]
        return self.labelled + relocated + vaccines + [row for row in vaccines if row.labels.get("concerns")]

    def revision(self, role: str) -> Dataset:
        """Concerns are too rare to be learnt from the lessons alone."""
        vaccines = [row for row in self.labelled if VACCINES.search(row.text)]
        rows = vaccines + 3 * [row for row in vaccines if row.labels.get("concerns")]
        return Dataset.labelled(self.tokenizer(role), rows, self.tasks)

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
        """The teacher sees letter case, which helps it find names. The student must do without."""
        return encoders.load_tokenizer(self.base(role), keep_case=role == "teacher")

    def network(self, role: str, layers: int | None = None, **config: Any) -> Network:
        return Network(encoders.load_encoder(self.base(role), layers, **config), self.tasks)

    def exported_teacher(self) -> Model:
        """As int8, in which it labels about twice as fast."""
        path = self.work / "teacher.model"

        def make() -> None:
            torch.manual_seed(0)
            tokenizer = self.tokenizer("teacher")
            lessons = Dataset.labelled(tokenizer, self.lessons, self.tasks)
            network = self.network("teacher", self.teacher_layers)
            network = self.train("teacher", network, lambda: lessons, self.teaching)
            before = {name: value.clone() for name, value in network.state_dict().items()}
            revising = replace(self.teaching, rate=self.teaching.rate / 2, epochs=1, batch=32)
            network = self.train("teacher-revised", network, lambda: self.revision("teacher"), revising)
            # Going back half way keeps what it has learnt of vaccines, and what it knew of other news.
            for name, value in network.state_dict().items():
                value.lerp_(before[name].to(value.device), 0.5)
            export(network, tokenizer, self.valid, path)

        self.step("teacher-exported", make)
        return Model.load(path)

    def exported_student(self, layers: int) -> Model:
        """After its first pass, as int8."""
        path = self.work / f"student-{layers}-started.model"

        def make() -> None:
            export(self.started(layers), self.tokenizer("student"), self.valid, path)

        self.step(f"student-{layers}-exported", make)
        return Model.load(path)

    def questions(self) -> list[str]:
        """What is worth the teacher's time: scarce subjects, rare places, and titles whose words mislead."""

        def make() -> list[str]:
            labelled = {row.text for row in self.labelled}
            titles = [title for title in self.titles if title not in labelled]
            titles = doubtful_first(titles, self.labelled)
            vaccines, health = (list(filter(subject.search, titles)) for subject in (VACCINES, HEALTH))
            share = self.asked // 20
            texts = vaccines[: 3 * share] + health[:share]
            texts += Augmenter(vaccines).texts(share) + Augmenter(titles).texts(2 * share)
            texts += titles[:: max(1, len(titles) // (2 * share))] + titles
            return list(dict.fromkeys(filter(is_short, texts)))[: self.asked]

        return self.step("questions", make)

    def answers(self, layers: int) -> Dataset:
        """The questions in the student's tokens, with the teacher's probabilities as targets."""
        teacher, questions = self.exported_teacher(), self.questions()
        student, parts = self.exported_student(layers), []
        for start in range(0, len(questions), CHUNK):

            def make(texts: Sequence[str] = questions[start : start + CHUNK]) -> dict[str, Any]:
                said, part = teacher.outputs(texts), Dataset.unlabelled(self.tokenizer("student"), texts)
                scores = {
                    each.slug: probabilities(said.scores[each.slug], each.multi) for each in teacher.sets
                }
                own = probabilities(student.scores(texts)["sentiment"], False)
                scores["sentiment"] += OWN_SHARE * (own - scores["sentiment"])
                part.targets["scores"] = torch.from_numpy(np.hstack(list(scores.values()))).half()
                part.targets["tags"] = torch.from_numpy(said.emissions).softmax(dim=2).half()
                return vars(part)

            parts.append(Dataset(**self.step(f"answers-{layers}-{start}", make)))
        return Dataset.joined(parts)

    def held_lessons(self) -> Dataset:
        """The lessons and some English, each with the vector that the student gives it before training.

        Holding the student to those vectors keeps it fit for topics and search.
        """

        def make() -> dict[str, Any]:
            english = [Example(text) for text in word_salads(self.english_words(), len(self.lessons) // 8)]
            data = Dataset.labelled(self.tokenizer("student"), self.lessons + english, self.tasks)
            data.targets |= infer(self.network("student"), data, ("vector",))
            return vars(data)

        return Dataset(**self.step("held-lessons", make))

    def started(self, layers: int) -> Network:
        torch.manual_seed(0)
        network = self.network("student", layers)
        return self.train(f"student-{layers}-started", network, self.held_lessons, self.starting)

    def distilled(self, layers: int) -> Network:
        def data() -> Dataset:
            return Dataset.joined([self.held_lessons(), self.revision("student"), self.answers(layers)])

        # This last training also gets it used to an activation that is quicker to run.
        network = self.network("student", layers, hidden_act=QUICK_GELU)
        network.load_state_dict(self.started(layers).state_dict())
        return self.train(f"student-{layers}", network, data, self.distilling)

    def train(self, name: str, network: Network, data: Callable[[], Dataset], schedule: Schedule) -> Network:
        def make() -> dict[str, torch.Tensor]:
            exam = Dataset.labelled(self.tokenizer(name.partition("-")[0]), self.valid, self.tasks)
            checkpoint = self.work / f"{name}.checkpoint"
            fit(network, data(), exam, schedule, checkpoint, lambda text: self.report(f"{name}: {text}"))
            return network.state_dict()

        network.load_state_dict(self.step(name, make))
        return network

    def step(self, name: str, make: Callable[[], Any]) -> Any:
        self.work.mkdir(exist_ok=True)
        if (path := self.work / f"{name}.pt").exists():
            return torch.load(path, "cpu", weights_only=True, mmap=True)
        self.report(f"Making {name}")
        save(result := make(), path)
        return result


def is_short(text: str) -> bool:
    return len(text) <= 200 and len(WORD.findall(text)) <= MOST_WORDS


def doubtful_first(titles: Sequence[str], labelled: Sequence[Example]) -> list[str]:
    """By how sure a bag of words is of each title's sentiment."""
    bag = make_pipeline(
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True), LogisticRegression(alpha=0.2, max_iter=500)
    )
    bag.fit([row.text for row in labelled], [row.labels["sentiment"] for row in labelled])
    return [titles[index] for index in np.argsort(bag.predict_proba(titles).max(axis=1), kind="stable")]
