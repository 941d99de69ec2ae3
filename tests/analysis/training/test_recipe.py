import gzip
import shutil

import pytest

from apps.analysis.model import Model
from apps.analysis.training.augmentation import Augmenter
from apps.analysis.training.examples import Example
from apps.geo.resolver import Span


def test_a_swapped_place_keeps_every_span_on_its_words():
    spans = [Span(0, 3, "PERSON"), Span(7, 15, "PLACE"), Span(22, 25, "ORGANISATION")]
    moved = Augmenter([]).relocated(Example("Ani ke Surabaya temui KPK", spans=spans))
    person, place, organisation = (moved.text[start:end] for start, end, _ in moved.spans)
    assert (person, organisation) == ("Ani", "KPK")
    assert moved.text == f"Ani ke {place} temui KPK" != "Ani ke Surabaya temui KPK"


def test_the_recipe_makes_a_model_and_repeats_no_finished_step(
    tiny_encoder, labelled_file, tmp_path, monkeypatch
):
    recipe = pytest.importorskip("apps.analysis.training.recipe")
    monkeypatch.setattr(recipe, "INVENTED", labelled_file)
    for name in ("train.jsonl", "valid.jsonl"):
        shutil.copy(labelled_file, tmp_path / name)
    (tmp_path / "train-sentiment.csv").write_text("text,label\npasien sembuh lagi,positive\n")
    for name in recipe.UNLABELLED:
        (tmp_path / name).write_bytes(gzip.compress(b"title\nvaksin dbd gagal lagi\njadwal vaksin di ende\n"))
    short, log = recipe.Schedule(rate=5e-3, epochs=2, batch=64), []
    settings = {"teacher": tiny_encoder, "student": tiny_encoder, "english": tiny_encoder}
    settings |= {"teacher_layers": 1, "asked": 100, "teaching": short, "starting": short, "distilling": short}

    def build():
        log.clear()
        recipe.Recipe(tmp_path, tmp_path / "work", log.append, **settings).build(tmp_path / "own.model", 1)
        return [message for message in log if message.startswith("Making")]

    assert {"Making teacher", "Making student-1"} < set(build())
    (tmp_path / "work" / "student-1.pt").unlink()
    assert build() == ["Making student-1"]
    assert [each.slug for each in Model.load(tmp_path / "own.model").sets] == [
        "sentiment",
        "stance",
        "concerns",
    ]
