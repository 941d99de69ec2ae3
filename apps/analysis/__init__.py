"""Labels, places, corrections, counts and topics, and the model behind them."""
