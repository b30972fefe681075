"""Marker sets and logs, and what they share with trajectories: their wellbore, and the zero of their depths."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import replace

from mww_plugin.block.logs.curves import kind_of
from mww_plugin.block.logs.run import DepthZero, LogRun
from mww_plugin.common.errors import InputError
from mww_plugin.formats.exports.osdu_platform import EXTENSION
from mww_plugin.formats.las.reading import LARGEST_LAS, log_sections, numbered, read_run
from mww_plugin.formats.tables.headings import understand
from mww_plugin.formats.tables.table import as_heading, read_bytes
from mww_plugin.importing import log_items
from mww_plugin.importing.found import Companion, FoundColumn, FoundHead, FoundPick, Item, Note, Skipped
from mww_plugin.importing.osdu import vertical
from mww_plugin.importing.osdu.catalog import Catalog
from mww_plugin.importing.osdu.records import Json, Record, as_number, at, code, objects, text, word
from mww_plugin.importing.osdu.samples import SampleFile, read_samples, sample_file
from mww_plugin.importing.source import Source

_NO_TOPS = ("fault", "fluidcontact", "contact", "casing")
_MOST_SHIFT = 200.0  # metres between two rigs' floors, or a floor and the sea


def well_name(record: Record, catalog: Catalog, source: Source) -> str:
    """Its wellbore's name, or the id if that record is not at hand."""
    bore = catalog.find(record.link("WellboreID"), record)
    stated = catalog.name(bore) if bore else record.link("WellboreID")
    return source.need("well", stated, problem="it names no wellbore", example="NAME")


def depth_shift(record: Record, well: str, catalog: Catalog, source: Source) -> Generator[Item, None, float | None]:
    """Returns what to add to its depths for them to count from the wellbore's drill floor, or None if unknown."""
    if source.fact("depth-shift"):
        return log_items.depth_shift(source, DepthZero())
    bore = catalog.find(record.link("WellboreID"), record)
    zero = vertical.depth_zero(record, catalog, source) or (bore and vertical.default_zero(bore, catalog, source))
    if not zero:
        return None
    try:
        height = zero.height()
    except InputError as error:
        if zero.kind in vertical.NO_FLOORS:
            raise InputError(f"its depths do not count from the drill floor, and {error}") from None
        yield Note(f"The depths of {record.label} are taken from the drill floor. Its own datum is of no use: {error}")
        return None
    floor = None
    with suppress(InputError):  # reported with the wellbore
        floor = vertical.drill_floor(bore, catalog, source) if bore else None
    if floor is None:
        if zero.kind in vertical.NO_FLOORS:
            raise InputError(
                f"its depths count from {zero.label}. Import it with a Wellbore record that has the drill floor,"
                f" or give the floor's height above that level with {source.option('depth-shift', '25m')}."
            )
        yield FoundHead(well, kb=height)
        return 0.0
    if abs(floor - height) < vertical.SAME_HEIGHT:
        return 0.0
    if abs(floor - height) > _MOST_SHIFT and zero.kind not in vertical.NO_FLOORS:
        raise InputError(
            f"its datum is {height:,.1f} m above sea level, and its wellbore's {floor:,.1f} m. Check them."
        )
    yield Note(f"The depths of {record.label} were moved by {floor - height:+.2f} m, to the drill floor of {well}.")
    return floor - height


def read_markers(record: Record, catalog: Catalog, source: Source) -> Iterator[Item]:
    """A WellboreMarkerSet's tops. Faults, contacts and shoes are skipped."""
    well, markers = well_name(record, catalog, source), objects(record.data, "Markers")
    if not markers:
        raise InputError("it lists no Markers. If they are in a table beside it, import that.")
    shift = (yield from depth_shift(record, well, catalog, source)) or 0.0

    def depth(number: int, key: str) -> float | None:
        value = as_number(markers[number].get(key))
        return None if value is None else value * record.metres(f"Markers[{number}].{key}", source)

    picks: list[Item] = []
    for number, marker in enumerate(markers):
        name = text(marker, "MarkerName") or text(marker, "FeatureName")
        md = depth(number, "MarkerMeasuredDepth")
        tvdss = depth(number, "MarkerSubSeaVerticalDepth") if md is None else None
        kinds = {word(marker, "FeatureTypeID"), word(marker, "MarkerTypeID")}
        if not name or (md is None and tvdss is None):
            picks.append(Skipped(f"marker {name or number + 1} of {well}", "it needs a name and a depth."))
        elif kinds & set(_NO_TOPS) or "--FaultInterpretation" in text(marker, "InterpretationID"):
            picks.append(Skipped(f"marker {name} of {well}", "it marks a fault, a contact or a shoe, and no top."))
        else:
            name = f"Base {name}" if "base" in kinds and "base" not in name.lower() else name
            pick = FoundPick(well, "Seabed" if "seafloor" in kinds else name, None if md is None else md + shift, tvdss)
            picks.append(_with_our_facts(pick, at(record.data, f"ExtensionProperties.{EXTENSION}"), marker, shift))
    yield from picks


def _with_our_facts(pick: FoundPick, extension: object, marker: Json, shift: float) -> FoundPick:
    """What our own export says of a top beyond the schema."""
    if not isinstance(facts := at(extension, text(marker, "MarkerID")), dict):
        return pick
    base, uncertainty = (as_number(facts.get(key)) for key in ("base_md_m", "uncertainty_m"))
    return replace(
        pick, level=text(facts, "level"), base_md=base and base + shift, uncertainty=uncertainty, literal=True
    )


def read_log(record: Record, catalog: Catalog, source: Source) -> Iterator[Item]:
    """A WellLog's runs, from the sample file that goes with it."""
    well, path = well_name(record, catalog, source), sample_file(record, catalog)
    yield Companion(path)
    if word(record.data, "SamplingDomainTypeID") not in ("", "depth", "measureddepth", "md"):
        raise InputError(f"it is sampled in {code(record.data, 'SamplingDomainTypeID')[:40]}, not in measured depth.")
    # The user's own shift is added with their other corrections.
    shift = 0.0 if source.fact("depth-shift") else (yield from depth_shift(record, well, catalog, source))
    curves = objects(record.data, "Curves")
    declared = {text(curve, key).upper(): curve for key in ("Mnemonic", "CurveID") for curve in curves}
    if path.suffix.lower() == ".las":
        unit = code(declared.get(text(record.data, "ReferenceCurveID").upper()), "CurveUnit")
        sections = log_sections(read_bytes(path, LARGEST_LAS))
        runs = [read_run(each, path.name, lambda stated: source.depth_factor(stated or unit)) for each in sections]
    else:
        runs = [(yield from _from_table(record, read_samples(path), path.name, declared, source))]
    items: list[Item] = []
    for run in runs:
        described = {
            name: (unit or code(declared.get(name.upper()), "CurveUnit"), values)
            for name, (unit, values) in run.curves.items()
        }
        zero = run.zero if shift is None else DepthZero()
        items += log_items.run_items(
            source, well, replace(run, md=run.md + (shift or 0.0), curves=described, zero=zero)
        )
    yield from items


def _from_table(
    record: Record, samples: SampleFile, name: str, declared: dict[str, Json], source: Source
) -> Generator[Item, None, LogRun]:
    """A column is called by its curve's id, and is known by that curve's mnemonic."""
    mnemonics = {each: text(declared.get(each.upper()), "Mnemonic") or samples.stem(each) for each in samples.units}
    units = {each: unit or code(declared.get(each.upper()), "CurveUnit") for each, unit in samples.units.items()}
    depths = [
        each for each in mnemonics if (found := understand(as_heading(mnemonics[each]))) and found.meaning == "md"
    ]
    if not depths:
        raise InputError(f"{name} has no column of measured depth, such as MD or DEPT. Export it with one.")
    index = next((each for each in depths if each == text(record.data, "ReferenceCurveID")), depths[0])
    unit = units[index] or next(filter(None, (code(curve, "DepthUnit") for curve in declared.values())), "")
    md = samples.read(index) * source.depth_factor(source.unit(index, unit))
    used = [each for each in mnemonics if each != index and kind_of(log_items.meaning_of(source, mnemonics[each]))]
    yield from (FoundColumn(each) for each in mnemonics if each not in (index, *used))
    null, curves = as_number(record.data.get("NullValue")), {}
    for column, mnemonic in zip(used, numbered([mnemonics[each] for each in used]), strict=True):
        values = samples.read(column)
        values[values == null] = float("nan")
        curves[mnemonic] = (units[column], values)
    return LogRun(name, md, curves)


def pass_over_window(record: Record, catalog: Catalog, source: Source) -> Iterator[Item]:
    """A PPFGDataset is named as skipped, and its sample file is not read as a log."""
    with suppress(InputError):
        yield Companion(sample_file(record, catalog))
    yield Skipped(record.label, "its curves are results, and no evidence.")
