"""How much of a selection has each label of a set, and where and when it has one of them."""

from collections import Counter
from datetime import date

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from apps.analysis.models import STANCE, LabelSet
from apps.analysis.scoring import proportion
from apps.dashboard import figures, tallies
from apps.dashboard.figures import MIN_HEADLINES, Figures
from apps.dashboard.filters import HeadlineFilter
from apps.dashboard.periods import Grain
from apps.dashboard.tallies import Tally
from apps.geo import gazetteer
from apps.ingest.models import Headline


def label_figures(
    selection: HeadlineFilter, interval: Grain, of: str | None = None, course_from: date | None = None
) -> Figures:
    """`of` is `set:label`, or a set: then its first label or, with several to a text, its commonest."""
    shown = selection.label_sets
    slug, _colon, label = (of or next(iter(shown), "")).partition(":")
    if slug not in shown or (label and label not in shown[slug]):
        message = _("Unknown value: %s.") % of if of else _("This monitor has no label set to show.")
        raise ValidationError({"of": message})
    label_set = LabelSet.objects.get(pk=slug)
    # A share among the headlines that have the label would always be the whole.
    others = [each for each in selection.asked.get("label", []) if each.partition(":")[0] != slug]
    everything = selection.but({"label": others})
    having = {each: selection.but({"label": [*others, f"{slug}:{each}"]}) for each in shown[slug]}

    split = label_set.multi and STANCE in shown
    if split or not having[shown[slug][0]].is_counted:
        found, stances = _from_facts(everything, slug)
    else:
        found, stances = {each: tallies.total(part) for each, part in having.items()}, {}
    total = tallies.total(everything).headlines
    label = label or max(found, key=lambda each: label_set.multi and found[each].headlines)
    names = dict(label_set.choices)
    return {
        **figures.of_monitor(selection),
        **figures.period_figures(selection),
        "min_headlines": MIN_HEADLINES,
        "set": slug,
        "chosen": label,
        "headlines": total,
        "withheld": len(label_set.labels) - len(shown[slug]),
        "settled": label_set.relabel_below is None and not _pending(selection),
        "labels": [
            {
                "value": each,
                "name": names[each],
                **figures.counts(tally),
                **_share(tally.headlines, total),
                "stance": {one: stances[each][one] for one in shown[STANCE]} if split else None,
            }
            for each, tally in found.items()
        ],
        "provinces": _by_province(everything, having[label]),
        "interval": interval,
        "periods": _by_period(everything, having[label], interval, course_from),
    }


def _share(labelled: int, headlines: int) -> Figures:
    score = proportion(labelled, headlines).rounded().values() if headlines >= MIN_HEADLINES else [None] * 3
    return dict(zip(("share", "share_low", "share_high"), score, strict=True))


def _part(labelled: Tally, whole: Tally) -> Figures:
    sizes = {"headlines": whole.headlines, "labelled": labelled.headlines}
    return sizes | _share(labelled.headlines, whole.headlines)


def _by_province(everything: HeadlineFilter, having: HeadlineFilter) -> list[Figures]:
    whole, part = (tallies.by_place(each).provinces for each in (everything, having))
    return [
        {"code": code, **_part(part.get(code, Tally()), whole.get(code, Tally()))}
        for code in gazetteer.provinces()
    ]


def _by_period(
    everything: HeadlineFilter, having: HeadlineFilter, grain: Grain, start: date | None
) -> list[Figures]:
    first, _last = everything.bounds
    if start and first and start < first:
        everything, having = (each.but({"from": start.isoformat()}) for each in (everything, having))
    periods = figures.calendar(everything, grain)
    whole, part = (tallies.by_period(each, grain) for each in (everything, having))
    return [
        {"start": day, "end": last, **_part(part.get(day, Tally()), whole.get(day, Tally())), **state}
        for (day, last), state in periods.items()
    ]


def _from_facts(selection: HeadlineFilter, slug: str) -> tuple[dict[str, Tally], dict[str, Counter[str]]]:
    """Each label's tally and stances, in one pass. The counts know only one label at a time."""
    keys = {f"{slug}:{label}": label for label in selection.label_sets[slug]}
    found = dict.fromkeys(keys.values(), Tally())
    stances: dict[str, Counter[str]] = {label: Counter() for label in found}
    facts = selection.facts().filter(labels__overlap=list(keys))
    for (labels,), tally in tallies.tally_by(selection, facts, "labels"):
        stance = next((each.partition(":")[2] for each in labels if each.startswith(f"{STANCE}:")), "")
        for label in filter(None, map(keys.get, labels)):
            found[label] = tallies.add([found[label], tally])
            stances[label][stance] += tally.headlines
    return found, stances


def _pending(selection: HeadlineFilter) -> bool:
    return Headline.objects.pending().filter(memberships__monitor__in=selection.monitors).exists()
