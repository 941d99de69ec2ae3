"""Adding examples to a set from a labelled file or a branch of the topic tree."""

from collections.abc import Collection, Sequence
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
from apps.analysis.training.examples import read_examples
from apps.ingest.models.monitor import SAMPLE
from apps.ingest.titles import clean
from newsmonitor.bulk import copy_rows
from newsmonitor.errors import UserError

MOST_ROWS = 50_000


@transaction.atomic
def add_file(label_set: LabelSet, path: Path, user: User | None, *, weak: bool) -> ExampleSource:
    """All of its rows or none. It replaces an earlier file of the same name."""
    label_set = hold(label_set)
    examples = []
    for example in read_examples(path, label_set.slug):
        if fields := [name for name in (label_set.slug, "label", "labels") if name in example.labels]:
            examples.append((example.text, example.values(fields[0])))
    if not examples:
        raise UserError(_('No line of the file has a field "label" or "%s".') % label_set.slug)
    if len(examples) > MOST_ROWS:
        raise UserError(_("The file has over %d examples.") % MOST_ROWS)
    # A file may name a label as the admin shows it.
    known = {slugify(written): label for label, name in label_set.choices for written in (name, label)}
    rows = []
    for raw, written in examples:
        text = clean(raw)[:MAX_CHARACTERS]
        if label_set.multi and len(written) == 1:
            written = [part for part in written[0].replace(";", ",").split(",") if part.strip()]
        try:
            values = _checked(label_set, [known.get(slugify(value), value) for value in written])
        except UserError as error:
            raise UserError(f"“{text[:60]}”: {error}") from error
        if text:
            rows.append((text, values))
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


def _checked(label_set: LabelSet, values: Sequence[str]) -> list[str]:
    if unknown := [value for value in values if value not in label_set.labels]:
        words = {"label": clean(unknown[0])[:60], "labels": ", ".join(label_set.labels)}
        raise UserError(_("There is no label “%(label)s”. This set has: %(labels)s.") % words)
    if not label_set.multi and len(set(values)) != 1:
        raise UserError(_("Choose exactly one label."))
    return sorted(set(values))
