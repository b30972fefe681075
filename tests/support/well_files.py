"""Synthetic wells, as Petrel, OpenWorks and a survey company write them."""

PETREL_HEADS = """# Petrel well head
# Unit in X and Y direction: m
# Unit in depth: ft
# Coordinate reference system X, Y: ED50-UTM31 ("European 1950 Based UTM, Zone 31 North, Meter") [SIS,501080]
VERSION 1
BEGIN HEADER
Name
UWI
Surface X
Surface Y
Latitude
Longitude
Well datum name
FLOAT,Well datum value
TD (MD)
Bottom hole X
END HEADER
"A 1" "" 435000.00 6478000.00 58°26'11.5"N 1 53'12.4"E "KB" 82.0 9000.0 435900.0
"B-2" "7700112233" 436000.00 6479000.00 -999 -999 "GL" 300.0 -999 -999
"C-3" 1.0
"""
# Straight at 30 degrees due east, from a vertical start.
TRACE = """# WELL TRACE FROM PETREL
# WELL NAME:              A 1
# WELL HEAD X-COORDINATE: 435000.00 (m)
# WELL HEAD Y-COORDINATE: 6478000.00 (m)
# WELL KB:                100.00 (ft)
# XYZ TRACE IS GIVEN IN COORDINATE SYSTEM Unnamed [EPSG,23031]
# AZIMUTH REFERENCE TRUE NORTH
# DX DY ARE GIVEN IN GRID NORTH IN m-UNITS
# DEPTH (Z, TVD) GIVEN IN ft-UNITS
#=====================================================
      MD        X         Y        Z       TVD    DX    DY   AZIM  INCL
#=====================================================
 0.0 435000.00 6478000.00 100.00 0.00 0.00 0.00 89.0 0.0
 1000.0 435077.99 6478000.00 -854.93 954.93 77.99 0.00 89.0 30.0
 5000.0 435687.59 6478000.00 -4319.03 4419.03 687.59 0.00 89.0 30.0
"""
REPORT = """Company:  Example                 MD Reference:  RKB @ 25.0m (Rig)
Well:     A-1                     North Reference:  Grid
Wellbore: Wellbore #1

   Measured                            Vertical
     Depth    Inclination   Azimuth      Depth      +N/-S     +E/-W
      (m)         (°)         (°)         (m)        (m)       (m)
       0.0        0.00      350.00         0.0        0.0       0.0
   1,000.0        0.00      350.00     1,000.0        0.0       0.0
   Start of the build
Page 2
   2,000.0       30.00       10.00     1,954.9      252.0      44.4   TD
"""
PICKS = """# Qlf column

Well A-1
  Well name   Surface name       Obs#  Qlf MD       TVD      TVDSS    TWT
  ----------- ------------------ ----- --- -------- -------- -------- --------
  A-1         Seabed             1         116.00   116.00   -91.00   120.00
  A-1         Tor Fm. Top        1     NL  1000.00  1000.00  -975.00  1000.00
  A-1         Hod Fm. Top        1     ER  1500.00  1500.00  -1475.00 1400.00
  A-1         Blodoks Fm. Top    1     FO  1500.00  1500.00  -1475.00
  A-1         Sola Fm. Top       1     ER  1400.00
  A-1         Draupne Fm. Top    1         1500.00
"""
