"""A depth surface from seismic."""


class Surface:
    """One top's depth below sea level."""
