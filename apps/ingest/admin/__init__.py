"""Importing a module registers its pages."""

from apps.ingest.admin import feeds, media, monitors, uploads

__all__ = ["feeds", "media", "monitors", "uploads"]
