from apps.ingest.models.cut_title import CutTitle
from apps.ingest.models.feed import Feed
from apps.ingest.models.headline import Headline, HeadlineKey, Membership, Todo
from apps.ingest.models.host import Host
from apps.ingest.models.media import Credibility, Listing, Media, Milestone
from apps.ingest.models.monitor import Coverage, Monitor

__all__ = [
    "Coverage",
    "Credibility",
    "CutTitle",
    "Feed",
    "Headline",
    "HeadlineKey",
    "Host",
    "Listing",
    "Media",
    "Membership",
    "Milestone",
    "Monitor",
    "Todo",
]
