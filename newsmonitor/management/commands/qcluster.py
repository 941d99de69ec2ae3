"""Stands in for django-q2's own command, whose cluster would run with no supervisor."""

from newsmonitor.management.commands.workers import Command

__all__ = ["Command"]
