"""Bringing users' files into a block: `sources` reads them, `merging` joins them, and `report` says what was done."""
