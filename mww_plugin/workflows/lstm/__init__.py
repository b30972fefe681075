"""Training the LSTM, and predicting with it."""
