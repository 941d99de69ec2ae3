from apps.dashboard.models import signals
from apps.dashboard.models.claim import Claim

__all__ = ["Claim", "signals"]
