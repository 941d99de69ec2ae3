from apps.dashboard.admin import accounts, entities, headlines, history, tags

__all__ = ["accounts", "entities", "headlines", "history", "tags"]
