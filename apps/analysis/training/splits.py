"""Setting examples aside for validation and testing, and refusing those that cannot be learnt from."""

import random
from collections import Counter
from collections.abc import Sequence

from apps.analysis.model import LabelSet
from apps.analysis.training.examples import Example
from apps.ingest.titles import fold
from newsmonitor.errors import UserError


def label_sets(examples: Sequence[Example]) -> list[LabelSet]:
    sets = []
    for slug in dict.fromkeys(slug for example in examples for slug in example.labels):
        rows = [example for example in examples if slug in example.labels]
        labels = sorted({value for example in rows for value in example.values(slug)})
        multi = any(isinstance(example.labels[slug], list) for example in rows)
        if len(labels) < (1 if multi else 2):
            found = f"only '{labels[0]}'" if labels else "none"
            raise UserError(f"'{slug}' needs examples of at least two labels, and has {found}.")
        sets.append(LabelSet(slug, labels, multi))
    return sets


def check_size(examples: Sequence[Example], fewest: int) -> None:
    if (texts := len({fold(example.text) for example in examples})) < fewest:
        raise UserError(f"Training needs at least {fewest} different texts, and has {texts}.")


def check_counts(train: Sequence[Example], sets: Sequence[LabelSet]) -> None:
    """A label that turns up once is most likely mistyped, or a column of remarks taken for a set."""
    for each in sets:
        counts = Counter(value for row in train if each.slug in row.labels for value in row.values(each.slug))
        if lone := [label for label, count in counts.items() if count == 1]:
            raise UserError(
                f"Only one example has the label '{lone[0]}' of '{each.slug}'. Mend it or add more."
            )


def check_known(examples: Sequence[Example], sets: Sequence[LabelSet], part: str) -> None:
    for each in sets:
        used = {value for row in examples if each.slug in row.labels for value in row.values(each.slug)}
        if unknown := sorted(used - set(each.labels)):
            raise UserError(f"The {part} label '{unknown[0]}' of '{each.slug}' is in no training example.")


def folds(examples: Sequence[Example], parts: int, seed: int) -> list[int]:
    """A fold for each example. Repeats of a text share one, and each label is spread evenly over them."""
    keys = [fold(example.text) for example in examples]
    labels = {key: repr(sorted(example.labels.items())) for key, example in zip(keys, examples, strict=True)}
    chance = random.Random(seed)
    order = sorted(chance.sample(sorted(labels), len(labels)), key=labels.__getitem__)
    dealt = {key: turn % parts for turn, key in enumerate(order, chance.randrange(parts))}
    return [dealt[key] for key in keys]


def hold_out(examples: Sequence[Example], seed: int, parts: int = 10) -> tuple[list[Example], list[Example]]:
    """The rest, and one part in so many."""
    check_size(examples, parts)
    pairs = list(zip(examples, folds(examples, parts, seed), strict=True))
    return [row for row, part in pairs if part], [row for row, part in pairs if not part]


def without_repeats(examples: Sequence[Example], others: Sequence[Example]) -> list[Example]:
    """The examples whose text, case and punctuation aside, is not among the others."""
    taken = {fold(other.text) for other in others}
    return [example for example in examples if fold(example.text) not in taken]
