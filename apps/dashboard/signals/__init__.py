"""Signals, the weekly briefing, and their e-mails."""
