"""The page on which staff give all the headlines of a branch of the topic tree a label."""

from collections.abc import Iterator, Mapping

from django.contrib import admin, messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.analysis.learning import sources
from apps.analysis.models import LabelSet
from apps.analysis.topics import catalogue
from apps.analysis.topics.catalogue import Branch
from apps.dashboard.sets.bench import added
from apps.dashboard.staff.access import signed_in
from apps.ingest.models import Monitor
from newsmonitor.errors import UserError

NAMED = 3
INDENT = "\N{EM SPACE}"


def page(request: HttpRequest) -> HttpResponse:
    """The address names the monitor and the set, and may name the topics."""
    monitors = {monitor.slug: monitor for monitor in Monitor.objects.real()}
    if not (monitor := monitors.get(request.GET.get("monitor", ""), next(iter(monitors.values()), None))):
        raise Http404
    sets = {each.slug: each for each in LabelSet.objects.asked_in([monitor])}
    own_first = min(sets.values(), key=lambda each: each.shipped)
    label_set = sets.get(request.GET.get("set", ""), own_first)
    entries = catalogue.shown(monitor)
    names = {entry.id: entry.name for entry in entries}
    asked = (request.POST or request.GET).get("topic", "").split(",")
    chosen = [pk for pk in names if str(pk) in asked]

    if request.method == "POST":
        try:
            if not chosen or len(chosen) < len(set(asked)):
                raise UserError(_("Choose a branch. The topics may have changed since you opened the page."))
            name = f"{monitor}: {_name(chosen, names)}"
            facts, values = catalogue.facts_of(chosen), request.POST.getlist("label")
            source = sources.add_branch(label_set, facts, values, name, signed_in(request))
        except UserError as error:
            messages.error(request, str(error))
        else:
            messages.success(request, added(source.size))
            return redirect("admin:set", label_set.slug)

    tree = catalogue.tree(entries)
    branches = {_value(topics): INDENT * depth + _name(topics, names) for topics, depth in _walk(tree)}
    if chosen and _value(chosen) not in branches:
        branches = {_value(chosen): _name(chosen, names)} | branches
    context = {
        "title": _("Label a branch of topics"),
        "monitors": monitors.values(),
        "monitor": monitor,
        "sets": sets.values(),
        "set": label_set,
        "branches": branches.items(),
        "chosen": _value(chosen),
    }
    return render(request, "admin/sets/branch.html", admin.site.each_context(request) | context)


def _walk(branch: Branch | None, depth: int = 0) -> Iterator[tuple[list[int], int]]:
    if branch:
        yield branch.topics, depth
        for child in branch.children:
            yield from _walk(child, depth + 1)


def _value(topics: list[int]) -> str:
    return ",".join(map(str, sorted(topics)))


def _name(topics: list[int], names: Mapping[int, str]) -> str:
    """After its largest topics, which `names` has first."""
    if len(topics) == 1:
        return names[topics[0]]
    largest = [name for pk, name in names.items() if pk in topics][:NAMED]
    count = ngettext("%(count)s topic", "%(count)s topics", len(topics)) % {"count": len(topics)}
    return f"{count}: {' · '.join(largest)}{' …' * (len(topics) > NAMED)}"
