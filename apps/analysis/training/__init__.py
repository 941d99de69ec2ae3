"""Trains and exports models. Nothing here needs Django; all but `examples` needs the `train` extra."""
