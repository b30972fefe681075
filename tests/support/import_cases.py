"""Small synthetic files for the tests of `mww import`."""

import pandas as pd

import mww_plugin as mww

HEADS = """well,x,y,crs,kb_m,water_depth_m,td_md_m
A-1,435000,6478000,EPSG:23031,25,91,3000
B-2,436000,6479000,EPSG:23031,30,95,2800
"""


def las(well, *, top=1000, uwi="", extra="", sonic=90):
    rows = "".join(f"{top + step} {sonic + step % 7}\n" for step in range(200))
    return (
        f"~Version\nVERS. 2.0 :\nWRAP. NO :\n~Well\nSTRT.m {top} :\nSTOP.m {top + 199} :\nSTEP.m 1 :\nNULL. -999.25 :\n"
        f"WELL. {well} : WELL\nUWI. {uwi} : UWI\n{extra}~Curve\nDEPT.m :\nDT.us/ft :\n~A\n{rows}"
    )


class Case:
    """A folder of sources, and beside it the block that they go into."""

    def __init__(self, root):
        self.folder, self.block = root / "in", root / "block"
        self.folder.mkdir()

    def write(self, files):
        """A file whose text is None is there already."""
        for name, text in files.items():
            if text is not None:
                (self.folder / name).parent.mkdir(exist_ok=True)
                (self.folder / name).write_text(text, encoding="utf-8")
        return [self.folder / name for name in files]

    def take(self, files, **options):
        return mww.import_files(self.write(files), self.block, **options)

    def table(self, name):
        return pd.read_csv(self.block / f"{name}.csv", dtype={"well": str})

    def state(self):
        return {path: path.is_file() and (path.read_bytes(), path.stat().st_mtime_ns) for path in self.block.rglob("*")}
