"""Monitors, outlets and headlines, and the ways headlines arrive."""
