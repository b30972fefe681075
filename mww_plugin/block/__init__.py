"""A block of wells in memory: heads, paths, tops, logs, drilling records, faults and settings."""
