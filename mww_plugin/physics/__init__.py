"""Pure functions on arrays. Equation numbers are those of the GSM paper.

Stress in MPa with compression positive, depth in m, density in g/cm3, velocity in m/s, slowness in us/ft,
angles in degrees. A missing value is NaN, and stays NaN.
"""
