"""The block on the map, and the tools that pick from it."""
