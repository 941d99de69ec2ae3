"""A label set's own page: its examples, its models with their scores, and what staff do with both."""

import json
from collections import Counter
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_GET, require_POST

from apps.analysis.learning import adoption, examples, rarity, sources
from apps.analysis.models import SENTIMENT, LabelSet
from apps.analysis.models.learning import Head, Origin
from apps.dashboard.sets import report
from apps.dashboard.sets.forms import FileForm
from apps.dashboard.staff.access import signed_in
from apps.ingest.models import Monitor
from apps.ingest.uploads import on_disk
from newsmonitor.errors import UserError


@require_GET
def page(request: HttpRequest, slug: str) -> HttpResponse:
    label_set = get_object_or_404(LabelSet, pk=slug)
    heads = list(label_set.heads.select_related("user").defer("weights", "fitted_on").order_by("-pk"))
    current = next((head for head in heads if head.adopted), None)
    fitted = {str(head.pk): head for head in heads if head.state == Head.State.FITTED}
    chosen = fitted.get(request.GET.get("model", "")) or next(iter(fitted.values()), None)
    context = {
        "title": str(label_set),
        "set": label_set,
        "monitors": Monitor.objects.real() if slug == SENTIMENT else label_set.monitors.all(),
        "answerer": adoption.answerer(label_set, current),
        "withheld": [name for label, name in label_set.choices if label not in label_set.public_labels],
        "fewest_to_score": rarity.FEWEST_TO_SCORE,
        "sources": label_set.sources.select_related("user").order_by("pk"),
        "heads": heads,
        "current": current,
        "back_to": current and adoption.answerer(label_set, adoption.previous(label_set, _encoder())),
        "training": any(head.state == Head.State.WAITING for head in heads),
        "failed": heads[0] if heads and heads[0].state == Head.State.FAILED else None,
        "report": chosen and report.describe(label_set, chosen, current, _encoder()),
        **_example_counts(label_set),
    }
    return render(request, "admin/sets/bench.html", admin.site.each_context(request) | context)


@require_GET
def export(request: HttpRequest, slug: str, part: str) -> HttpResponse:
    """Staff's labels, as `train` reads them."""
    found = examples.staff_examples(get_object_or_404(LabelSet, pk=slug).slug, held_out=part == "test")
    return HttpResponse(
        (json.dumps({"title": one.text, **one.labels}, ensure_ascii=False) + "\n" for one in found),
        content_type="application/jsonl; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, f"{slug}-{part}.jsonl")},
    )


def action(act: Callable[..., str]) -> Callable[..., HttpResponse]:
    """Make a view of a function that does something to a set, and says what."""

    @require_POST
    @wraps(act)
    def view(request: HttpRequest, slug: str, **named: Any) -> HttpResponse:
        try:
            messages.success(request, act(request, get_object_or_404(LabelSet, pk=slug), **named))
        except UserError as error:
            messages.error(request, str(error))
        return redirect("admin:set", slug)

    return view


@action
def upload(request: HttpRequest, label_set: LabelSet) -> str:
    if not (form := FileForm(request.POST, request.FILES)).is_valid():
        raise UserError(form.errors["file"][0])
    file, weak = form.cleaned_data["file"], form.cleaned_data["weak"]
    with on_disk(file.name, file.read()) as path:
        try:
            return added(sources.add_file(label_set, path, signed_in(request), weak=weak).size)
        except UserError as error:
            cause = str(error).replace(str(path), path.name)
            raise UserError(f"{_('Nothing was added.')} {cause}") from error


def added(count: int) -> str:
    return ngettext("%d example was added.", "%d examples were added.", count) % count


@action
def remove(request: HttpRequest, label_set: LabelSet, pk: int) -> str:
    label_set.sources.filter(pk=pk).delete()
    return _("The examples are removed. Models that learnt from them stay as they are.")


@action
def train(request: HttpRequest, label_set: LabelSet) -> str:
    from apps.analysis.learning import trial

    trial.examples(label_set)  # Too few are refused now, rather than by a worker later.
    adoption.order(label_set, signed_in(request))
    return _("Training has begun. Nothing changes until you adopt the model.")


@action
def adopt(request: HttpRequest, label_set: LabelSet, pk: int) -> str:
    head = _head(label_set, pk)
    adoption.adopt(head, _encoder(), anyway="anyway" in request.POST)
    return _("%s is adopted. The workers are labelling the headlines again.") % head


@action
def roll_back(request: HttpRequest, label_set: LabelSet, pk: int) -> str:
    adoption.roll_back(_head(label_set, pk), _encoder())
    return _("Rolled back. In use: %s.") % adoption.answerer(label_set, adoption.in_use(label_set))


def _head(label_set: LabelSet, pk: int) -> Head:
    return get_object_or_404(label_set.heads.defer("weights"), pk=pk)


def _encoder() -> str:
    from apps.analysis.learning.inputs import shipped_encoder  # Every command loads this module.

    return shipped_encoder()


def _example_counts(label_set: LabelSet) -> dict[str, Any]:
    """A column for each origin that training would fit on, and one for what it would score on."""
    train, test = examples.split(label_set)
    used = {row.origin for row in train} | {Origin.STAFF}
    origins = [origin for origin in Origin if origin in used]
    columns = [*([row for row in train if row.origin == origin] for origin in origins), test]
    sizes = [Counter(value for row in rows for value in row.values) for rows in columns]
    return {
        "origins": [origin.label for origin in origins],
        "counts": [(name, [size[label] for size in sizes]) for label, name in label_set.choices],
        "totals": [len(rows) for rows in columns],
    }
