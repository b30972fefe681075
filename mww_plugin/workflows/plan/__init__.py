"""`plan`: casing, mud and the report."""
