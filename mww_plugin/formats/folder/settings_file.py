"""settings.toml."""

import math
import tomllib
from collections.abc import Mapping, MutableMapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from mww_plugin.block.names import well_key
from mww_plugin.block.settings import FORMAT_VERSION, PLANNING, HoleRules, Parameters, Settings, WellParameters
from mww_plugin.common.errors import InputError
from mww_plugin.formats.tables.table import LARGEST_TABLE, decode, read_bytes

_BLOCK_ONLY = {"brine_density_sg", "water_table_m", "eroded_m", "shallow_density", "temperature_gradient_c_km"}


def read_settings(path: Path, base: Settings | None = None) -> Settings:
    """The file's settings, laid over those of `base`."""
    try:
        content = tomllib.loads(decode(read_bytes(path, LARGEST_TABLE), path.name))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path.name} is not valid TOML: {error}. Correct that line.") from None
    return merge_settings(content, base, source=path.name)


def settings_contents(folder: Path, changes: Mapping[str, Any]) -> dict[Path, bytes]:
    """A block's file with these settings laid over its own. Its comments and order stay."""
    import tomlkit

    def lay(table: Any, over: Mapping[str, Any]) -> None:
        for key, value in over.items():
            if isinstance(value, Mapping) and key in table:
                lay(table[key], value)
            elif isinstance(value, list) and key in table:
                table[key].extend(value)
            else:
                table[key] = value

    files = {each.name.lower(): each for each in folder.iterdir()}
    path = files.get("settings.toml") or files.get("settings.toml.txt") or folder / "settings.toml"
    expected = merge_settings(changes, read_settings(path) if path.exists() else None)
    document = tomlkit.parse(decode(read_bytes(path, LARGEST_TABLE), path.name) if path.exists() else "")
    lay(document, {key: part for key, part in changes.items() if key != "wells"})
    for well, own in changes.get("wells", {}).items():
        _lay_on_well(document.setdefault("wells", tomlkit.table(is_super_table=True)), well, own)
    text = tomlkit.dumps(document)
    if merge_settings(tomllib.loads(text)) != expected:
        raise InputError(f"Your settings cannot be added to {path.name} as it is laid out. Type them into it.")
    return {path: text.encode()}


def merge_settings(content: Mapping[str, Any], base: Settings | None = None, *, source: str = "settings") -> Settings:
    """Checked settings from nested mappings, laid over those of `base`. `source` is what messages call them."""
    version = content.get("format_version", FORMAT_VERSION)
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise InputError(f"{source} is in format {version}, from a newer Mud Weight Window. Upgrade to read it.")
    try:
        under = base.as_set() if base else {}
        merged, wells = _laid_over(under, content), content.get("wells")
        if isinstance(wells, Mapping) and all(isinstance(own, Mapping) for own in wells.values()):
            merged["wells"] = under.get("wells", {})
            for well, own in wells.items():
                _lay_on_well(merged["wells"], well, own)
        settings = Settings.model_validate(merged)
    except ValidationError as error:
        problem = error.errors()[0]
        place, message = ".".join(map(str, problem["loc"])), problem["msg"]
        if problem["type"] == "extra_forbidden":
            key = str(problem["loc"][-1])
            near = get_close_matches(key, [*WellParameters.model_fields, *Settings.model_fields], n=1)
            hint = (
                "Put it under [block]" if key in Parameters.model_fields else f"Did you mean {near[0]}" if near else ""
            )
            if problem["loc"][0] == "holes":
                hint = f"A hole takes {', '.join(HoleRules.model_fields)}"
            message = f"there is no such setting here. {hint or 'Remove it'}"
        raise InputError(f"{source}: {place}: {message}.") from None
    for name, whole in (("[block]", settings.block), *settings.wells.items()):
        if whole.shoe != "any":
            raise InputError(f"{source}: shoe says where one formation needs a shoe. Move it from {name} to that one.")
    for name, parameters in (*settings.formations.items(), *settings.wells.items()):
        if misplaced := parameters.model_fields_set & {*_BLOCK_ONLY, *PLANNING}:
            raise InputError(f"{source}: {min(misplaced)} holds for the whole block. Move it from {name} to [block].")
        if (parameters.present_pore_low_sg or 0) > (parameters.present_pore_high_sg or math.inf):
            raise InputError(f"{source}: present_pore_low_sg of {name} is above its present_pore_high_sg. Swap them.")
    if any(
        each.present_pore_low_sg or each.present_pore_high_sg for each in (settings.block, *settings.wells.values())
    ):
        raise InputError(f"{source}: a present pore pressure holds for one formation. Set it there alone.")
    return settings


def _lay_on_well(wells: MutableMapping[str, Any], well: str, changes: Mapping[str, Any]) -> None:
    """Each value replaces the well's own, its list of intervals too, and None takes one back."""
    name = next((each for each in wells if well_key(each) == well_key(well)), well)
    wells.setdefault(name, {})
    for key, value in changes.items():
        if value is None:
            wells[name].pop(key, None)
        else:
            wells[name][key] = value
    if not wells[name]:
        del wells[name]


def _laid_over(under: Any, over: Any) -> Any:
    if isinstance(under, Mapping) and isinstance(over, Mapping):
        return {**under, **{key: _laid_over(under.get(key), value) for key, value in over.items()}}
    return [*under, *over] if isinstance(under, list) and isinstance(over, list) else over
