"""The classifiers that published systems put on TF-IDF, as their libraries provide them."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from django.utils.module_loading import import_string
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.dummy import DummyClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.model_selection import ParameterGrid
from sklearn.multioutput import ClassifierChain, MultiOutputClassifier
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.validation import has_fit_parameter

from newsmonitor.errors import UserError


@dataclass(frozen=True)
class Estimator:
    path: str
    fixed: dict[str, Any] = field(default_factory=dict)
    grid: dict[str, list[Any]] = field(default_factory=dict)  # Validation chooses among these.
    features: int | None = None  # The slow ones get only so many, the most telling by chi-squared.

    @property
    def library(self) -> str:
        return self.path.partition(".")[0]


BOOSTED = {"n_estimators": 100, "learning_rate": 0.15, "colsample_bytree": 0.5, "max_bin": 31, "n_jobs": 1}
ESTIMATORS = {
    "logistic": Estimator(
        "sklearn.linear_model.LogisticRegression", {"max_iter": 300}, {"alpha": [1, 0.3, 0.1]}
    ),
    "svm": Estimator("sklearn.svm.LinearSVC", grid={"C": [0.1, 0.3, 1]}),
    "bayes": Estimator("sklearn.naive_bayes.MultinomialNB", grid={"alpha": [0.1, 0.3, 1]}),
    "knn": Estimator(
        "sklearn.neighbors.KNeighborsClassifier",
        {"metric": "cosine", "weights": "distance"},
        {"n_neighbors": [5, 15]},
    ),
    "mlp": Estimator(
        "sklearn.neural_network.MLPClassifier",
        {
            "hidden_layer_sizes": 32,
            "learning_rate_init": 0.01,
            "max_iter": 60,
            "tol": 0.002,
            "n_iter_no_change": 2,
        },
        features=2000,
    ),
    "xgboost": Estimator("xgboost.XGBClassifier", BOOSTED, features=2000),
    "lightgbm": Estimator(
        "lightgbm.LGBMClassifier", BOOSTED | {"min_child_samples": 5, "verbose": -1}, features=2000
    ),
}


class Balanced(ClassifierMixin, BaseEstimator):
    """Weighs each class alike, where the estimator takes weights. In a chain, that is done for each link."""

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def fit(self, features: Any, classes: np.ndarray) -> Self:
        features = features.tocsr()  # A chain hands over other formats.
        self.classes_, numbers = np.unique(classes, return_inverse=True)  # XGBoost allows no gaps.
        self.fitted_ = clone(self.estimator) if len(self.classes_) > 1 else DummyClassifier()
        if has_fit_parameter(self.fitted_, "sample_weight"):
            self.fitted_.fit(features, numbers, sample_weight=compute_sample_weight("balanced", numbers))
        else:
            self.fitted_.fit(features, numbers)
        return self

    def predict(self, features: Any) -> np.ndarray:
        return self.classes_[self.fitted_.predict(features.tocsr())]


def tf_idf(train: Sequence[str], *others: Sequence[str]) -> list[Any]:
    """Words and word pairs of each part, weighted by the training part alone."""
    vectoriser = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, max_features=50_000)
    try:
        return [vectoriser.fit_transform(train), *map(vectoriser.transform, others)]
    except ValueError as error:
        raise UserError("The training texts hold no word of two letters or more.") from error


def predictions(
    estimator: Estimator, parts: Sequence[Any], targets: np.ndarray, *, multi: bool, chain: bool, seed: int
) -> Iterator[tuple[dict[str, Any], list[np.ndarray]]]:
    """For each point of the grid, fits on the first part and predicts the others.

    `targets` and the predictions have a column of 0 and 1 for each label.
    """
    classes = targets if multi else targets.argmax(axis=1)
    if estimator.features and estimator.features < parts[0].shape[1]:
        parts = list(map(SelectKBest(chi2, k=estimator.features).fit(parts[0], classes).transform, parts))
    for settings in ParameterGrid(estimator.grid):
        base = import_string(estimator.path)(**estimator.fixed, **settings)
        allowed = {"random_state": seed, "n_neighbors": min(settings.get("n_neighbors", 1), len(targets))}
        classifier = Balanced(
            base.set_params(**{name: allowed[name] for name in allowed.keys() & base.get_params()})
        )
        if chain:
            classifier = ClassifierChain(classifier, order="random", random_state=seed)
        elif multi:
            classifier = MultiOutputClassifier(classifier)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # Iterations are capped on purpose.
            classifier.fit(parts[0], classes)
            said = [classifier.predict(part) for part in parts[1:]]
        yield settings, said if multi else [np.eye(targets.shape[1])[each] for each in said]
