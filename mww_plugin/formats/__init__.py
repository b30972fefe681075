"""One module for each file format, in and out."""
