"""`validate`: blind scores on a block."""
