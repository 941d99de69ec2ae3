"""What a head reads of some texts: from the stored output of the encoder, or else from a pass through it."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from apps.analysis.learning.head import FORMAT, Inputs
from apps.analysis.model import SHIPPED, Answer, LabelSet, Model, decoding
from apps.analysis.model.file import Manifest, ModelFile
from apps.analysis.models import Embedding


def encoder_of(model: Model | Manifest) -> str:
    """A head fits one encoder, and one way of making features."""
    return f"{model.encoder}/{FORMAT}"


@cache
def shipped_encoder() -> str:
    """For the web server, which need not run the model to know."""
    return encoder_of(ModelFile.read(SHIPPED).manifest)


def shipped_set(model: Model, slug: str) -> LabelSet | None:
    return next((each for each in model.sets if each.slug == slug), None)


def read(model: Model, slug: str, texts: Sequence[str], headlines: Sequence[int | None]) -> Inputs:
    rows = Embedding.objects.filter(pk__in=filter(None, headlines), encoder=model.encoder)
    stored = {
        pk: (np.frombuffer(vector, np.int8), np.frombuffer(scores or b"", np.float32))
        for pk, vector, scores in rows.exclude(scores=None).values_list("pk", "vector", "scores")
    }
    fresh = iter(model.predict([text for text, pk in zip(texts, headlines, strict=True) if pk not in stored]))
    outputs = [stored.get(pk or 0) or ((new := next(fresh)).vector, new.scores) for pk in headlines]
    vectors = np.array([vector for vector, _ in outputs], np.int8).reshape(len(texts), model.width)
    if not (own := shipped_set(model, slug)):
        return Inputs(texts, vectors)
    start = sum(len(each.labels) for each in model.sets[: model.sets.index(own)])
    scores = np.array([scores[start : start + len(own.labels)] for _, scores in outputs], np.float64)
    return Inputs(texts, vectors, scores.reshape(len(texts), len(own.labels)) / own.temperature)


def shipped_answers(own: LabelSet, inputs: Inputs) -> list[Answer]:
    assert inputs.prior is not None
    return decoding.answers(LabelSet(own.slug, own.labels, own.multi), inputs.prior)
