"""A week of one monitor, for the nation or a province. Every sentence is a template and a count."""

from datetime import date
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.dashboard import figures, monitors, tallies
from apps.dashboard.figures import Figures
from apps.dashboard.filters import HeadlineFilter
from apps.dashboard.periods import DAY, Completeness, Grain, Period
from apps.dashboard.signals import evidence, finding, wording
from apps.dashboard.signals.documents import Document, Section, item, section, story
from apps.dashboard.signals.wording import number
from apps.dashboard.topics.tallies import leading

# As much as one sheet holds.
SIGNALS, TOPICS, PROVINCES = 5, 5, 3
LONGEST_TITLE = 160


class Briefing(NamedTuple):
    week: Period
    province: str | None
    total: Figures
    document: Document


def last_week() -> Period:
    return Period.around(timezone.localdate() - 7 * DAY, Grain.WEEK)


def week_of(selection: HeadlineFilter) -> Period:
    """That of `from`, or of `to`, or else the last that has ended with news."""
    return Period.around(selection.bounds[0] or selection.bounds[1] or _latest_day(selection), Grain.WEEK)


def province_of(selection: HeadlineFilter) -> str | None:
    province, *others = selection.asked.get("province", [None])
    if others:
        raise ValidationError({"province": _("A briefing is for one province, or for the nation.")})
    return province


def narrowing(selection: HeadlineFilter) -> list[str]:
    """The parameters that leave out some of the week's headlines. `sentiment` is ignored."""
    return sorted(selection.asked.keys() - {"monitor", "from", "to", "province", "sentiment"})


def write(selection: HeadlineFilter) -> Briefing:
    (monitor,), week, province = selection.monitors, week_of(selection), province_of(selection)
    selection = selection.but(
        {"monitor": monitor.slug, "from": week.first, "to": week.last, "sentiment": None}
    )
    now = figures.map_figures(selection)
    sections = [
        _counts(selection, now, week),
        _signals(selection),
        _topics(selection),
        _stories(selection, week),
        _collection(selection, now),
    ]
    caveat = _("This is the tone of news headlines, not public opinion or a count of cases.")
    document = Document(
        title=_("Weekly briefing: %s") % monitor.name,
        subtitle=f"{wording.place(province)}, {wording.days(week)}"
        + (f" · {_('Invented headlines, for demonstration')}" if monitor.invented else ""),
        sections=[one for one in sections if one["sentences"] or one["items"]],
        footer=caveat,
        url=wording.address("briefing", selection),
    )
    return Briefing(week, province, now["total"], document)


def _latest_day(selection: HeadlineFilter) -> date:
    days = (
        monitors.news(selection.monitors[0], Grain.DAY)
        .filter(day__isnull=False)
        .values_list("day", flat=True)
    )
    return days.filter(day__lte=last_week().last).last() or days.first() or last_week().first


def _counts(selection: HeadlineFilter, now: Figures, week: Period) -> Section:
    total, sentences = now["total"], []
    values = {name: number(total[name]) for name in ("headlines", "negative", "neutral", "positive")}
    if total["headlines"]:
        sentences.append(
            ngettext(
                "%(headlines)s headline: %(negative)s negative, %(neutral)s neutral, %(positive)s positive.",
                "%(headlines)s headlines: %(negative)s negative, %(neutral)s neutral, %(positive)s positive.",
                total["headlines"],
            )
            % values
        )
    elif not now["days_collected"]:
        return section(_("The week"), [_("This week was not collected, so nothing is known of its news.")])
    else:
        sentences.append(_("No headlines were counted."))
    if total["negative_share"] is not None:
        sentences.append(_share(total))
    if now["previous"]["comparable"]:
        before = tallies.by_place(selection, week.previous()).total
        sentences.append(
            _("Against the week before: headlines %(headlines)s, negative headlines %(negative)s.")
            % {name: _change(total[name], getattr(before, name)) for name in ("headlines", "negative")}
        )
    else:
        sentences.append(_("It is not compared with the week before, as one of the two is not whole."))
    worst = sorted((one for one in now["provinces"] if one["negative"]), key=lambda one: -one["negative"])
    if worst and not selection.has_place and selection.monitors[0].language == "id":
        names = (f"{wording.place(one['code'])} ({number(one['negative'])})" for one in worst[:PROVINCES])
        sentences.append(_("The most negative headlines: %s.") % ", ".join(names))
    return section(_("The week"), sentences)


def _share(total: Figures) -> str:
    points = round(100 * (total["change"] or 0))
    values = {"share": f"{total['negative_share']:.0%}", "points": abs(points)}
    if total["change"] is None:
        return _("%(share)s were negative.") % values
    if not points:
        return _("%(share)s were negative, as in the week before.") % values
    up = ngettext(
        "%(share)s were negative, up %(points)s point.",
        "%(share)s were negative, up %(points)s points.",
        points,
    )
    down = ngettext(
        "%(share)s were negative, down %(points)s point.",
        "%(share)s were negative, down %(points)s points.",
        -points,
    )
    return (up if points > 0 else down) % values


def _change(now: int, before: int) -> str:
    values = {"difference": number(abs(now - before)), "before": number(before)}
    if now == before:
        return _("unchanged")
    return (
        _("up %(difference)s from %(before)s") if now > before else _("down %(difference)s from %(before)s")
    ) % values


def _signals(selection: HeadlineFilter) -> Section:
    found, testing = finding.find(selection)
    signals = sorted(
        (one for one in found if one.status != finding.Status.DISMISSED), key=lambda one: one.chance
    )
    items = []
    for signal in signals[:SIGNALS]:
        words = evidence.of(selection, signal).words
        items.append(item(f"{wording.title(signal)}: {wording.summary(signal)}", ", ".join(words[:3])))
    sentences = wording.untested(testing._replace(not_collected=0) if testing.tested else testing)
    if len(signals) > SIGNALS:
        values = {"shown": SIGNALS, "all": len(signals)}
        sentences.insert(0, _("The %(shown)s strongest of %(all)s signals.") % values)
    elif testing.tested and not signals:
        sentences.insert(0, _("There were no signals."))
    return section(_("Signals"), sentences, items)


def _topics(selection: HeadlineFilter) -> Section:
    items = [
        item(
            topic.name,
            ngettext(
                "%(headlines)s headline, %(negative)s negative",
                "%(headlines)s headlines, %(negative)s negative",
                tally.headlines,
            )
            % {"headlines": number(tally.headlines), "negative": number(tally.negative)},
        )
        for topic, tally in leading(selection, TOPICS)
    ]
    return section(_("Leading topics"), [], items)


def _stories(selection: HeadlineFilter, week: Period) -> Section:
    headlines = evidence.gather(selection, week).headlines
    items = [story(one | {"title": Truncator(one["title"]).chars(LONGEST_TITLE)}) for one in headlines]
    return section(_("Main negative stories"), [], items)


def _collection(selection: HeadlineFilter, now: Figures) -> Section:
    counted = {"collected": now["days_collected"], "days": now["days"]}
    sentences = [_("%(collected)s of %(days)s days collected.") % counted]
    if now["coverage"] == Completeness.RUNNING:
        sentences.append(_("The week is still running."))
    elif now["coverage"] == Completeness.INCOMPLETE and now["whole"]:
        sentences.append(_("A source cut its list short, so some headlines may be missing."))
    if pending := now["pending"]:
        waiting = ngettext(
            "%s headline is waiting for its labels.", "%s headlines are waiting for their labels.", pending
        )
        sentences.append(waiting % number(pending))
    if narrowed := narrowing(selection):
        terms = (f"{name}={wording.parameter(selection.asked[name])}" for name in narrowed)
        sentences.append(_("Only headlines that match this filter are counted: %s.") % "; ".join(terms))
    return section(_("Collection"), sentences)
