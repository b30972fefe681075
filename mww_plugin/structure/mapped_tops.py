"""Which of a block's seismic surfaces serve which tops, and what the user should know of each."""

from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from mww_plugin.block.findings import Finding, FindingError
from mww_plugin.block.surface import Surface, mapped_top
from mww_plugin.common.errors import InputError
from mww_plugin.formats.maps.surface_ties import Depths, UncheckedError, settle
from mww_plugin.structure.layer_model import Structure
from mww_plugin.structure.surfaces import SeismicStructure

_STATE_IT = "Bring it in with `mww import`, which takes --crs, --depth-unit and --fact z=depth or z=elevation."


class Mapped:
    """No surface is read until `structure` or `findings` is asked for, and none that names no top of these wells."""

    def __init__(self, alone: Structure, surfaces: Sequence[Surface], crs: str) -> None:
        self.alone, self._surfaces, self._crs = alone, surfaces, crs

    @cached_property
    def structure(self) -> Structure:
        """A surface that is broken, or that contradicts the wells, stops the job."""
        if error := next((each for each in self.findings if each.severity == "error"), None):
            raise FindingError(error)
        used = {index: depths for index, (_, depths) in self._settled[0].items()}
        return SeismicStructure(self.alone, used) if used else self.alone

    @property
    def findings(self) -> list[Finding]:
        """What is wrong with the surfaces, and why any is not used."""
        return self._settled[1]

    def notes(self, on_surfaces: Collection[str]) -> list[str]:
        """The findings and a line on each tied surface, for a well whose tops `on_surfaces` lie on them."""
        notes = [str(each) for each in self.findings]
        for index, tied in self.structure.tied.items() if isinstance(self.structure, SeismicStructure) else ():
            name, source = self.alone.succession.horizons[index].name, self._settled[0][index][0].source
            if name not in on_surfaces:
                notes.append(f"The path meets {name} outside {source}, so that top comes from the wells.")
            elif tied.wells:
                shift, spread = np.mean(tied.misties), np.std(tied.misties)
                notes.append(
                    f"{name} rests on {source}, tied to {tied.wells} well{'s' if tied.wells > 1 else ''}."
                    f" The picks lie {abs(shift):.0f} m {'below' if shift > 0 else 'above'} it on average"
                    + (f", give or take {spread:.0f} m." if tied.wells > 1 else ".")
                )
            else:
                notes.append(f"{name} rests on {source}, untied, because that covers no other well's pick.")
        return notes

    @cached_property
    def _settled(self) -> tuple[dict[int, tuple[Surface, Depths]], list[Finding]]:
        succession, findings = self.alone.succession, []
        indices = {each.key: index for index, each in enumerate(succession.horizons) if not each.after}
        used: dict[int, tuple[Surface, Depths]] = {}
        for surface in self._surfaces:
            key = mapped_top(surface.name, indices)
            if key is None:
                message = (
                    "it is not used, because no other drilled well has a top of that name. Name it as in tops.csv."
                )
                findings.append(Finding("dropped", surface.source, None, "", message))
                continue
            try:
                if indices[key] in used:
                    raise InputError(f"{used[indices[key]][0].source} maps the same top. Keep one of them.")
                depths = settle(surface.sheet, key, succession.wells, self._crs)
            except UncheckedError as error:
                findings.append(Finding("dropped", surface.source, None, "", f"it is not used: {error} {_STATE_IT}"))
            except InputError as error:
                findings.append(Finding("error", surface.source, None, "", str(error)))
            else:
                used[indices[key]] = surface, depths
                findings += [Finding("suspect", surface.source, None, "", depths.note)] if depths.note else []
        return used, findings
