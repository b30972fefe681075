"""Every case of physics/reference_values.json, through the product's own functions."""

import json
from types import SimpleNamespace

import numpy as np

from mww_plugin.matching.ties import stretch
from mww_plugin.physics import elastic, overburden, pore_pressure, strength, stress, vertical_well
from mww_plugin.physics.wall import Wall


def collapse_vertical(i):
    if "ucs_psi" in vars(i):
        closed = vertical_well.hoop_collapse_pressure(i.shmax_psi, i.shmin_psi, i.pp_psi, i.ucs_psi, i.friction_deg)
        np.testing.assert_allclose(book_wall(i).collapse_pressure(), closed)
        return {"collapse_psi": closed}
    ucs = strength.ucs_from_cohesion(i.cohesion_mpa, i.friction_deg)
    pore = i.alpha_failure * i.pp_mpa
    return {
        "collapse_mpa": vertical_well.hoop_collapse_pressure(
            i.shmax_mpa, i.shmin_mpa, pore, ucs, i.friction_deg, eta=i.eta
        )
    }


def book_wall(i):
    return Wall(
        sv=6000,
        shmax=i.shmax_psi,
        shmin=i.shmin_psi,
        pore=i.pp_psi,
        poisson=0.25,
        ucs=i.ucs_psi,
        friction=i.friction_deg,
        angles=1800,
    )


def breakout_width_vertical(i):
    return {"width_deg": book_wall(i).breakout_width(i.mud_psi)}


def breakdown_vertical(i):
    return {
        "initiation_psi": vertical_well.vertical_breakdown_pressure(i.shmax_psi, i.shmin_psi, i.pp_psi, i.tensile_psi)
    }


def horizontal_stress(i):
    shmax, shmin = stress.poroelastic_stresses(
        i.sv_psi, i.pp_psi, i.poisson, i.e_static_psi, xi1=i.eps_hmax + i.eps_hmin, xi2=i.eps_hmax - i.eps_hmin
    )
    return {"shmax_psi": shmax, "shmin_psi": shmin}


def overburden_layers(i):
    burial = np.array([i.tvd_m])
    return {
        "sv_mpa": overburden.vertical_stress(burial, np.array([i.rock_g_cm3])),
        "hydrostatic_mpa": overburden.hydrostatic_pressure(burial, brine=i.pore_fluid_g_cm3),
    }


def offshore_column(i, density):
    burial = np.arange(0.0, i.tvd_rkb_m - i.air_gap_m - i.water_depth_m + 0.5)
    sv = overburden.vertical_stress(burial, density(burial), water_depth=i.water_depth_m)[-1]
    normal = overburden.hydrostatic_pressure(burial[-1], water_depth=i.water_depth_m)
    return {
        "sv_mpa": sv,
        "sv_g_cm3": overburden.equivalent_mud_weight(sv, i.tvd_rkb_m),
        "hydrostatic_g_cm3": overburden.equivalent_mud_weight(normal, i.tvd_rkb_m),
    }


def eaton(i):
    ratio = i.observed / i.normal
    return {"pp_psi_ft": pore_pressure.eaton_pore_pressure(i.sv_psi_ft, i.hydrostatic_psi_ft, ratio, exponent=i.n)}


def eaton_sonic(i):
    normal = pore_pressure.normal_sonic(
        i.depth_below_mudline_m, mudline=i.dt_mudline_us_ft, matrix=i.dt_matrix_us_ft, decay=i.c_per_m
    )
    pore = pore_pressure.eaton_pore_pressure(i.sv_mpa, i.hydrostatic_mpa, normal / i.dt_us_ft, exponent=i.n)
    return {"dt_normal_us_ft": normal, "pp_mpa": pore}


def bowers(i):
    curve = {"a": i.a_ft_s_psi, "b": i.b, "v0": i.v0_m_s}
    vmax, u = getattr(i, "vmax_m_s", np.nan), getattr(i, "u", 1.0)
    return {
        "pp_mpa": pore_pressure.bowers_pore_pressure(i.sv_mpa, i.vp_m_s, vmax=vmax, u=u, **curve),
        "a_m_s_mpa": pore_pressure.bowers_a_metric(i.a_ft_s_psi, i.b),
        "sigma_max_mpa": pore_pressure.bowers_loading_stress(vmax, **curve),
    }


def vclay(i):
    return {"vclay": elastic.clay_volume(elastic.gamma_index(i.gr_api, i.gr_min_api, i.gr_max_api), curvature=i.gcur)}


def paper_rock_properties(i):
    poisson = elastic.dynamic_poisson(i.vp_m_s, i.vs_m_s)
    youngs = elastic.dynamic_youngs(i.vp_m_s, i.vs_m_s, i.rho_g_cm3)
    cohesion = strength.paper_cohesion(i.vp_m_s, i.rho_g_cm3, poisson, i.vclay, a=i.cohesion_a_km_s)
    return {
        "poisson_dynamic": poisson,
        "e_dynamic_mpa": youngs,
        "biot": elastic.biot_coefficient(i.vp_m_s, i.vs_m_s, i.rho_g_cm3, matrix_modulus=i.k_matrix_mpa),
        "ucs_eq12_mpa": strength.paper_ucs(youngs, i.vclay),
        "tensile_mpa": strength.paper_tensile_strength(youngs, i.vclay, ratio=i.ktc),
        "cohesion_mpa": cohesion,
        "friction_deg": strength.paper_friction(cohesion, a1=i.a1, b1=i.b1, a2=i.a2, b2=i.b2),
    }


def strength_correlations(i):
    names = {"horsrud": "horsrud", "lal": "lal", "chang_global": "chang", "mcnally": "mcnally", "militzer": "militzer"}
    return {
        **{f"ucs_{key}_mpa": strength.correlated_ucs(name, i.vp_m_s) for key, name in names.items()},
        "friction_lal_deg": strength.lal_friction(i.vp_m_s),
        "friction_plumb_deg": strength.plumb_friction(i.porosity, i.vclay),
    }


def shmin_simple(i):
    return {
        "eaton_mpa": stress.huang_stress(i.sv_mpa, i.pp_mpa, i.poisson),
        "matthews_kelly_mpa": stress.matthews_kelly_stress(i.sv_mpa, i.pp_mpa, i.k0),
        "frictional_minimum_mpa": stress.frictional_minimum(i.sv_mpa, i.pp_mpa, friction=i.fault_friction),
    }


def fracture_from_tectonic_coefficients(i):
    rock = (i.sv_mpa, i.pp_mpa, i.poisson, i.e_static_mpa)
    shmax, shmin = stress.poroelastic_stresses(*rock, xi1=i.xi1, xi2=i.xi2, biot=i.alpha)
    np.testing.assert_allclose(stress.tectonic_coefficients(shmax, shmin, *rock, biot=i.alpha), (i.xi1, i.xi2))
    initiation = vertical_well.vertical_breakdown_pressure(shmax, shmin, i.alpha_failure * i.pp_mpa, i.tensile_mpa)
    return {"shmax_mpa": shmax, "shmin_mpa": shmin, "initiation_mpa": initiation}


def match_depth(i):
    return {"target_depths_m": stretch(np.array(i.offset_depths_m), i.offset_tops_m, i.target_tops_m)}


def wellbore(i):
    found = {}
    for name in ("mc", "mogi"):
        wall = Wall(
            sv=i.sv_mpa,
            shmax=i.shmax_mpa,
            shmin=i.shmin_mpa,
            pore=i.alpha_failure * i.pp_mpa,
            poisson=i.poisson,
            ucs=i.ucs_mpa,
            friction=i.friction_deg,
            tensile=i.tensile_mpa,
            inclination=i.inclination_deg,
            azimuth=i.azimuth_deg - i.shmax_azimuth_deg,
            mogi=name == "mogi",
            angles=1800,
        )
        found |= {
            "sxx_syy_szz_sxy_sxz_syz_mpa": wall.hole_stresses(),
            "initiation_mpa": wall.breakdown_pressure(),
            f"collapse_{name}_mpa": wall.collapse_pressure(),
            f"collapse_{name}_width60_mpa": wall.collapse_pressure(60),
            f"upper_shear_{name}_mpa": wall.upper_shear_pressure(),
            f"width_{name}_deg": wall.breakout_width(i.mud_mpa),
            f"safety_factor_{name}": wall.safety_factor(i.mud_mpa),
        }
    return found


SHORT_CASES = {
    "vs_greenberg_castagna": lambda i: {"vs_m_s": elastic.greenberg_castagna_shear(i.vp_m_s, i.shale_fraction)},
    "emw": lambda i: {"emw_g_cm3": overburden.equivalent_mud_weight(i.pressure_mpa, i.tvd_rkb_m)},
    "overburden_miller": lambda i: offshore_column(i, overburden.miller_density),
    "overburden_amoco": lambda i: offshore_column(i, overburden.amoco_density),
    "density_gardner": lambda i: {"rho_g_cm3": overburden.gardner_density(i.vp_m_s)},
}


def test_every_reference_case(real_data):
    cases = json.loads((real_data / "physics" / "reference_values.json").read_text())["cases"]
    assert len(cases) >= 44
    for case in cases:
        found = (SHORT_CASES.get(case["function"]) or globals()[case["function"]])(SimpleNamespace(**case["inputs"]))
        for name, expected in case["expected"].items():
            np.testing.assert_allclose(
                found[name],
                np.nan if expected is None else expected,
                rtol=0,
                atol=case["abs_tolerance"][name],
                err_msg=f"{case['id']}: {name}",
            )
