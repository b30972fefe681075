"""The settings as the rows of a form, read from their own definitions."""

from typing import Any

from mww_plugin.block.settings import Parameters, Settings

# Each heading stands above the setting that it is listed under.
_HEADINGS = {
    "brine_density_sg": "Site",
    "lithology": "Lithology",
    "pore_method": "Pore pressure",
    "log_depth_share": "Matching",
    "shear_method": "Elastic properties",
    "ucs_method": "Strength",
    "stress_method": "Stress",
    "collapse_method": "Wall and window",
    "shoe_case": "Well plan",
}
_UNITS = {
    "_ohm_m": "ohm·m",
    "_us_ft": "µs/ft",
    "_per_km": "1/km",
    "_c_km": "°C/km",
    "_m_s": "m/s",
    "_mpa": "MPa",
    "_api": "API",
    "_deg": "°",
    "_sg": "sg",
    "_m3": "m³",
    "_m": "m",
}


def settings_form(settings: Settings) -> dict[str, Any]:
    """`rows` describe the settings, and `saved` is what the block's own file sets."""
    rows, heading = [], ""
    for name, schema in Parameters.model_json_schema()["properties"].items():
        kind = schema.get("anyOf", [schema])[0]
        heading = _HEADINGS.get(name, heading)
        suffix = next((each for each in _UNITS if name.endswith(each)), "")
        rows.append(
            {
                "name": name,
                "label": name.removesuffix(suffix).replace("_", " ").capitalize(),
                "heading": heading,
                "unit": _UNITS.get(suffix, ""),
                "description": schema.get("description", ""),
                "default": schema.get("default"),
                "choices": (False, True) if kind["type"] == "boolean" else kind.get("enum"),
                "lowest": kind.get("minimum"),
                "highest": kind.get("maximum"),
            }
        )
    return {"rows": rows, "saved": settings.as_set()}
