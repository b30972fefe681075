"""Reading LAS files."""
