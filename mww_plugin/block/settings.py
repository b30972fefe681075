"""Methods and coefficients, for the block, by formation and for one well."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from mww_plugin.block.frozen import ReadOnlyDict
from mww_plugin.block.names import well_key
from mww_plugin.physics.elastic import SHEAR_CORRELATIONS, YOUNGS_CORRELATIONS
from mww_plugin.physics.strength import FRICTION_CORRELATIONS, UCS_CORRELATIONS

FORMAT_VERSION = 1

# The choices follow the physics' own tables, which a type checker cannot unpack.
_Shear = Literal[*SHEAR_CORRELATIONS]  # type: ignore[valid-type]
_Youngs = Literal[*YOUNGS_CORRELATIONS, "paper"]  # type: ignore[valid-type]
_Ucs = Literal["auto", *UCS_CORRELATIONS, "paper_modulus", "paper_cohesion"]  # type: ignore[valid-type]
_Friction = Literal["auto", *FRICTION_CORRELATIONS, "paper"]  # type: ignore[valid-type]

PLANNING = (
    "shoe_case",
    "mud_case",
    "conductor_m",
    "top_hole_m",
    "longest_open_hole_m",
    "most_sections",
    "hole_series",
    "td_hole_in",
    "collapse_share",
    "kick_small_hole_m3",
    "kick_large_hole_m3",
    "kick_intensity_sg",
    "gas_density_sg",
    "collars_m",
    "sidetrack_start",
)


def _number(default: float | None, lowest: float, highest: float, description: str) -> Any:
    return Field(default, ge=lowest, le=highest, strict=True, description=description)


def _choice(default: str | int | None, description: str) -> Any:
    return Field(default, description=description)


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Parameters(_Strict):
    """What can be set. A value that is None is fitted to the offsets, or assumed; setting it pins it."""

    brine_density_sg: float = _number(1.03, 0.95, 1.25, "Density of the formation water")
    water_table_m: float = _number(0, 0, 1500, "Depth of the water table below the ground; onshore only")
    eroded_m: float = _number(0, 0, 5000, "Thickness eroded from above the present surface")
    shallow_density: Literal["miller", "amoco"] = _choice("miller", "Density above the logs; offshore only")
    temperature_gradient_c_km: float | None = _number(None, 5, 100, "To warn of rock above 150 C; else from the wells")

    lithology: Literal["shale", "sand", "carbonate", "salt", "coal"] | None = _choice(None, "Overrides the logs")
    gamma_clean_api: float | None = _number(None, 0, 200, "GRmin of eq. 13; else read from each well")
    gamma_shale_api: float | None = _number(None, 20, 500, "GRmax of eq. 13; else read from each well")
    shale_cutoff_api: float | None = _number(None, 0, 500, "Gamma ray from which rock is read as shale for pressure")
    clay_curvature: float = _number(2.0, 0.1, 5, "GCUR of eq. 13: 3.7 for Tertiary rock, 2 for older")

    pore_method: Literal[
        "auto", "eaton_sonic", "eaton_tapered", "eaton_resistivity", "bowers", "bowers_compacted", "athy", "hydrostatic"
    ] = _choice("auto", "Pore pressure from logs (eqs. 1 to 4)")
    mechanism: Literal["auto", "loading", "unloading"] = _choice("auto", "Else read from the crossplot")
    sonic_mudline_us_ft: float | None = _number(None, 70, 240, "Normal trend: slowness at the mudline")
    sonic_matrix_us_ft: float | None = _number(None, 40, 100, "Normal trend: slowness at great depth")
    sonic_decay_per_km: float | None = _number(None, 0.05, 3, "Normal trend: rate of compaction")
    resistivity_mudline_ohm_m: float | None = _number(None, 0.05, 100, "Normal trend: resistivity at the mudline")
    resistivity_growth_per_km: float | None = _number(None, -1, 3, "Normal trend: growth of ln R")
    shale_shift: float | None = _number(None, -2, 2, "How much slower (or less resistive) a unit is by nature, as ln")
    clay_effect: float | None = _number(None, -2, 2, "The same for each unit of gamma-ray index within the shale")
    eaton_exponent: float | None = _number(None, 0.5, 15, "n of eq. 2, sonic")
    eaton_unloading_exponent: float | None = _number(None, 0.5, 25, "n of eq. 2, sonic, in unloaded rock")
    eaton_taper: float | None = _number(None, 0.02, 1.5, "For eaton_tapered: near 0 is Eaton's law, 1 a straight line")
    resistivity_exponent: float | None = _number(None, 0.2, 5, "n of eq. 2, resistivity")
    bowers_a: float | None = _number(None, 0.2, 500, "A of eq. 3, for ft/s and psi")
    bowers_b: float | None = _number(None, 0.3, 1.3, "B of eq. 3")
    bowers_u: float | None = _number(None, 1, 15, "U of eq. 4")
    bowers_v0_m_s: float = _number(1524, 1300, 2500, "V0 of eq. 3")
    bowers_vmax_m_s: float | None = _number(
        None, 1600, 7000, "Velocity where unloading starts; else picked in each well"
    )
    athy_stress_mpa: float | None = _number(None, 2, 200, "For athy: the effective stress that divides porosity by e")
    overbalance_sg: float | None = _number(None, 0, 0.6, "How far the offsets' heavy mud stood above pore pressure")
    fluid_density_sg: float | None = _number(None, 0.05, 1.3, "A unit's hydrocarbon, with contact_tvdss_m")
    contact_tvdss_m: float | None = _number(None, -5000, 12000, "Depth below sea level of that fluid's base")
    present_pore_low_sg: float | None = _number(None, 0.1, 2.5, "The lowest that a unit's sand may be today; sets Sh")
    present_pore_high_sg: float | None = _number(None, 0.1, 2.5, "The highest that it may be; sets the lower bound")
    sticking_overbalance_mpa: float = _number(15, 1, 100, "The most that mud may stand over a depleted sand")

    log_depth_share: float | None = _number(None, 0, 1, "The share of plain depth copy in the matched logs")
    mud_depth_share: float | None = _number(None, 0, 1, "The same in the offsets' mud")

    shear_method: _Shear = _choice("greenberg_castagna", "Shear velocity where there is no log of it")
    poisson_intercept: float = _number(0, -0.3, 0.45, "A1 of eq. 10")
    poisson_slope: float = _number(1, 0, 2, "K1 of eq. 10")
    youngs_method: _Youngs = _choice("lacy", "Static modulus; paper is eq. 11")
    youngs_intercept_mpa: float = _number(-820, -20000, 20000, "A2 of eq. 11")
    youngs_slope: float = _number(0.74, 0.05, 2, "K2 of eq. 11")
    biot_method: Literal["constant", "paper"] = _choice("constant", "For the stresses; paper is eq. 7")
    biot: float = _number(1, 0.1, 1, "The constant coefficient for the stresses")
    matrix_modulus_mpa: float = _number(37000, 10000, 120000, "Bulk modulus of the grains in eq. 7")

    ucs_method: _Ucs = _choice("auto", "Unconfined strength; the last two are eqs. 12 and 14")
    cohesion_a: float = _number(5.44e-3, 1e-4, 0.1, "A of eq. 14, for g/cm3, km/s and MPa")
    friction_method: _Friction = _choice("auto", "Friction angle; paper is eq. 15")
    friction_a1: float = _number(2.654, -20, 20, "a1 of eq. 15")
    friction_b1: float = _number(20, 0, 60, "b1 of eq. 15")
    friction_a2: float = _number(58.93, -200, 200, "a2 of eq. 15")
    friction_b2: float = _number(1.785, -20, 20, "b2 of eq. 15")
    tensile_method: Literal["zero", "ucs", "paper"] = _choice("zero", "Tensile strength; paper is eq. 12")
    tensile_ratio: float = _number(12, 4, 40, "Ktc of eq. 12: compressive over tensile strength")
    core_ucs_factor: float | None = _number(None, 0.1, 10, "Core strength over the correlation's")
    core_friction_shift_deg: float | None = _number(None, -25, 25, "Core friction angle less the correlation's")
    core_youngs_factor: float | None = _number(None, 0.1, 10, "Core modulus over the correlation's")
    core_poisson_shift: float | None = _number(None, -0.3, 0.3, "Core Poisson's ratio less the correlation's")
    mud_type: Literal["water", "oil"] = _choice("water", "The planned well's; oil also earns strength shown in oil")
    strength_factor: float | None = _number(None, 0.5, 5, "Apparent strength of the wall over that of intact rock")

    stress_method: Literal["matthews_kelly", "eaton", "poroelastic", "huang"] = _choice(
        "matthews_kelly", "Horizontal stresses; poroelastic is the paper's (eqs. 16 and 17)"
    )
    shmin_ratio: float | None = _number(None, 0.1, 1.5, "K0 for the minimum stress")
    leak_off_ratio: float | None = _number(None, 0.1, 2, "K0 for the expected leak-off")
    xi1: float | None = _number(None, -0.02, 0.02, "Eq. 16: the sum of the tectonic strains")
    xi2: float | None = _number(None, 0, 0.02, "Eq. 17: their difference")
    huang_beta_min: float = _number(0, -0.3, 1.5, "Huang's tectonic share along Sh")
    huang_beta_max: float | None = _number(None, -0.3, 2, "The same along SH; else shmax_ratio applies")
    shmax_ratio: float | None = _number(None, 1, 2.5, "SH over Sh; else 1.05, with a range of 1 to 1.15")
    shmax_azimuth_deg: float | None = _number(None, 0, 360, "From grid north; else the worst for the path")
    fault_friction: float = _number(0.6, 0.2, 1.2, "For the frictional limit, which is flagged and never imposed")

    collapse_method: Literal["mohr_coulomb", "mogi_coulomb", "paper"] = _choice(
        "mohr_coulomb", "Shear failure; paper is eq. 5, for vertical wells"
    )
    hoop_factor: float = _number(1, 0.9, 1, "Eta of eq. 5")
    breakdown_method: Literal["wall", "paper"] = _choice("wall", "Paper is eq. 6, corrected, for vertical wells")
    biot_failure: float = _number(1, 0.1, 1, "Effective-stress coefficient for failure; under 1 widens the window")
    breakout_width_deg: float = _number(0, 0, 120, "The breakout that is tolerated")
    lower_margin_sg: float = _number(0.03, 0, 0.3, "Kept above the lower bound")
    upper_margin_sg: float = _number(0.06, 0, 0.3, "Kept below the upper bound")
    upper_limit: Literal["shmin", "leak_off"] = _choice("shmin", "With leak_off, that replaces Sh in shale")
    waive_breakdown: bool = _choice(False, "Accept short cracks where the wall breaks down below Sh")

    shoe_case: Literal["expected", "high"] = _choice("expected", "The case of pore pressure that sets the base shoes")
    mud_case: Literal["expected", "high"] = _choice("expected", "The case of pore pressure that sets the base mud")
    conductor_m: float | None = _number(None, 10, 300, "Burial of the conductor's shoe; else the offsets', or 70")
    top_hole_m: float | None = _number(
        None, 50, 2000, "Deepest hole with no preventer; else 400, or as deep as the offsets show to be safe"
    )
    longest_open_hole_m: float | None = _number(None, 100, 10000, "Along the hole; else 1,500, or the offsets' longer")
    hole_series: Literal["auto", "standard", "land", "slim"] = _choice("auto", "Sizes of hole; auto is the offsets'")
    td_hole_in: float | None = _number(None, 3, 17.5, "The least size of hole at TD, in both programmes")
    shoe: Literal["any", "above", "inside", "below"] = _choice(
        "any", "For a formation: where a shoe is required, clear of its tops' uncertainty"
    )
    collapse_share: float = _number(0.05, 0, 0.25, "The share of any 200 m of hole that may break out")
    most_sections: Literal[1, 2, 3, 4, 5, 6, 7] = _choice(6, "Below the conductor")
    kick_small_hole_m3: float = _number(4, 0, 50, "The design kick in 8.75-inch hole and smaller")
    kick_large_hole_m3: float = _number(8, 0, 50, "The design kick in larger hole")
    kick_intensity_sg: float = _number(0.06, 0, 0.5, "The design kick's pressure over the pore pressure")
    gas_density_sg: float = _number(0.25, 0, 0.6, "Density of the design kick")
    collars_m: float = _number(150, 0, 500, "Length of the drill collars, where the annulus is narrower")
    sidetrack_start: Literal["auto", "window", "open_hole", "surface"] = _choice(
        "auto", "How a sidetrack leaves its parent"
    )


def _downwards(interval: tuple[float, float]) -> tuple[float, float]:
    if not 0 <= interval[0] < interval[1]:
        raise ValueError("give each interval as [top, base], in metres MD")
    return interval


class WellParameters(Parameters):
    """What differs in one well. The shale in its `ignored_shale_md_m`, each a top and a base, is not read."""

    ignored_shale_md_m: tuple[Annotated[tuple[float, float], AfterValidator(_downwards)], ...] = ()


class Exclusion(_Strict):
    """The records of one well within half a metre of a depth, left out without editing their file."""

    table: Literal["tests", "mud", "cores", "events"]
    well: str
    md_m: float
    kind: str | None = None

    def matches(self, records: Any) -> Any:
        """Which of its well's records it leaves out."""
        same_kind = records.kind.str.lower() == self.kind.lower() if self.kind and "kind" in records else True
        return (((records.md_m - self.md_m).abs() <= 0.5) & same_kind).to_numpy()


class HoleRules(_Strict):
    """What differs in one size of hole."""

    hole_in: float = Field(ge=2, le=50, strict=True)
    lower_margin_sg: float | None = _number(None, 0, 0.3, "For swab")
    upper_margin_sg: float | None = _number(None, 0, 0.3, "For surge and circulation")
    kick_m3: float | None = _number(None, 0, 50, "The design kick")
    casing_in: float | None = _number(None, 2, 48, "Outer diameter of its casing")
    liner: bool | None = _choice(None, "Whether that is hung as a liner")
    pipe_in: float | None = _number(None, 1, 12, "Outer diameter of the drill pipe")
    collar_in: float | None = _number(None, 1, 14, "Outer diameter of the drill collars")


class Settings(_Strict):
    """A formation's or a well's table holds only what differs. A finer unit overrides a coarser one, and a well all."""

    format_version: int = Field(default=FORMAT_VERSION, ge=1, le=FORMAT_VERSION)
    block: Parameters = Parameters()
    formations: Annotated[dict[str, Parameters], AfterValidator(ReadOnlyDict)] = Field(default_factory=ReadOnlyDict)
    wells: Annotated[dict[str, WellParameters], AfterValidator(ReadOnlyDict)] = Field(default_factory=ReadOnlyDict)
    exclude: tuple[Exclusion, ...] = ()
    holes: tuple[HoleRules, ...] = ()

    def of_well(self, name: str) -> WellParameters | None:
        """Those that are set for this well alone, under any usual spelling of its name."""
        return next((own for well, own in self.wells.items() if well_key(well) == well_key(name)), None)

    def without_wells(self, *names: str) -> "Settings":
        """Without what is set for these wells alone."""
        keys = set(map(well_key, names))
        kept = ReadOnlyDict({well: own for well, own in self.wells.items() if well_key(well) not in keys})
        return self if len(kept) == len(self.wells) else self.model_copy(update={"wells": kept})

    def as_set(self) -> dict[str, Any]:
        """Only what the user set, laid out as in settings.toml."""
        return {"format_version": self.format_version, **self.model_dump(mode="json", exclude_unset=True)}
