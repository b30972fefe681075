"""Every job and its options. The command line, the worker and Processing are all built from this table.

An option has the name of a keyword of the job's Python function, and a test holds the two together.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from mww_plugin.common.methods import METHOD_TITLES, METHODS
from mww_plugin.common.profiles import PROFILES

# `names` have commas between them, and `texts` are given by repeating the option. A `depth` and a `mud` are typed with
# their unit, and a `level` is a depth that may be negative.
OptionKind = Literal[
    "text", "names", "texts", "choice", "flag", "count", "number", "depth", "level", "mud",
    "file", "folder", "new file", "new folder",
]  # fmt: skip


@dataclass(frozen=True)
class Option:
    """One input of a job. `title` labels its field in QGIS, and `metavar` stands for its value in `--help`."""

    name: str
    kind: OptionKind
    title: str
    help: str
    metavar: str = ""
    default: str | float | None = None
    choices: tuple[str, ...] = ()
    least: int = 0
    required: bool = False
    positional: bool = False


class Job(NamedTuple):
    """`about` is the command's help, and `closing` is said at the end of a run, with its options filled in."""

    title: str
    about: str
    options: tuple[Option, ...]
    closing: str = ""


def _needed(name: str, kind: OptionKind, title: str, text: str, metavar: str = "") -> Option:
    return Option(name, kind, title, text, metavar, required=True)


def _first(name: str, kind: OptionKind, title: str, text: str) -> Option:
    return Option(name, kind, title, text, name.upper(), required=True, positional=True)


def _choice(name: str, title: str, text: str, *choices: str) -> Option:
    return Option(name, "choice", title, text, "|".join(choices), choices[0], choices)


TITLE_BLOCK_LETTERS = {"revision": 20, "date": 30, "author": 60, "comments": 4000}  # the most that a report takes
EXPORT_FORMATS = {
    "resqml": "RESQML 2.0.1 package",
    "osdu": "OSDU manifest and sample files",
    "petrel": "Petrel: LAS, tops and well trace",
}
# Title, example and meaning.
OSDU_OPTIONS = {
    "partition": ("Partition", "opendes", "The data partition."),
    "acl_owner": ("Owners", "data.default.owners@opendes.example.com", "Groups, with commas between them."),
    "acl_viewer": ("Viewers", "data.default.viewers@opendes.example.com", "Groups, with commas between them."),
    "legal_tag": ("Legal tags", "opendes-private-data", "Tags, with commas between them."),
    "country": ("Countries", "NO", "Two-letter codes, with commas between them."),
    "wellbore_id": (
        "Wellbore ids",
        "P1=opendes:master-data--Wellbore:1234",
        "Optional. The ids that the target and its offsets already have there, with commas between them.",
    ),
}
_OSDU = tuple(
    Option(
        name,
        "text" if name == "partition" else "texts",
        f"OSDU: {title.lower()}",
        f"For osdu. {meaning} For example: {example}",
    )
    for name, (title, example, meaning) in OSDU_OPTIONS.items()
)
# What a user may add to an import, each with its notation and meaning.
IMPORT_FACTS = {
    "crs": ("[FILE=]CRS", "Such as EPSG:23031."),
    "depth_unit": ("[FILE=]UNIT", "m or ft."),
    "well": ("[FILE=]NAME", "The well of a file that holds one."),
    "top": ("[FILE=]NAME", "The top that a surface maps."),
    "column": ("[FILE:]HEADING=MEANING", "What a column or curve is, such as Tiefe=md, DTX=DTC or X=ignore."),
    "unit": ("[FILE:]HEADING=UNIT", "A column's or curve's unit, such as MW=ppg."),
    "fact": ("[FILE:]NAME=VALUE", "Any other fact that a message asks for."),
    "rename": ("OLD=NEW", "Take a well of the files for another name."),
    "rename_top": ("OLD=NEW", "The same for a top."),
    "position": ("WELL=X,Y", "The wellhead, in the CRS."),
    "kb": ("[WELL=]HEIGHT", "The drill floor above sea level, such as 25m."),
    "water_depth": ("[WELL=]DEPTH", "For a well offshore."),
    "ground": ("[WELL=]HEIGHT", "For a well onshore: the ground above sea level."),
    "td": ("[WELL=]MD", "The total depth."),
    "parent": ("WELL=PARENT", "The bore that a sidetrack leaves."),
}

_BLOCK = _first("block", "folder", "Block folder", "The block's folder, with wells.csv, tops.csv and logs/.")
_TARGET = _needed("target", "text", "Target well", "The well to predict, as named in wells.csv.", "NAME")
_UNITS = _choice("units", "Units", "m, sg and MPa, or ft, ppg and psi.", "metric", "field")
_RESULT = (
    _UNITS,
    Option("settings", "file", "Settings file", "A TOML file, laid over the block's settings.toml."),
    _needed("out", "new folder", "Result folder", "The result folder. Only an earlier run's files are replaced."),
)
_PREDICTION = (
    Option("offsets", "names", "Offset wells", "Names with commas between them. By default every well is ranked."),
    _choice(
        "method",
        "Method",
        "gsm blends the offsets by formation, and lstm adds a learned correction to that. The others are baselines "
        "from the nearest offset.",
        *METHOD_TITLES,
    ),
    Option("model", "folder", "LSTM model", "For lstm: a saved model. By default, the one that ships."),
    Option("seismic", "flag", "Use seismic velocities", "The velocities of velocities.csv.", default=True),
)
_DRILLING = (
    Option("drilled_to", "depth", "Depth of the bit", "The bit's depth. The target's own data above it are used."),
    Option("tops", "file", "Tops as they came in", "Actual tops, like tops.csv. The deeper ones move with them."),
)
_MUD = Option("mud", "mud", "Mud weight to judge", "The mud to judge: 1.25sg, 10.5ppg, or a file like mud.csv.")
_CNN = Option("cnn", "folder", "CNN model", "A trained CNN. The shipped one learned from physics, not from wells.")
_WINDOW = (
    _MUD,
    _CNN,
    Option("cnn_at", "depth", "Depth of the CNN's attention", "Adds stability.png, with the CNN's attention here."),
    *_RESULT,
)
_MANY = (
    Option("jobs", "count", "Processes", "Processes on this machine. By default one for each core.", least=1),
    Option("scheduler", "text", "Or a Dask scheduler", "A Dask cluster to run on, such as tcp://HOST:8786.", "ADDRESS"),
    *_RESULT,
)
_TRAINING = (
    Option("without", "names", "Wells to leave out", "Wells to leave out, so that the model may predict them."),
    Option("seed", "count", "Seed", "The same seed gives the same model.", default=0),
    *_RESULT,
)
_SEE_WINDOW = "Results are in {out}. Start with window.png."
_SEE_MODEL = "The model and its pictures are in {out}"

JOBS = {
    "example": Job(
        "Make the example block",
        "Write a synthetic block: drilled wells C1 to C12 and the planned wells P1 and P2.",
        (
            Option("seed", "count", "Seed", "Another seed gives another field.", default=0),
            replace(_first("out", "new folder", "Block folder", "A new or empty folder."), metavar="DIR"),
        ),
        "Wrote a synthetic block to {out}. Its planned wells are P1 and P2.",
    ),
    "import": Job(
        "Import your own files",
        "Build or extend a block from LAS, DLIS, Petrel, OpenWorks, RESQML, OSDU, seismic, GIS, CSV and xlsx files.\n\n"
        "Every option may be repeated. With its FILE or WELL it overrules the files; without, it only fills their "
        "gaps. FILE may be a pattern, such as *.las. With no SOURCE, the options fill the gaps in the block's own "
        "wells.",
        (
            Option("sources", "texts", "Files", "Files or folders.", "SOURCE...", positional=True),
            _choice(
                "conflicts",
                "Conflicts",
                "Where a file differs from the block or an earlier file.",
                *("stop", "keep", "replace"),
            ),
            Option("dry_run", "flag", "Only report", "Only report, and write nothing.", default=False),
            _needed("into", "new folder", "Block folder", "The block's folder, new or existing.", "BLOCK"),
            *(Option(name, "texts", name, text, notation) for name, (notation, text) in IMPORT_FACTS.items()),
        ),
    ),
    "check": Job(
        "Check a block",
        "Report each well's coverage, and everything suspect or dropped. Exits with 1 if there is an error.",
        (_BLOCK, Option("all", "flag", "List every finding", "List every finding, and fold none.", default=False)),
    ),
    "prognose": Job(
        "Prognose a well's tops",
        "Prognose a well's tops, with their uncertainty, from the other drilled wells.",
        (
            _BLOCK,
            _needed("well", "text", "Well", "Its name in wells.csv. Its own tops and TD play no part.", "NAME"),
            replace(_UNITS, help="Of the summary only."),
            _needed("out", "new file", "Tops", "Laid out as tops.csv. Only an earlier prognosis is replaced."),
        ),
        "The tops are in {out}",
    ),
    "path": Job(
        "Design a well's path",
        "Design a new well or a sidetrack, and show its MD, inclination, dogleg and tops. --save adds it.",
        (
            _BLOCK,
            _needed("name", "text", "Name", "The new well's name.", "NAME"),
            Option("x", "text", "Wellhead: x", "The wellhead's easting or longitude.", "X"),
            Option("y", "text", "Wellhead: y", "The wellhead's northing or latitude.", "Y"),
            Option("parent", "text", "Or a sidetrack of", "The bore that a sidetrack leaves.", "NAME", default=""),
            Option("target_x", "text", "Target: x", "With no target or survey, the well is vertical.", "X"),
            Option("target_y", "text", "Target: y", "The target's northing or latitude.", "Y"),
            Option("crs", "text", "CRS", "Of these positions, such as EPSG:4326. By default the block's.", "CRS"),
            Option("target_tvdss", "level", "Target below sea level", "The target's depth below sea level."),
            Option("target_top", "text", "Or a target on the top", "Or the prognosed top that it lies on.", "NAME"),
            Option("below_top", "level", "Target below that top", "By default 0, or 10 m if horizontal.", "LENGTH"),
            _choice("profile", "Profile", "s drops again before the target, and horizontal lands in it.", *PROFILES),
            Option(
                "kickoff", "depth", "Kick-off", "By default 300 m below the seabed or ground. A sidetrack needs it."
            ),
            Option("build_rate", "number", "Build rate", "In degrees per 30 m.", default=3),
            Option("second_rate", "number", "Rate of the second curve", "Of the drop or landing. By default the same."),
            Option("entry_inclination", "number", "Inclination at the target", "By default 0 for s, or 90."),
            Option("entry_azimuth", "number", "Azimuth at the target", "From grid north. By default straight on."),
            Option("survey", "file", "Or a survey file", "A survey to follow, in place of a target."),
            Option(
                "past_target",
                "depth",
                "Length past the target",
                "The hole past the target. By default 500 m if horizontal, 100 m past a top, or else none.",
                "LENGTH",
            ),
            Option("td", "depth", "Or TD along the hole", "Or TD as a measured depth."),
            Option("td_tvdss", "level", "Or TD below sea level", "Or TD below sea level."),
            Option("kb", "level", "Drill floor", "Above sea level. By default that of the near wells.", "HEIGHT"),
            Option("water_depth", "depth", "Water depth", "With --kb, for a well offshore.", "DEPTH"),
            Option("ground", "level", "Or the ground", "With --kb, onshore: the ground above sea level.", "HEIGHT"),
            Option("save", "flag", "Save it to the block", "Add the well and its tops to the block.", default=False),
            Option("replace", "flag", "Replace a planned well", "Save over a planned well's path.", default=False),
            _UNITS,
            Option("out", "new file", "Survey", "A new file for the survey, with a station every 30 m."),
        ),
    ),
    "correlate": Job(
        "Correlate a well's tops by log shape",
        "Suggest a drilled well's tops, with their uncertainty, from the shape of its logs and its neighbours'.",
        (
            _BLOCK,
            _needed("well", "text", "Well", "Its name in wells.csv. Its own tops play no part.", "NAME"),
            replace(_UNITS, help="Of the summary only."),
            _needed("out", "new file", "Tops", "Laid out as tops.csv. Only an earlier file of this kind is replaced."),
        ),
        "The tops are in {out}",
    ),
    "section": Job(
        "Draw a cross-section",
        "Draw tops, faults, wells and pore pressure along the target's path, through wells, or along a line.",
        (
            _BLOCK,
            _TARGET,
            Option("through", "names", "Through wells", "Two or more names with commas between them."),
            Option("line", "text", "Along a line", "Points in the block's CRS, as in: x y, x y", "POINTS"),
            *(option for option in (*_PREDICTION, *_RESULT) if option.name in ("offsets", "settings")),
            _UNITS,
            _needed(
                "out", "new file", "Picture", "A .png, .pdf or .svg. Only an earlier section is replaced.", "PICTURE"
            ),
        ),
        "The section is in {out}",
    ),
    "predict": Job(
        "Predict a mud weight window",
        "Predict a well's window from its offsets.",
        (_BLOCK, _TARGET, *_PREDICTION, *_DRILLING, *_WINDOW),
        _SEE_WINDOW,
    ),
    "analyse": Job(
        "Analyse a drilled well",
        "Analyse a drilled well from its own logs and tests.",
        (_BLOCK, _needed("well", "text", "Drilled well", "A drilled well with a sonic log.", "NAME"), *_WINDOW),
        _SEE_WINDOW,
    ),
    "plan": Job(
        "Plan a well's casing and mud",
        "Choose a well's casing seats and mud weights, or judge your own.",
        (
            *(_BLOCK, _TARGET, *_PREDICTION, *_DRILLING),
            Option("casing", "file", "Casing to judge", "Like casing.csv or sections.csv. By default it is chosen."),
            Option("at", "depth", "Depth of the polar plots", "The depth of the report's polar plots and tornado."),
            Option("revision", "text", "Revision", "The report's revision, such as B.", "TEXT"),
            Option("date", "text", "Date", "The report's date, as you want it written. By default today.", "TEXT"),
            Option("author", "text", "Author", "Who prepared the plan.", "NAME"),
            Option("comments", "text", "Comments", "The author's comments, for the report's second page.", "LINES"),
            *_WINDOW,
        ),
        "Results are in {out}. Start with report.pdf.",
    ),
    "compare": Job(
        "Compare candidate wells",
        "Plan several candidates, and compare their windows, strings and risks in one table and picture.",
        (_BLOCK, _needed("targets", "names", "Candidates", "Two to eight wells, with commas between them."), *_RESULT),
        "The table and the picture are in {out}",
    ),
    "validate": Job(
        "Validate on the drilled wells",
        "Hide each well in turn, and score its blind prediction.",
        (
            _BLOCK,
            Option(
                "methods",
                "names",
                "Methods",
                f"Any of {', '.join(METHOD_TITLES)}. By default {', '.join(METHODS)}, which train no network.",
                choices=tuple(METHOD_TITLES),
            ),
            Option(
                "by_date",
                "flag",
                "Only from earlier wells",
                "Predict each well only from those finished before it began. It needs spud_date and end_date.",
                default=False,
            ),
            Option(
                "sample",
                "count",
                "Score only this many wells",
                "Score only this many wells, spread evenly through the block. All the others still serve as offsets.",
                least=1,
            ),
            *_MANY,
        ),
        "Scores and pictures are in {out}",
    ),
    "batch": Job(
        "Predict many wells",
        "Predict many wells, each into its own folder. Run it again to resume.",
        (
            _BLOCK,
            Option("targets", "names", "Target wells", "Names with commas between them. By default all the wells."),
            Option("plan", "flag", "Plan casing and mud", "Add the casing and mud plan to each result.", default=False),
            Option(
                "tables_only",
                "flag",
                "Tables only",
                "Leave out the pictures, the report, the layers and the LAS file, which take most of the time.",
                default=False,
            ),
            *(*_PREDICTION, _MUD, _CNN, *_MANY),
        ),
        "Results are in {out}. Start with summary.csv.",
    ),
    "map": Job(
        "Map the window over a block",
        "Map the window at a top or a depth, as GeoTIFFs.",
        (
            _BLOCK,
            Option("top", "text", "Top", "The top to map, as named in tops.csv.", "NAME"),
            Option("depth", "level", "Or a depth below sea level", "Or a depth below sea level, such as 2500m."),
            Option("cells", "count", "Cells along each side", "The cells along each side.", default=50, least=2),
            Option(
                "reach",
                "depth",
                "Mask beyond",
                "Mask cells further than this from any well, such as 5000m. By default 1.5 well spacings.",
                "DISTANCE",
            ),
            *_MANY,
        ),
        "The maps are in {out}. Start with map.png.",
    ),
    "export": Job(
        "Export a window",
        "Write a result for RESQML, OSDU or Petrel, in its own units.",
        (
            _first("result", "folder", "Result folder", "A folder that predict, plan or analyse wrote."),
            replace(_choice("format", "Format", "The platform that is to read it.", *EXPORT_FORMATS), required=True),
            *_OSDU,
            _needed(
                "out",
                "new folder",
                "Export to",
                "An .epc file for resqml, else a folder. Only an earlier export is replaced.",
                "PATH",
            ),
        ),
    ),
    "stability": Job(
        "Score a table with the stability CNN",
        "Score a table with the stability CNN: a class and its probabilities, a safety factor and a collapse gradient.",
        (
            _first("table", "file", "Table", "A CSV file of tvd_m and the twelve parameters."),
            replace(_CNN, name="model"),
            Option("attention", "flag", "Add the attention", "Add the attention on each parameter.", default=False),
            _needed("out", "new file", "Scored table", "The scored rows. Only an earlier such file is replaced."),
        ),
        "The rows are in {out}",
    ),
    "train_lstm": Job(
        "Train the LSTM",
        "Train the physics-driven LSTM on the drilled wells. Ctrl-C cancels, and leaves an earlier model whole.",
        (
            _BLOCK,
            _choice("preset", "Preset", "default corrects the physics; paper is as published.", "default", "paper"),
            Option(
                "search",
                "count",
                "Draws of the random search",
                "How many random settings to try for each pressure. Each can take as long as the whole training.",
                default=0,
            ),
            *_TRAINING,
        ),
        _SEE_MODEL,
    ),
    "train_cnn": Job(
        "Train the stability CNN",
        "Train the stability CNN on what your wells met, and score it on held-out wells beside the physics.",
        (
            _first("source", "file", "Source", "A block's folder, or a table with a column stability."),
            _choice("preset", "Preset", "default fine-tunes ours; paper trains as published.", "default", "paper"),
            *_TRAINING,
        ),
        _SEE_MODEL,
    ),
}
