import io
import json

import pytest
from django.core.management import call_command

from apps.analysis.model import Model
from newsmonitor.errors import UserError


@pytest.fixture
def train(tiny_encoder, tmp_path):
    def train(*arguments):
        common = ["--encoder", tiny_encoder, "--output", tmp_path / "own.model", "--rate", 5e-3, "--batch", 8]
        call_command(
            "train", *map(str, [*common, *arguments]), stdout=io.StringIO(), stderr=(log := io.StringIO())
        )
        return Model.load(tmp_path / "own.model"), log.getvalue()

    return train


@pytest.mark.parametrize("crf", ["--crf", "--no-crf"])
def test_learns_one_label_several_labels_and_entities_at_once(train, labelled_file, crf):
    model, _ = train(labelled_file, "--epochs", 40, "--layers", 1, crf)
    [prediction] = model.predict(["Vaksin haram gagal di Kota Batu"])
    assert prediction.answers["sentiment"].values == ["negative"]
    assert prediction.answers["concerns"].values == ["ineffective", "religious"]
    assert prediction.spans == [(22, 31, "PLACE")]


def test_stops_once_validation_no_longer_gains(train, tmp_path, rows):
    path = tmp_path / "rows.csv"
    path.write_text("text,label\n" + "".join(f"{row['title']},{row['sentiment']}\n" for row in rows))
    model, log = train(path, "--valid", path, "--set", "mood", "--epochs", 60, "--patience", 8)
    assert 8 < log.count("Epoch") < 60
    assert model.predict(["pasien sembuh di Palu"])[0].answers["mood"].values == ["positive"]


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ("aaaaaaaaaaaa", "at least two labels"),
        ("abab", "at least 10 different texts"),
        ("ababababababc", "one example has the label 'c'"),
    ],
)
def test_too_little_to_learn_from_is_refused(train, tmp_path, labels, message):
    path = tmp_path / "rows.jsonl"
    path.write_text("\n".join(json.dumps({"title": str(i), "x": label}) for i, label in enumerate(labels)))
    with pytest.raises(UserError, match=message):
        train(path)


def test_an_encoder_that_cannot_be_had_is_named(train, labelled_file, tmp_path, monkeypatch):
    monkeypatch.setenv("NEWSMONITOR_OFFLINE", "1")
    with pytest.raises(UserError, match=r"Cannot load the encoder .*absent"):
        train(labelled_file, "--encoder", tmp_path / "absent")
