"""Storing what the model said about headlines, beside what staff said and never over it."""

from collections.abc import Mapping

from apps.analysis.labeller import Labelled, Labeller
from apps.analysis.models import Embedding, Entity, Label, LabelSet, Placement
from apps.geo.gazetteer import fold
from newsmonitor.bulk import copy_rows

NAME_LENGTH = 200


def save_answers(results: Mapping[int, Labelled], labeller: Labeller) -> None:
    """The caller holds these headlines' row locks, and recounts them afterwards."""
    _save_labels(results, labeller.version)
    _save_places(results)
    Embedding.objects.filter(pk__in=results).delete()
    copy_rows(
        Embedding,
        ["headline_id", "encoder", "vector", "scores"],
        (
            (pk, labeller.encoder, each.vector.tobytes(), each.scores.tobytes())
            for pk, each in results.items()
        ),
    )


def _save_labels(results: Mapping[int, Labelled], version: str) -> None:
    sets = set(LabelSet.objects.values_list("slug", flat=True))
    answers = {
        (pk, slug): (*answer, result.versions.get(slug, version))
        for pk, result in results.items()
        for slug, answer in result.answers.items()
        if slug in sets
    }
    old = Label.objects.filter(headline__in=results, set__in={slug for _, slug in answers})
    old.filter(staff_values=None).delete()
    corrected = list(old)
    for label in corrected:
        label.model_values, label.confidence, label.version = answers.pop((label.headline_id, label.set_id))
    Label.objects.bulk_update(corrected, ["model_values", "confidence", "version"])
    copy_rows(
        Label,
        ["headline_id", "set_id", "model_values", "confidence", "version"],
        ((*key, *answer) for key, answer in answers.items()),
    )


def _save_places(results: Mapping[int, Labelled]) -> None:
    Entity.objects.filter(headline__in=results).delete()
    copy_rows(
        Entity,
        ["headline_id", "start", "end", "kind", "province_id", "regency_id", "foreign", "name"],
        (
            (pk, *mention, fold(result.title[mention.start : mention.end])[:NAME_LENGTH])
            for pk, result in results.items()
            for mention in result.placement.mentions
        ),
    )
    Placement.objects.bulk_create(
        [Placement(headline_id=pk, foreign=result.placement.foreign) for pk, result in results.items()],
        update_conflicts=True,
        unique_fields=["headline"],
        update_fields=["foreign"],
    )
