import io
import json
import subprocess
import sys

import pytest
from django.core.management import call_command

from apps.analysis import extras, vader
from apps.analysis.labeller import Labeller
from apps.analysis.models import Label
from apps.ingest.models import Headline
from newsmonitor.errors import UserError
from tests import factories

ENGLISH = {
    "Warga Tewas di Cianjur": "Residents killed in Cianjur",
    "13 Pegawai Positif Covid-19": "13 employees positive for Covid-19",
    "Jadwal Kereta": "Train timetable",
}


def run(*arguments):
    call_command(*map(str, arguments), stdout=(out := io.StringIO()))
    return out.getvalue()


@pytest.fixture(scope="module")
def translator(tmp_path_factory):
    """A Marian model in miniature, as Opus-MT is one, which has learnt ENGLISH by heart."""
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    import sentencepiece

    folder = tmp_path_factory.mktemp("translator")
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([*ENGLISH, *ENGLISH.values()]),
        model_writer=(pieces := io.BytesIO()),
        model_type="word",
        use_all_vocab=True,
        minloglevel=2,
    )
    (spm := folder / "pieces.spm").write_bytes(pieces.getvalue())
    words = sorted({f"▁{word}" for pair in ENGLISH.items() for text in pair for word in text.split()})
    vocabulary = {piece: number for number, piece in enumerate(["</s>", "<unk>", "<pad>", *words])}
    (folder / "vocab.json").write_text(json.dumps(vocabulary))
    tokenizer = transformers.MarianTokenizer(str(spm), str(spm), str(folder / "vocab.json"))
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 32}
    config = transformers.MarianConfig(
        **{f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()},
        **{"vocab_size": len(vocabulary), "d_model": 32, "dropout": 0.0, "scale_embedding": True},
        **{"pad_token_id": 2, "decoder_start_token_id": 2},
    )
    torch.manual_seed(0)
    torch.set_num_threads(1)
    model = transformers.MarianMTModel(config)
    batch = tokenizer(list(ENGLISH), text_target=list(ENGLISH.values()), padding=True, return_tensors="pt")
    optimiser = torch.optim.Adam(model.parameters(), 0.01)
    for _ in range(80):
        model(**batch).loss.backward()
        optimiser.step()
        optimiser.zero_grad()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


@pytest.mark.parametrize(
    ("compound", "expected"),
    [(0.05, "positive"), (0.0499, "neutral"), (-0.05, "neutral"), (-0.0501, "negative")],
)
def test_the_studys_thresholds(compound, expected):
    assert vader.sentiment(compound) == expected


def test_label_translates_and_keeps_the_models_places(translator, tmp_path):
    (path := tmp_path / "titles.txt").write_text("\n".join([*ENGLISH, "", "?!", "Warga " * 9000]))
    printed = run("label", path, "--engine", "vader", "--translator", translator)
    rows = [json.loads(line) for line in printed.splitlines()]
    # The second is the study's known failure.
    assert [row["sentiment"] for row in rows[:5]] == ["negative", "positive", "neutral", "neutral", "neutral"]
    assert (len(rows), rows[0]["provinces"], rows[0]["confidence"]["sentiment"]) == (6, ["ID-JB"], None)


@pytest.mark.django_db
def test_analyse_translates_only_indonesian_and_records_the_engine(translator):
    headlines = [
        factories.headline("Warga Tewas di Cianjur"),
        factories.headline("A wonderful victory", language="en"),
        factories.headline("Masarap ang pagkain", language="tl"),
    ]
    run("analyse", "--all", "--engine", "vader", "--translator", translator)
    first, second, third = (Label.objects.get(headline=each, set="sentiment") for each in headlines)
    assert (first.values, first.confidence, first.version) == (["negative"], None, "vader")
    assert (second.values, second.version) == (["positive"], "vader")
    assert third.version == Labeller().version


@pytest.mark.django_db
def test_a_missing_translation_model_is_named_and_leaves_headlines_pending(tmp_path, monkeypatch):
    pytest.importorskip("transformers")
    monkeypatch.setenv("NEWSMONITOR_OFFLINE", "1")
    factories.headline("Warga Tewas di Cianjur")
    with pytest.raises(UserError, match=r"Cannot load the translation model 'nobody/absent'"):
        run("analyse", "--engine", "vader", "--translator", "nobody/absent")
    assert Headline.objects.pending().count() == 1


def test_without_the_extra_only_english_works(monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    assert vader.Vader().sentiments(["A terrible flood"], ["en"]) == ["negative"]
    with pytest.raises(UserError, match=r"needs torch.*pip install"):
        vader.Vader().sentiments(["Banjir"], ["id"])


def test_indonesian_preprocessing_comes_before_translation(monkeypatch):
    pytest.importorskip("Sastrawi")
    engine, seen = vader.Vader(preprocess="indonesian"), []
    monkeypatch.setattr(engine.translator, "translate", lambda texts: seen.extend(texts) or texts)
    engine.sentiments(["Pemerintah Menaikkan Harga yang Diumumkan!", "Prices rising"], ["id", "en"])
    assert seen == ["perintah naik harga umum"]


@pytest.mark.parametrize(("preprocess", "accuracy"), [("none", 1), ("english", 0)])
def test_english_preprocessing_loses_the_negation(tmp_path, preprocess, accuracy):
    pytest.importorskip("snowballstemmer")
    (path := tmp_path / "rows.csv").write_text("text,label\nThe vaccine is not safe,negative\n")
    printed = run(
        "evaluate", path, "--engine", "vader", "--language", "en", "--preprocess", preprocess, "--json"
    )
    scores = json.loads(printed)["files"][str(path)]["all"]["sentiment"]
    assert scores["accuracy"]["value"] == accuracy
    assert "calibration_error" not in scores


def test_vaders_options_are_refused_without_it():
    with pytest.raises(UserError, match="--preprocess needs --engine vader"):
        run("label", "--preprocess", "english")


def test_the_label_command_imports_nothing_heavy():
    script = "import sys, apps.analysis.management.commands.label; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"torch", "transformers", "sklearn", "vaderSentiment", "django.db.models"} & set(loaded)
