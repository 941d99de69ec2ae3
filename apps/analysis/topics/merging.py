"""Staff's merges. A merged topic keeps its own headlines and counts as another, so a merge can be undone."""

from django.db import transaction
from django.utils.translation import gettext as _

from apps.analysis.models.topics import Topic, TopicQuerySet
from newsmonitor.errors import UserError


@transaction.atomic
def merge(topics: TopicQuerySet) -> Topic:
    """Into the largest that staff have named, or else the largest. It is hidden only if they all were."""
    held = Topic.objects.filter(pk__in=topics.with_parts()).order_by("pk")
    heads = [topic for topic in held.select_for_update() if not topic.merged_into_id]
    if len(heads) < 2 or len({topic.monitor_id for topic in heads}) > 1:
        raise UserError(_("Choose two or more topics of one monitor."))
    head = max(heads, key=lambda topic: (bool(topic.staff_name), topic.size))
    held.exclude(pk=head.pk).update(merged_into=head)
    held.filter(pk=head.pk).update(hidden=all(topic.hidden for topic in heads))
    return head


def separate(topics: TopicQuerySet) -> int:
    """Undo the merges into these topics, and say how many topics that sets free."""
    return sum(head.parts.update(merged_into=None, hidden=head.hidden) for head in topics)
