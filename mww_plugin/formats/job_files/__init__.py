"""Files that are given to one job, or written by it, and are no part of a block."""
