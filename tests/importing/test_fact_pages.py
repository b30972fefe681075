"""The Norwegian Offshore Directorate's tables, as they are downloaded. The CSV files here are synthetic."""

from datetime import date

import pytest
from import_cases import Case

import mww_plugin as mww

DOWNLOADS = {
    "wellbore_exploration_all.csv": """\ufeffwlbWellboreName,wlbWell,wlbStatus,wlbWellType,wlbEntryDate,\
wlbCompletionDate,wlbBottomHoleTemperature,wlbMaxInclation,wlbKellyBushElevation,wlbFinalVerticalDepth,wlbTotalDepth,\
wlbWaterDepth,wlbKickOffPoint,wlbGeodeticDatum,wlbNsDecDeg,wlbEwDesDeg,wlbNsUtm,wlbEwUtm,wlbUtmZone,\
wlbDiskosWellboreParent,datesyncNPD
99/1-1,99/1-1,P&A,EXPLORATION,03.04.1990,05.06.1990,0,0,25.0,,3000.0,100.0,,ED50,60.0,3.0,6651500.00,500000.00,31,,01.02.2020
99/1-1 A,99/1-1,P&A,EXPLORATION,06.06.1990,07.07.1990,110,40,25.0,2800.0,3100.0,100.0,1500,ED50,60.0,3.0,6651500.00,\
500000.00,31,99/1-1,01.02.2020
99/2-1,99/2-1,P&A,EXPLORATION,,,0,0,30.0,0,2000.0,110.0,0,ED50,60.0,6.5,6654200.00,360500.00,32,,01.02.2020
99/2-2,99/2-2,P&A,EXPLORATION,,,0,0,30.0,0,2000.0,110.0,0,ED50,60.1,3.0,0,0,0,,01.02.2020
""",
    "wellbore_formation_top.csv": """wlbName,lsuTopDepth,lsuBottomDepth,lsuName,lsuLevel,lsuNameParent
99/1-1,1000.000,1500.000,TOR FM,FORMATION,SHETLAND GP
99/1-1,1000.000,2000.000,SHETLAND GP,GROUP,
""",
    "wellbore_casing_and_lot.csv": """wlbName,wlbCasingType,wlbCasingDiameter,wlbCasingDepth,wlbHoleDiameter,\
wlbHoleDepth,wlbLotMudDencity,wlbFormationTestType
99/1-1,CONDUCTOR ,30    ,200.0,,0.0,0.00,LOT
99/1-1,INTERM.   ,13 3/8,1200.0,17 1/2,1215.0,1.62,FIT
""",
    "wellbore_mud.csv": """wlbName,wlbMD,wlbMudWeightAtMD,wlbMudViscosityAtMD,wlbMudType,wlbMudDateMeasured
99/1-1,1500,1.31,20.0,WATER BASED,01.05.1990
""",
    "wellbore_dst.csv": """wlbName,wlbDstTestNumber,wlbDstFromDepth,wlbDstToDepth,wlbDstFinShutInPress,\
wlbDstFinFlowPress,wlbDstBottomHolePress
99/1-1,1.0,2500,2520,31.0,12.0,29.0
99/1-1,2.0,2400,2420,0,0,0
""",
}


def test_the_csv_downloads(tmp_path):
    case = Case(tmp_path)
    case.take(DOWNLOADS)
    assert list(case.table("wells").crs) == ["EPSG:23031", "EPSG:23031", "EPSG:23032", "EPSG:4230"]
    well, sidetrack, *_ = mww.open_block(case.block).wells
    assert (well.spud_date, well.bottom_temperature_c, well.mud.year[0]) == (date(1990, 4, 3), None, 1990)
    assert (sidetrack.parent, sidetrack.path.tvd_at(1500.0), sidetrack.path.tvd[-1]) == ("99/1-1", 1500, 2800)
    assert {top.name: top.level_name for top in well.picks} == {"TOR FM": "formation", "SHETLAND GP": "group"}
    assert well.tests[["kind", "md_m"]].to_numpy().tolist() == [["FIT", 1200], ["DST", 2510]]
    assert well.tests.pressure_mpa[1] == pytest.approx(31) and well.casing.md_m.tolist() == [200, 1200]


def test_the_workbooks_give_the_wells_of_the_real_block(real_data, tmp_path):
    mww.import_files(real_data / "data/formats/factpages", tmp_path)
    block, known = mww.open_block(tmp_path), mww.open_block(real_data / "data/blocks/tampen")
    assert len(block.wells) == 79 and sum((well.tests.kind == "DST").sum() for well in block.wells) == 42
    shared = [name for name in known.names if name in block.names]
    assert shared
    for name in shared:
        ours, theirs = block[name], known[name]
        assert ours.datum == theirs.datum and ours.path.x[0] == pytest.approx(theirs.path.x[0], abs=20)
        assert {(top.key, top.md, top.level) for top in ours.picks} == {
            (top.key, top.md, top.level) for top in theirs.picks
        }
