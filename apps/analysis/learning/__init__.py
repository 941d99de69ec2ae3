"""Learning label sets from examples, on the base install: a light head on the encoder's output."""
