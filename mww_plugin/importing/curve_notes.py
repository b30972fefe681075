"""What to tell the user of a run's curves, whichever format they came in."""

from collections.abc import Iterator, Mapping

import numpy as np

from mww_plugin.block.logs.curves import CURVES, ESSENTIAL, in_metric, kind_of
from mww_plugin.common.errors import InputError
from mww_plugin.common.units import to_metric
from mww_plugin.formats.tables.columns import meanings_in
from mww_plugin.formats.tables.headings import as_heading
from mww_plugin.importing.found import Note, listed
from mww_plugin.importing.source import Source

_WANTED = ("sonic", "density", "gamma", "resistivity", "caliper")


def unknown_curve_notes(units: Mapping[str, str]) -> Iterator[Note]:
    """For each curve that the run lacks, those of no known name whose unit says that they may be it."""
    for name in _WANTED:
        kind = CURVES[name]
        likely = [each for each, unit in units.items() if not kind_of(each) and to_metric(kind.quantity, unit)]
        if likely and name not in map(kind_of, units):
            yield Note(
                f"{listed(likely, 5)}: no name that is known. If it is the {name},"
                f" give --column {likely[0]}={kind.mnemonic}."
            )
    if {"inclination", "pressure"} & meanings_in(map(as_heading, units)):
        yield Note("To take its angles or pressures too, import it again with --fact table=surveys or table=tests.")
    if not any(map(kind_of, units)):
        yield Note(f"None of its curves is known. Name one with --column, as in {next(iter(units), 'DTX')}=DTC.")


def unit_notes(source: Source, names: dict[str, str], curves: dict[str, tuple[str, np.ndarray]]) -> Iterator[Note]:
    """A file that would make its well unusable is refused now, while the remedy is an option."""
    faults, sound = {}, set()
    for mnemonic in filter(kind_of, curves):
        kind = CURVES[kind_of(mnemonic)]
        try:
            if np.isfinite(in_metric(names[mnemonic], kind, *curves[mnemonic])).any():
                sound.add(kind_of(mnemonic))
        except InputError as error:
            cause = str(error).rpartition(". ")[0]
            faults[mnemonic] = f'{cause}. Give it with --unit "{source.path.name}:{names[mnemonic]}=UNIT"'
    for mnemonic, fault in faults.items():
        if kind_of(mnemonic) in set(ESSENTIAL) - sound:
            raise InputError(f'{fault}, or leave it out with --column "{names[mnemonic]}=ignore".')
        yield Note(f"The {fault}. Until then it is not used.")
