"""The stratigraphic column: minerals, rock types, and the units that they make up."""

from dataclasses import dataclass

MINERALS = ("clay", "quartz", "calcite", "dolomite", "halite", "anhydrite", "kerogen")
CLAY, QUARTZ, CALCITE, DOLOMITE, HALITE, ANHYDRITE, KEROGEN = range(len(MINERALS))

# Volume percent of the solid, in the order of MINERALS. Quartz stands for feldspar and rock fragments too.
ROCKS = {
    "mudstone": (57, 38, 5, 0, 0, 0, 0),
    "calcareous mudstone": (48, 31, 19, 2, 0, 0, 0),
    "sandy mudstone": (45, 51, 4, 0, 0, 0, 0),
    "oil shale": (47, 29, 12, 2, 0, 0, 10),
    "siltstone": (27, 67, 6, 0, 0, 0, 0),
    "sandstone": (9, 87, 4, 0, 0, 0, 0),
    "calcareous sandstone": (8, 66, 26, 0, 0, 0, 0),
    "conglomerate": (7, 82, 11, 0, 0, 0, 0),
    "limestone": (8, 6, 78, 8, 0, 0, 0),
    "argillaceous limestone": (24, 10, 42, 24, 0, 0, 0),
    "organic limestone": (12, 7, 47, 30, 0, 0, 4),
    "dolomite": (6, 5, 9, 77, 0, 3, 0),
    "anhydrite": (2, 0, 0, 5, 0, 93, 0),
    "salt": (1, 0, 0, 0, 97, 2, 0),
}


@dataclass(frozen=True)
class Formation:
    """One formation or sublayer.

    `rocks` gives each rock's share of the beds, in the order of a depositional cycle. The first is the
    background, into which lenses of the others pass. The two overpressures, in MPa, hold at the unit's base at
    its usual depth: `trapped` built up during burial and held compaction back, and `expansion` came afterwards.
    The permeable beds of a `connected` unit share one fluid column within a compartment.
    """

    name: str
    group: str
    thickness: float
    bed_thickness: float
    rocks: tuple[tuple[str, int], ...]
    trapped: float = 0.0
    expansion: float = 0.0
    connected: bool = False
    oil_bearing: bool = False


_RED_BEDS = (("mudstone", 42), ("sandy mudstone", 18), ("siltstone", 15), ("sandstone", 25))
_LAKE_MUD = (("mudstone", 70), ("calcareous mudstone", 10), ("sandy mudstone", 10), ("siltstone", 10))

UNITS = (
    Formation("Gobi Gravel", "Overburden", 240, 9, (("sandy mudstone", 25), ("sandstone", 35), ("conglomerate", 40))),
    Formation("Upper Red Beds", "Overburden", 690, 8, _RED_BEDS),
    Formation("Lower Red Beds", "Overburden", 760, 7, (("mudstone", 30), *_RED_BEDS)),
    Formation("Grey Mudstone", "Overburden", 480, 8, _LAKE_MUD, trapped=1.0),
    Formation("S1-1", "S1", 180, 5, (("mudstone", 60), ("siltstone", 32), ("sandstone", 8)), trapped=2.0),
    Formation("S1-2", "S1", 170, 5, (("calcareous mudstone", 50), ("mudstone", 20), ("oil shale", 30)), trapped=3.4),
    Formation("S1-3", "S1", 100, 4, (("calcareous mudstone", 60), ("oil shale", 15), ("siltstone", 25)), trapped=4.2),
    Formation("S1-4", "S1", 170, 5, (("calcareous mudstone", 40), ("siltstone", 22), ("sandstone", 38)), 4.2, 0, True),
    Formation(
        "S2-1",
        "S2",
        180,
        6,
        (("mudstone", 24), ("calcareous sandstone", 16), ("sandstone", 46), ("conglomerate", 14)),
        trapped=4.2,
        connected=True,
        oil_bearing=True,
    ),
    Formation(
        "S2-2",
        "S2",
        160,
        5,
        (("mudstone", 45), ("siltstone", 10), ("calcareous sandstone", 10), ("sandstone", 35)),
        trapped=4.2,
        connected=True,
        oil_bearing=True,
    ),
    Formation("S2-3", "S2", 210, 5, (("mudstone", 66), ("limestone", 18), ("sandstone", 16)), 6.0, 8.5),
    Formation(
        "S3-1",
        "S3",
        170,
        6,
        (("mudstone", 24), ("argillaceous limestone", 20), ("dolomite", 24), ("anhydrite", 7), ("salt", 25)),
        trapped=7.5,
        expansion=14.0,
    ),
    Formation(
        "S3-2",
        "S3",
        160,
        6,
        (("mudstone", 22), ("argillaceous limestone", 26), ("dolomite", 17), ("anhydrite", 5), ("salt", 30)),
        trapped=9.0,
        expansion=18.5,
    ),
    Formation(
        "S3-3",
        "S3",
        170,
        6,
        (("calcareous mudstone", 25), ("organic limestone", 55), ("dolomite", 20)),
        trapped=10.5,
        expansion=17.0,
        connected=True,
    ),
    Formation(
        "S4-1",
        "S4",
        260,
        6,
        (("mudstone", 55), ("sandy mudstone", 18), ("siltstone", 12), ("sandstone", 15)),
        trapped=13.0,
        expansion=20.0,
    ),
    Formation(
        "S4-2",
        "S4",
        230,
        6,
        (("mudstone", 36), ("siltstone", 16), ("sandstone", 24), ("conglomerate", 24)),
        trapped=15.0,
        expansion=18.0,
        connected=True,
    ),
)

UNIT_INDEX = {unit.name: index for index, unit in enumerate(UNITS)}
PINCHED_UNIT = UNIT_INDEX["S1-3"]
