import numpy as np
import pandas as pd
import pytest
from layered_blocks import EAST, NORTH, layered_tables, subsea, write_tables
from surface_files import domed, irap, points, zmap
from typer.testing import CliRunner
from velocity_files import cube, graded, two_way

from mww_plugin import InputError, import_files, open_block, prognose
from mww_plugin.cli import app


@pytest.fixture
def folder(tmp_path):
    return write_tables(tmp_path / "block", layered_tables())


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_folder_of_seismic_files_reaches_the_block_once(folder, tmp_path):
    (source := tmp_path / "seismic").mkdir()
    irap(source / "lower_depth.irap", lambda x, y: -domed(x, y) / 0.3048, angle=30)
    points(source / "Middle.xyz", lambda x, y: domed(x, y, 1000))
    cube(source / "model.sgy")
    (source / "faults.pol").write_text(f"{EAST} {NORTH + 9000} 0\n{EAST + 900} {NORTH + 9000} 0\n999 999 999\n")
    depth = np.array([500.0, 1000, 2000])
    pd.DataFrame({"Well": "W3", "TVDSS (m)": depth, "TWT (s)": two_way(depth)}).to_excel(
        source / "cs.xlsx", index=False
    )
    command = ["import", str(source), "--into", str(folder), "--crs", "faults.pol=EPSG:32631"]
    result = CliRunner().invoke(app, command)
    assert (result.exit_code, "read as elevation in feet" in result.output) == (0, True)
    block, written = open_block(folder), contents(folder)
    tops = subsea(prognose(block, "P").well)
    assert (tops["Middle Gp"], tops["Lower Gp"], len(block.faults)) == pytest.approx((900, 1900, 1), abs=2)
    rows = block["P"].velocities
    assert rows.velocity_m_s.to_numpy() == pytest.approx(graded(EAST + 1000, NORTH + 2000, rows.md_m - 25), abs=1)
    assert set(zip(block["W3"].velocities.source, block["W3"].velocities.velocity_m_s, strict=True)) == {
        ("checkshot", 1900),
        ("checkshot", 2800),
    }
    assert CliRunner().invoke(app, command).exit_code == 0
    assert contents(folder) == written


def test_another_surface_of_a_top_is_a_conflict_and_its_own_file_is_not(folder, tmp_path):
    (folder / "surfaces").mkdir()
    own = zmap(folder / "surfaces" / "Lower.zmap", lambda x, y: -domed(x, y))
    before = contents(folder)
    import_files([zmap(tmp_path / "Lower.zmap")], folder)
    assert contents(folder) == before
    other = zmap(tmp_path / "Lower.zmap", lambda x, y: domed(x, y) + 10)
    with pytest.raises(InputError):
        import_files([other], folder)
    own.unlink()
    import_files([irap(tmp_path / "Lower.irap")], folder)
    import_files([other], folder, conflicts="replace")
    assert "10 m above it" in prognose(open_block(folder), "P").summary()


def test_a_surface_that_no_well_can_check_needs_its_facts_and_its_name_stays_a_name(folder, tmp_path):
    command = ["import", str(zmap(tmp_path / "h7.zmap")), "--into", str(folder)]
    result = CliRunner().invoke(app, command)
    assert result.exit_code == 1
    assert '--crs "h7.zmap=EPSG:23031" and --depth-unit "h7.zmap=m", or name its top with --top' in result.output
    facts = ["--crs", "EPSG:32631", "--depth-unit", "m", "--top", "../Salt"]
    assert CliRunner().invoke(app, command + facts).exit_code == 0
    assert [each.source for each in open_block(folder).surfaces] == ["surfaces/Salt.tif"]
