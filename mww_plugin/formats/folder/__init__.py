"""The block folder, read and written."""
