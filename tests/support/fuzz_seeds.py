"""Small synthetic files that import cleanly, from which scripts/fuzz_import.py starts.

Each function writes one parser's files into a folder. The files that share a stem are one seed.
"""

import json

import log_files
import numpy as np
import openpyxl
import osdu_records as osdu
from import_cases import HEADS, las
from resqml_packages import Package
from velocity_files import HEADER, cube
from well_files import PETREL_HEADS, PICKS, REPORT, TRACE

from mww_plugin.block.surface import Grid
from mww_plugin.formats.maps.geotiff import tiff_bytes

BLOCK = {"wells.csv": HEADS, "tops.csv": "well,top,md_m\nA-1,Utsira,825\nB-2,Utsira,830\n"}
_LAS_3 = """~Version
VERS. 3.0 :
WRAP. NO :
DLM . COMMA :
~Well
NULL. -999.25 :
WELL. A-1 :
~Log_Parameter
EREF.m 25 : Elevation of the depth reference
~Log_Definition
DEPT.m : {F}
DT.us/m : {F}
LITH. : {S}
~Log_Data | Log_Definition
1000.0,400.5,"grey, soft"
1000.5,401.5,sand
1001.0,,sand
~Tops_Definition
TOPN. : {S}
TOPT.m : {F}
TOPB.m : {F}
~Tops_Data | Tops_Definition
Tor,1000,1100
~Inclinometry_Definition
MD.m : {F}
DEVI.deg : {F}
AZIM.deg : {F}
~Inclinometry_Data | Inclinometry_Definition
0,0,0
1000,10,45
"""
_TABLES = {
    "heads": "Well;Lat;Long;EPSG;RKB (ft);Water depth (m);TD (m)\nC-3;58°26'11\"N;1,88;4230;82,5;91;3000\n",
    "picks": 'Picks\n\nWell,Surface,MD (m),TVD (m),Z (m),Level\nA-1,"Tor, upper",1000,1000,-975,fm\nA-1,TD,3000,,,\n',
    "tops grid": "Well\tTop Tor (m)\tTop Hod (m)\nA-1\t1000\t1500\nB-2\t\t1,510.5\n",
    "stations": "Well,MD,Inc,Azi true,TVD,X,Y\n,m,deg,deg,m,m,m\n"
    "A-1,0,0,0,0,435000,6478000\n,1000,30,90,955,435256,6478000\n",
    "offsets": "Well,MD (m),TVDSS (m),NS,EW\nB-2,0,-30,0,0\nB-2,1000,960,97,5\n",
    "casing": "Well,Casing size (in),Shoe depth (m),Hole size (in),LOT (ppg)\nA-1,13 3/8,1200,17.5,14\n",
    "mdt": "Well,TVDSS (m),Formation pressure (psi),year,use\nA-1,1975,3000,2001,yes\n",
    "mud": "Well|Depth (ft)|MW|Unit\nA-1|5000|10|ppg\nA-1|6000|1.3|sg\n",
    "cores": "Well,Depth (m),UCS (psi),Friction angle\nA-1,2000,5000,30\n",
    "remarks": 'well,kind,md_m,emw_sg,date,remark\nA-1,Influx,2000 m,12 ppg,23.04.1990,"12 1/4"" hole,\nshut in"\n',
    "leases": "API,Well Name,Well Number,X,Y,KB (m),Ground (m),TD (m),TD TVD (m),KOP (m),BH X,BH Y,Spud date,BHT (F)\n"
    "4200100011,KING,1,435000,6478000,105,100,3000,2900,900,435400,6478300,3/20/1990,200\n"
    "4200100027,KING,2,436000,6478000,125,120,3000,,,436500,6478000,1991,\n",
    "dst": "wlbName,wlbDstFromDepth,wlbDstToDepth,wlbDstFinShutInPress,wlbDstBottomHolePress\nA-1,2500,2520,31,29\n",
    "two wells": "RFT\nWELLNAME 'A-1'\nPRESSURE DEPTH\nBARSA METRES\n210 2000\n211 2010\nWELLNAME 'B-2'\n250 2000\n",
    "bare path": "A-1\n435000 6478000 -25 0\n435000 6478000 475 500\n435100 6478000 965 1000\n",
    "rms well": "1.0\nOil\nA-1 435000 6478000 25\n1\nMDepth UNK lin\n435000 6478000 -25 0\n435000 6478000 475 500\n",
    "curves": "Well,Depth (m),DT (us/ft),GR\nA-1,1000,120,60\nA-1,1001,121,61\nA-1,1002,119,\n",
}
_POINTS = [(434000 + 1000 * east, 6477000 + 1000 * north) for north in range(4) for east in range(4)]
_RING = [(435000, 6478900), (436000, 6478950), (437000, 6478900), (436000, 6479000), (435000, 6478900)]


def _write(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")


def _rows(form, points):
    return "".join(form.format(*point) + "\n" for point in points)


def _petrel(title, headings, rows):
    return f"# Petrel {title}\n# Unit in depth: m\nVERSION 1\nBEGIN HEADER\n" + "\n".join(
        [*headings, "END HEADER", rows]
    )


def logs(folder):
    rows, facts = log_files.VALUES[:12], "EKB.ft 82 :\nLATI. 58 26' 11\" N :\nLONG. 1.88 :\nGDAT. ED50 :\n"
    wrapped = [line.replace(" ", "\n", 1) for line in log_files.lines(rows)]
    files = {
        "plain.las": log_files.las(log_files.lines(rows), more=facts),
        "wrapped.las": log_files.las(wrapped, version="1.2", wrap="YES", well="WELL. WELL : A-1"),
        "three.las": _LAS_3,
    }
    _write(folder, files)


def tables(folder):
    _write(folder, {f"{name}.csv": text for name, text in _TABLES.items()})
    book = openpyxl.Workbook()
    for name in ("casing", "mdt"):
        sheet = book.create_sheet(name)
        for line in _TABLES[name].splitlines():
            sheet.append([int(cell) if cell.isdigit() else cell for cell in line.split(",")])
    book.save(folder / "book.xlsx")


def petrel(folder):
    rows = '435000 6478000 -975 1000 Horizon "Tor Fm" "A-1"\n435000 6478000 -91 -999 Other "Seabed" "A-1"\n'
    tops = _petrel("well tops", ["X", "Y", "Z", "MD", "Type", "Surface", "Well"], rows)
    _write(folder, {"heads": PETREL_HEADS, "trace.dev": TRACE, "tops": tops})


def openworks(folder):
    _write(folder, {"picks.dat": PICKS})


def surveys(folder):
    plain = "MD     Inc   Azim   TVD    X_COORD  Y_COORD\nm RKB  deg   deg    m RKB  m        m\n"
    plain += "0.0    0.0   0.0    0.0    435000   6478000\n1000   30.0  90.0   954.9  435256   6478000\n"
    _write(folder, {"report.txt": REPORT, "A-1_ACTUAL": plain})


def faults(folder):
    sticks = [(x, 6478900 + z / 10, z, x // 1000) for x in (435000, 436000, 437000) for z in (1000, 2000)]
    zmap = "! EPSG:23031\n@F, DATA, 80, 1\nEAST, 1, 1, 1, 1, 20\nNORTH, 2, 2, 1, 21, 40\nSEGID, 3, 35, 1, 41, 50\n@\n"
    shape = {"type": "LineString", "coordinates": [[1.9, 58.4], [1.91, 58.45]]}
    feature = {"type": "Feature", "properties": {"name": "East", "sealing": 0.5}, "geometry": shape}
    files = {
        "sticks": _rows("INLINE- 1 2 {} {} {} East {}", sticks),
        "rms.pol": _rows("{} {} 1500", _RING) + "999 999 999\n",
        "lines.zmap": zmap + _rows("{} {} 1", _RING),
        "table.csv": "x,y,fault,sealing\n" + _rows("{},{},East,0.5", _RING),
        "polygons.dat": "! epsg code: 23031\nMapping Polygon East 1\n F 5 0\n" + _rows("{} {} 1500", _RING),
        "faults.geojson": json.dumps({"type": "FeatureCollection", "features": [feature]}),
    }
    _write(folder, files)


def surfaces(folder):
    zmap = "! z unit: m\n@Grid, GRID, 4\n15, 1E+30, , 7, 1\n4, 4, 434000, 437000, 6477000, 6480000\n0, 0, 0\n@\n"
    irap = "-996 4 1000 1000\n434000 437000 6477000 6480000\n4 5 434000 6477000\n0 0 0 0 0 0 0\n"
    files = {
        "Utsira zmap.dat": zmap + "800.0 801.0 799.0 1E+30\n" * 4,
        "Utsira irap.txt": irap + "800 801 799 9999900\n" * 4,
        "Utsira xyz": _rows("10 20 {} {} 800.5", _POINTS),
        "Utsira points.csv": "X;Y;Depth (ft)\n" + _rows("{};{};2625,5", _POINTS),
        "Utsira.txt": _petrel("Points with attributes", "XYZ", _rows("{} {} -800", _POINTS)),
    }
    _write(folder, files)
    grid = Grid(np.full((4, 4), 800.0), _POINTS[0], (1000, 0), (0, 1000))
    (folder / "Utsira grid.tif").write_bytes(tiff_bytes(grid, "EPSG:23031", "z unit: m"))


def velocities(folder):
    levels = [(depth + 25, depth, depth * 0.9) for depth in range(200, 2000, 200)]
    picks = [(*place, time, 1500 + time / 3) for place in _POINTS[5:8] for time in (500, 1000, 2000)]
    files = {
        "checkshots.csv": "well,md_m,tvdss_m,twt_ms\n" + _rows("A-1,{},{},{}", levels),
        "shots": _petrel("checkshots", ["MD", "Z", "TWT picked", "Well"], _rows('{} -{} -{} "A-1"', levels)),
        "by place.txt": "x y twt_ms vrms_m_s\n" + _rows("{} {} {} {:.0f}", picks),
        "by well.csv": "Well,TWT (s),Vint (m/s)\nA-1,0.5,1800\nA-1,1.0,2200\nA-1,2.0,3000\n",
    }
    _write(folder, files)
    places = np.array([complex(*each) for each in _POINTS[:12]])
    text = HEADER.replace("32631", "23031")
    cube(folder / "cube.sgy", lambda x, y, z: 1700 + 0.6 * z, text, step=30, places=places, deepest=300)


def osdu_records(folder):
    """Each with the sample file that it names."""
    heads = [osdu.well(name="C-3"), osdu.wellbore(name="C-3")]
    sonic = {"run.las": las("C-3", sonic=400).replace(".m", ".ft").replace("us/ft", "us/m")}
    _write(folder, {"path.csv": osdu.STATIONS, **sonic, "table.csv": "c0,c1\n2000,400\n2001,401\n2002,399\n"})
    osdu.save(folder / "path.json", [*heads, osdu.trajectory(), osdu.markers()])
    for name in ("run.las", "table.csv"):
        file = osdu.dataset("a", f"s3://bucket/{name}")
        data = {"WorkProductComponents": [osdu.log(Datasets=[file["id"] + ":"])], "Datasets": [file]}
        osdu.save((folder / name).with_suffix(".json"), {"MasterData": heads, "Data": data})


def resqml(folder):
    package = Package()
    path = package.vertical("C-3")
    package.datum((450000, 6500000, 110), "sea floor")
    package.markers(path, ("Utsira", 800, {"GeologicBoundaryKind": "horizon"}))
    package.log(path, 500, 0.5, 20, DT=("us/m", np.linspace(400, 330, 20)))
    package.sticks("East", *([(x, 6500900, 1000), (x, 6501100, 2000)] for x in (449000, 451000)))
    package.triangles(
        "Fault", "West", [(449000, 6500000, 1000), (449500, 6500000, 1000), (449000, 6500100, 2000)], [0, 1, 2]
    )
    package.grid("Utsira", (3, 4), package.lattice((449900, 6499900, 0), (3, 4), (100, 100)), np.full((3, 4), 780.0))
    package.write(folder / "arrays.epc")


# With the real files that each may start from too, as patterns in the folder of formats.
TARGETS = {
    "las": (logs, "las/lasio/**/*.las"),
    "tables": (tables, "las/texas/*.csv"),
    "petrel": (petrel, "petrel/*.d*"),
    "openworks": (openworks, "openworks/*tops*"),
    "surveys": (surveys, "surveys/*"),
    "faults": (faults, "rms_fault_polygons/*"),
    "surfaces": (surfaces, "petrel/*points*"),
    "velocities": (velocities, "checkshots/*"),
    "osdu": (osdu_records, "osdu/**/*Wellbore*.json"),
    "resqml": (resqml, ""),
}
