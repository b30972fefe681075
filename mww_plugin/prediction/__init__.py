"""From a calibrated block to a target's profile: its offsets, the pre-drill model, and the window at each metre."""
