"""The project: settings, the command line, the embedded database and the supervisor."""

import gc

# At Python's default of 700, looking for cycles takes a large part of every batch of rows.
gc.set_threshold(20_000)
