"""Adding examples to a set from a labelled file or a branch of the topic tree."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from pathlib import Path

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils.text import slugify
from django.utils.translation import gettext as _

from apps.analysis.learning.adoption import hold
from apps.analysis.model.words import MAX_CHARACTERS
from apps.analysis.models import Fact, LabelSet
from apps.analysis.models.learning import AddedExample, ExampleSource, Origin
from apps.ingest.files import tables
from apps.ingest.models.monitor import SAMPLE
from apps.ingest.titles import clean
from newsmonitor.bulk import copy_rows
from newsmonitor.errors import UserError

MOST_ROWS = 50_000


@transaction.atomic
def add_file(label_set: LabelSet, path: Path, user: User | None, *, weak: bool) -> ExampleSource:
    """All of its rows or none. It replaces an earlier file of the same name."""
    label_set = hold(label_set)
    rows = list(_read(label_set, path))
    if not rows:
        raise UserError(_("%s holds no labelled examples.") % path.name)
    label_set.sources.filter(name=path.name).exclude(origin=Origin.TOPIC).delete()
    origin = Origin.WEAK_FILE if weak else Origin.FILE
    source = label_set.sources.create(origin=origin, name=path.name, size=len(rows), user=user)
    copy_rows(AddedExample, ["source_id", "text", "values"], ((source.pk, *row) for row in rows))
    return source


@transaction.atomic
def add_branch(
    label_set: LabelSet, facts: QuerySet[Fact], values: Collection[str], name: str, user: User | None
) -> ExampleSource:
    """The headlines that are in it now: finding topics again changes no example."""
    values = _checked(hold(label_set), list(values))
    source = label_set.sources.create(origin=Origin.TOPIC, name=name[:255], size=0, user=user)
    select, parameters = facts.exclude(monitor__slug=SAMPLE).values("headline").query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(
            f'INSERT INTO {AddedExample._meta.db_table} (source_id, text, "values", headline_id) '
            f"SELECT %s, '', %s::varchar[], * FROM ({select}) branch",
            [source.pk, values, *parameters],
        )
        source.size = cursor.rowcount
    if not source.size:
        raise UserError(_("This branch has no real headlines."))
    source.save(update_fields=["size"])
    return source


def _read(label_set: LabelSet, path: Path) -> Iterator[tuple[str, list[str]]]:
    """A label goes by its key or its name. An empty cell is skipped or, with several labels, is none."""
    names = (label_set.slug, f"label:{label_set.slug}", "label", "labels")
    columns = {
        "text": tables.Column(("text", "title", "teks", "judul"), required=True),
        "label": tables.Column(names, required=True),
    }
    known = {slugify(written): label for label, name in label_set.choices for written in (name, label)}

    def values(cell: object) -> Iterator[str]:
        whole = tables.text(cell)
        if slugify(whole) in known and not isinstance(cell, list):
            yield known[slugify(whole)]
        elif isinstance(cell, list):
            yield from (value for item in cell for value in values(item))
        elif label_set.multi and (sign := re.search("[,;]", whole) or re.search(r"\s", whole)):
            yield from values(whole.split(sign[0]))
        elif whole:
            yield whole

    # To the end first: a fault of the whole file explains more than one of a row.
    rows = list(islice(tables.Table(path, columns), MOST_ROWS + 1))
    if len(rows) > MOST_ROWS:
        raise UserError(_("The file has over %d rows.") % MOST_ROWS)
    for row in rows:
        if isinstance(row, tables.Problem):
            raise UserError(str(row))
        text, cell = clean(tables.text(row.cells.get("text")))[:MAX_CHARACTERS], row.cells.get("label")
        if text and cell is not None and ((found := list(values(cell))) or label_set.multi):
            try:
                yield text, _checked(label_set, found)
            except UserError as error:
                raise UserError(f"{row.where}: {error}") from error


def _checked(label_set: LabelSet, values: Sequence[str]) -> list[str]:
    if unknown := [value for value in values if value not in label_set.labels]:
        words = {"label": clean(unknown[0])[:60], "labels": ", ".join(label_set.labels)}
        raise UserError(_("There is no label “%(label)s”. This set has: %(labels)s.") % words)
    if not label_set.multi and len(set(values)) != 1:
        raise UserError(_("Choose exactly one label."))
    return sorted(set(values))
