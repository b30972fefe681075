"""Elastic properties and strength along a well, by the methods that the settings choose, corrected to cores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from mww_plugin.block.rock import Rock
from mww_plugin.calibration import constants
from mww_plugin.calibration.evidence import Evidence
from mww_plugin.physics import elastic, strength
from mww_plugin.physics.arrays import Array, fill_gaps, first_known, hold_ends, running_mean
from mww_plugin.physics.lithology import Lithology
from mww_plugin.physics.pore_pressure import velocity

# For each core measurement: the property that it calibrates, the setting that pins the correction, and whether
# that is a factor (else it is added).
CORE_MEASUREMENTS = {
    "ucs_mpa": ("ucs", "core_ucs_factor", True),
    "friction_deg": ("friction", "core_friction_shift_deg", False),
    "youngs_mpa": ("youngs", "core_youngs_factor", True),
    "poisson": ("poisson", "core_poisson_shift", False),
}
_PLUGS_FOR_OWN_FIT = 3


@dataclass(frozen=True, eq=False)
class Properties:
    """Static values at each row. `sonic` is the log, and the normal trend above it."""

    sonic: Array
    poisson: Array
    youngs: Array
    biot: Array
    ucs: Array
    friction: Array
    tensile: Array
    shear_is_logged: Array


@dataclass(frozen=True, eq=False)
class CoreFit:
    """`corrections` holds, for each setting, a value for each `Lithology`. `plugs` pairs cores with correlations."""

    corrections: Mapping[str, Array] = field(default_factory=dict)
    plugs: pd.DataFrame = field(default_factory=pd.DataFrame().copy)

    @property
    def has_strength(self) -> bool:
        return "core_ucs_factor" in self.corrections

    def apply(self, measurement: str, rock: Rock, values: Array) -> Array:
        _, setting, is_factor = CORE_MEASUREMENTS[measurement]
        by_rock = self.corrections.get(setting, np.full(len(Lithology), float(is_factor)))
        clastic = by_rock[Lithology.SHALE] + (by_rock[Lithology.SAND] - by_rock[Lithology.SHALE]) * rock.sand_fraction
        fitted = np.where(rock.lithology <= Lithology.SAND, clastic, by_rock[rock.lithology])
        correction = rock.rows.pinned_or(setting, fitted)
        return values * correction if is_factor else values + correction


def _core_group(rock: Rock) -> Array:
    """Silt counts as the nearer of shale and sand."""
    clastic = np.where(rock.sand_fraction > 0.5, Lithology.SAND, Lithology.SHALE)
    return np.where(rock.lithology <= Lithology.SAND, clastic, rock.lithology)


def rock_properties(rock: Rock, normal_sonic: Array, cores: CoreFit) -> Properties:
    rows, setting = rock.rows, rock.rows.setting
    # Beyond the log, its lag behind the normal trend is held below, and dies away above.
    lag = hold_ends(rows.md, running_mean(np.log(rock["sonic"] / normal_sonic), rows.window(51)))
    first = rows.md[np.argmax(np.isfinite(rock["sonic"]))]
    beyond = normal_sonic * np.exp(np.nan_to_num(lag) * np.clip(1 - (first - rows.md) / 200, 0, 1))
    sonic = first_known(fill_gaps(rows.md, rock["sonic"], longest=30), beyond)
    speed, density, clay = velocity(sonic), rock.density, first_known(rock.clay, constants.UNKNOWN_CLAY)
    sand, carbonate, salt = (rock.is_any(each) for each in (Lithology.SAND, Lithology.CARBONATE, Lithology.SALT))
    logs = elastic.RockLogs(speed, density, clay, rock.is_any(Lithology.SHALE), sand, carbonate)

    logged = np.isfinite(elastic.dynamic_poisson(speed, velocity(rock["shear"])))
    estimated = rows.by_method("shear_method", lambda name: elastic.SHEAR_CORRELATIONS[name](logs))
    shear = np.where(logged, velocity(rock["shear"]), np.where(salt, speed / 1.75, np.minimum(estimated, speed / 1.45)))
    dynamic_poisson, dynamic_youngs = (
        elastic.dynamic_poisson(speed, shear),
        elastic.dynamic_youngs(speed, shear, density),
    )

    def static_youngs(name: str) -> Array:
        if name != "paper":
            return elastic.YOUNGS_CORRELATIONS[name](logs, dynamic_youngs)
        return elastic.linear_static(
            dynamic_youngs, intercept=setting("youngs_intercept_mpa"), slope=setting("youngs_slope")
        )

    youngs = np.maximum(rows.by_method("youngs_method", static_youngs), 10.0)
    poisson = elastic.linear_static(
        dynamic_poisson, intercept=setting("poisson_intercept"), slope=setting("poisson_slope")
    )
    from_logs = elastic.biot_coefficient(speed, shear, density, matrix_modulus=setting("matrix_modulus_mpa"))

    cohesion = strength.paper_cohesion(speed, density, dynamic_poisson, clay, a=setting("cohesion_a"))
    paper = {name: setting(f"friction_{name}") for name in ("a1", "b1", "a2", "b2")}
    frictions = {name: correlation(logs) for name, correlation in strength.FRICTION_CORRELATIONS.items()}
    frictions["paper"] = strength.paper_friction(cohesion, **paper)
    # Shale grades into sand, so their correlations do too.
    clastic = frictions["lal"] + (np.clip(frictions["plumb"], 28, 45) - frictions["lal"]) * rock.sand_fraction
    frictions["auto"] = np.select([carbonate, salt], [frictions["lal"], 30.0], clastic)
    correlated = rows.by_method("friction_method", frictions.__getitem__)
    friction = cores.apply("friction_deg", rock, correlated)
    if "core_friction_shift_deg" in cores.corrections:
        # A correction found in hard cored rock must not take soft rock under all that was measured.
        friction = np.maximum(friction, np.minimum(correlated, cores.plugs.friction_deg.min()))
    friction = np.clip(friction, 2, 65)

    def unconfined(name: str) -> Array:
        if name == "paper_modulus":
            return strength.paper_ucs(dynamic_youngs, clay)
        if name == "paper_cohesion":
            return strength.ucs_from_cohesion(cohesion, friction)
        if name != "auto":
            return strength.correlated_ucs(name, speed)
        graded = strength.shale_ucs(speed) ** (1 - rock.sand_fraction) * strength.sand_ucs(speed) ** rock.sand_fraction
        return np.select(
            [carbonate, salt], [strength.correlated_ucs("militzer", speed), np.asarray(constants.SALT_UCS)], graded
        )

    ucs = cores.apply("ucs_mpa", rock, rows.by_method("ucs_method", unconfined))
    tensile = {
        "zero": np.zeros(len(rows)),
        "ucs": ucs / setting("tensile_ratio"),
        "paper": strength.paper_tensile_strength(dynamic_youngs, clay, ratio=setting("tensile_ratio")),
    }
    return Properties(
        sonic=sonic,
        poisson=np.clip(cores.apply("poisson", rock, poisson), 0.02, 0.495),
        youngs=cores.apply("youngs_mpa", rock, youngs),
        biot=np.where(setting("biot_method") == "paper", from_logs, setting("biot")),
        ucs=ucs,
        friction=friction,
        tensile=rows.by_method("tensile_method", tensile.__getitem__),
        shear_is_logged=logged,
    )


def sonic_lags(wells: Sequence[tuple[Rock, Array]]) -> dict[str, float]:
    """For each unit's key, the median ln of the sonic over its normal trend. Each well comes with that trend."""
    if not wells:
        return {}
    lags = pd.Series(np.concatenate([np.log(rock["sonic"][::5] / normal[::5]) for rock, normal in wells]))
    medians = lags.groupby(np.concatenate([rock.rows.unit_key[::5] for rock, _ in wells]), sort=False).median()
    return {str(key): lag for key, lag in medians.items() if key and np.isfinite(lag)}


def fit_cores(wells: Sequence[tuple[Evidence, Array]]) -> CoreFit:
    """Median corrections, from wells with their normal sonic trends. A lithology with few plugs shares the rest's."""
    plugs = []
    for well, normal_sonic in wells:
        cores = well.cores[np.isfinite(well.rock["sonic"][well.rows.index(well.cores.md_m)])]
        if len(cores):
            index, uncorrected = well.rows.index(cores.md_m), rock_properties(well.rock, normal_sonic, CoreFit())
            from_logs = {name: getattr(uncorrected, name)[index] for name, _, _ in CORE_MEASUREMENTS.values()}
            plugs.append(
                cores.assign(well=well.name, lithology=_core_group(well.rock)[index]).join(
                    pd.DataFrame(from_logs, cores.index).add_prefix("log_")
                )
            )
    if not plugs:
        return CoreFit()
    table, corrections = pd.concat(plugs, ignore_index=True), {}
    for measurement, (name, setting, is_factor) in CORE_MEASUREMENTS.items():
        error = (
            np.log(table[measurement] / table[f"log_{name}"])
            if is_factor
            else table[measurement] - table[f"log_{name}"]
        ).dropna()
        if len(error):
            groups = [error[table.lithology == lithology] for lithology in Lithology]
            # Plugs come from the strong, whole core, so their gain is only half trusted in an uncored lithology.
            borrowed = min(error.median(), error.median() / 2) if name in ("ucs", "friction") else error.median()
            shifts = np.array(
                [group.median() if len(group) >= min(_PLUGS_FOR_OWN_FIT, len(error)) else borrowed for group in groups]
            )
            corrections[setting] = np.exp(shifts) if is_factor else shifts
            shift = shifts[table.lithology]
            table[f"fitted_{name}"] = (
                table[f"log_{name}"] * np.exp(shift) if is_factor else table[f"log_{name}"] + shift
            )
    return CoreFit(corrections, table)
