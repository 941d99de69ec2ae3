from apps.dashboard.models.claim import Claim

__all__ = ["Claim"]
