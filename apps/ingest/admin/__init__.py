"""Importing a module registers its pages."""
