"""The admin site, and those of its pages that are not a model's list or form."""
