"""Labels and places headlines: the model finds the names, and the resolver says where they are."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from apps.analysis.model import Answer, Model
from apps.analysis.model.words import MAX_CHARACTERS
from apps.analysis.vader import OPUS_MT, Vader
from apps.geo.resolver import Location, Placement, Resolver
from newsmonitor.errors import UserError

# For each engine, the languages whose sentiment VADER gives. All else comes from the model.
ENGINES: dict[str, set[str]] = {"model": set(), "vader": {"id", "en"}}


class Labelled(NamedTuple):
    title: str
    answers: dict[str, Answer]
    placement: Placement
    vector: np.ndarray
    scores: np.ndarray
    versions: Mapping[str, str] = {}  # By set, where the answer is not the model's.


class Labeller:
    def __init__(
        self,
        engine: str = "model",
        model_path: str | Path | None = None,
        taught: Mapping[str, Location | None] | None = None,
        threads: int | None = None,
        *,
        translator: str = OPUS_MT,
        preprocess: str = "none",
    ) -> None:
        if engine not in ENGINES:
            raise UserError(f"There is no engine '{engine}'. Choose from: {', '.join(ENGINES)}.")
        self.model = Model.load(model_path, threads)
        self.resolver = Resolver(taught or {})
        self.version = self.model.version
        self.encoder = self.model.encoder
        self.vader = Vader(translator, preprocess)
        self.vader_languages = ENGINES[engine]

    def label(self, titles: Sequence[str], languages: Sequence[str] | None = None) -> list[Labelled]:
        """`languages` has a code for each title. Without it, all are Indonesian."""
        predictions = self.model.predict(titles)
        results = [
            Labelled(title, answers, self.resolver.place(title[:MAX_CHARACTERS], spans), vector, scores)
            for title, (answers, spans, vector, scores) in zip(titles, predictions, strict=True)
        ]
        if theirs := {
            row: code
            for row, code in enumerate(languages or ["id"] * len(titles))
            if code in self.vader_languages
        }:
            said = self.vader.sentiments([titles[row] for row in theirs], list(theirs.values()))
            for row, value in zip(theirs, said, strict=True):
                # VADER's score is a strength of feeling, not a chance of being right.
                answers = results[row].answers | {"sentiment": Answer([value], None)}
                results[row] = results[row]._replace(
                    answers=answers, versions={"sentiment": self.vader.version}
                )
        return results

    def record(self, labelled: Labelled) -> dict[str, Any]:
        """What `label` prints, which is also a row that `train` and `evaluate` read."""
        title, answers, placement, *_ = labelled
        record: dict[str, Any] = {"title": title}
        for each in self.model.sets:
            values = answers[each.slug].values
            record[each.slug] = values if each.multi else values[0]
        record["provinces"] = placement.provinces
        record["foreign"] = placement.foreign
        record["entities"] = [
            {"start": mention.start, "end": mention.end, "kind": mention.kind}
            | {"text": title[mention.start : mention.end]}
            | ({"province": mention.province} if mention.province else {})
            | ({"regency": mention.regency} if mention.regency else {})
            for mention in placement.mentions
        ]
        record["confidence"] = {slug: answer.confidence for slug, answer in answers.items()}
        return record
