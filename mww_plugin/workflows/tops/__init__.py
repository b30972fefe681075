"""Planned wells, and prognosing or editing a well's tops."""
