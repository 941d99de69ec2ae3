import io
import json

import pytest
from django.core.management import call_command

from apps.analysis import extras
from apps.analysis.model import Model
from apps.analysis.training import comparison, splits
from apps.analysis.training.estimators import ESTIMATORS
from apps.analysis.training.examples import Example
from newsmonitor.errors import UserError


def train(*arguments):
    call_command("train", *map(str, arguments), stdout=(out := io.StringIO()), stderr=(log := io.StringIO()))
    return out.getvalue(), log.getvalue()


def compare(*arguments):
    return json.loads(train("--compare", "--json", *arguments)[0])


def write(path, labels):
    path.write_text(
        "text,label\n" + "".join(f"{path.stem} {i}{i} {each}{each},{each}\n" for i, each in enumerate(labels))
    )
    return path


@pytest.mark.parametrize("slug", ["sentiment", "concerns"])
def test_every_method_learns_a_regular_set(labelled_file, slug):
    report = compare(labelled_file, "--set", slug, "--seeds", 1)
    installed = [name for name, each in ESTIMATORS.items() if not extras.missing(each.library)]
    chains = [f"{name}-chain" for name in installed if slug == "concerns"]
    assert set(report["methods"]) == {*installed, *chains, "head"}
    assert {name for name, each in report["methods"].items() if each["macro_f1"]["mean"] < 0.9} == set()


def test_prints_a_table_over_five_seeds(tmp_path):
    printed, _ = train(write(tmp_path / "rows.csv", "ab" * 25), "--compare", "--methods", "svm")
    caption, header, row, best = printed.splitlines()
    assert caption == "label: 36 training, 4 validation and 10 test examples"
    assert header.split()[3:] == [
        "accuracy",
        "precision",
        "recall",
        "micro_f1",
        "macro_f1",
        "kappa",
        "seconds",
    ]
    assert row.split()[:-1] == ["svm", "5", *["1.000"] * 6, "±0.000", "1.000"]
    assert best == "Best on validation: svm"


def test_settings_are_chosen_on_validation_and_not_on_test(monkeypatch, tmp_path):
    def candidates(self, split, seed):
        valid, test = self.truth(split.valid), self.truth(split.test)
        yield comparison.Candidate({"right on": "test"}, [[]] * len(valid), test)
        yield comparison.Candidate({"right on": "valid"}, valid, [[]] * len(test))

    monkeypatch.setattr(comparison.Methods, "_head", candidates)
    [run] = compare(write(tmp_path / "rows.csv", "ab" * 25), "--methods", "head", "--seeds", 1)["methods"][
        "head"
    ]["runs"]
    assert (run["settings"], run["macro_f1"]["value"]) == ({"right on": "valid"}, 0)


def test_the_transformer_is_a_row_with_one_seed(labelled_file, tiny_encoder, tmp_path):
    tuning = [
        "--encoder",
        tiny_encoder,
        "--output",
        tmp_path / "own.model",
        "--rate",
        5e-3,
        "--epochs",
        15,
        "--batch",
        8,
    ]
    rows = compare(labelled_file, "--set", "stance", "--methods", "bayes", *tuning)["methods"]
    assert {name: len(row["runs"]) for name, row in rows.items()} == {"transformer": 1, "bayes": 5}
    assert rows["transformer"]["accuracy"]["mean"] == 1
    assert [each.slug for each in Model.load(tmp_path / "own.model").sets] == ["stance"]


def test_repeats_stay_on_one_side_and_all_seeds_share_the_test():
    rows = [
        Example(form.format(i), {"x": "ab"[i % 2]}) for i in range(50) for form in ("Kabar {}", "KABAR, {}!")
    ]
    _, by_seed = comparison.make_splits(comparison.Split(rows, [], []), "x", [0, 1])
    for split in by_seed.values():
        assert [len(part) for part in split] == [72, 8, 20]
        assert splits.without_repeats(split.train, split.valid + split.test) == split.train
        assert splits.without_repeats(split.valid, split.test) == split.valid
    assert by_seed[0].test == by_seed[1].test
    assert by_seed[0].valid != by_seed[1].valid
    _, by_seed = comparison.make_splits(comparison.Split(rows, rows[2:5], rows[:1]), "x", [0])
    assert by_seed[0].train == rows[6:]


def test_a_rare_label_is_never_wholly_held_out():
    rows = [Example(str(i), {"x": "rare" if i < 2 else "common"}) for i in range(12)]
    assert all(
        rows[0] in kept or rows[1] in kept for kept, _ in (splits.hold_out(rows, seed) for seed in range(200))
    )


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        ("a" * 30, [], "at least two labels, and has only 'a'"),
        ("abab", [], "at least 13 different texts, and has 4"),
        ("ab" * 15 + "c", [], "Only one example has the label 'c'"),
        ("ab" * 15, ["--test", "other.csv"], "The test label 'z' of 'label' is in no training example"),
        ("ab" * 15, ["--test", "rows.csv"], "also validation or test examples"),
        ("ab" * 15, ["--methods", "svm-chain"], "'svm-chain' is no method"),
        ("ab" * 15, ["--methods", "transformer"], "needs --output"),
        ("ab" * 15, ["--epochs", 2], "needs --output"),
    ],
)
def test_what_cannot_be_compared_is_refused(tmp_path, monkeypatch, labels, options, message):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "other.csv", "az")
    with pytest.raises(UserError, match=message):
        compare(write(tmp_path / "rows.csv", labels), *options)


def test_a_file_with_several_sets_needs_one_named(labelled_file):
    with pytest.raises(UserError, match=r"--set\. The examples have: concerns, sentiment, stance"):
        compare(labelled_file)


def test_a_library_that_is_not_installed_is_left_out_unless_asked_for(tmp_path, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: name == "sklearn")
    printed, log = train(path := write(tmp_path / "rows.csv", "ab" * 15), "--compare", "--seeds", 1)
    assert "Left out: 'xgboost' needs xgboost" in log
    assert "xgboost" not in printed
    with pytest.raises(UserError, match="needs lightgbm"):
        compare(path, "--methods", "lightgbm")
