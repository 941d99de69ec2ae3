from apps.ingest.models.cut_title import CutTitle
from apps.ingest.models.feed import Feed
from apps.ingest.models.headline import Headline, HeadlineKey, Membership, Todo
from apps.ingest.models.host import Host
from apps.ingest.models.media import Credibility, Media
from apps.ingest.models.monitor import Coverage, Monitor

__all__ = [
    "Coverage",
    "Credibility",
    "CutTitle",
    "Feed",
    "Headline",
    "HeadlineKey",
    "Host",
    "Media",
    "Membership",
    "Monitor",
    "Todo",
]
