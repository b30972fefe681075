"""A plan's pictures and its report."""
