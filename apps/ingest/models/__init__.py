from apps.ingest.models.headline import Headline, HeadlineKey, Membership, Todo
from apps.ingest.models.media import Credibility, Media
from apps.ingest.models.monitor import Coverage, Monitor

__all__ = ["Coverage", "Credibility", "Headline", "HeadlineKey", "Media", "Membership", "Monitor", "Todo"]
