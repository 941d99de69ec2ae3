from apps.dashboard.admin import accounts, entities, headlines, history, tags
from apps.dashboard.sets import admin as sets
from apps.dashboard.signals import admin as signals
from apps.dashboard.topics import admin as topics

__all__ = ["accounts", "entities", "headlines", "history", "sets", "signals", "tags", "topics"]
