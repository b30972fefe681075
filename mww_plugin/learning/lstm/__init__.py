"""The physics-driven LSTM of the GSM paper's section 3, as published and as a correction to the physics."""
