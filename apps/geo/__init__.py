"""Provinces, regencies, and the names that point to them."""
