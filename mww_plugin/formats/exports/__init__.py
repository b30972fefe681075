"""A result out, for other platforms: one module for each format."""
