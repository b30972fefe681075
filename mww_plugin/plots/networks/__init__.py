"""Pictures of the LSTM and the CNN."""
