"""Putting the physics' own question to the CNN: the same wall, the same margins and the same records.

The twelve parameters describe a wall and its mud. The physics' class also rests on the settings, on intact rock, on the
high case and on what the wells recorded, so each of those is put in the network's terms or laid over its answer.
"""

import numpy as np

from mww_plugin.block.settings import Parameters
from mww_plugin.learning.cnn.inputs import CLASSES, OPERATIONAL, Cases, cells_of, subset
from mww_plugin.learning.cnn.judging import judge
from mww_plugin.learning.cnn.labels import matching_strength
from mww_plugin.learning.cnn.model import Network
from mww_plugin.physics.arrays import Array, first_known
from mww_plugin.physics.overburden import GRAVITY
from mww_plugin.physics.window import exceeds
from mww_plugin.prediction.profile import evidence_doubts, given_way, mud_cautions
from mww_plugin.workflows.window.window import Window

_STABLE, _CRITICAL, _UNSTABLE = range(len(CLASSES))
_LIMITS = ("lower_sg", "upper_sg", "collapse_sg", "collapse_intact_sg", "pore_high_sg", "sticking_sg")
_RESOLUTION = 0.005  # sg; half of what a mud balance reads, and over the network's own error


def well_cases(window: Window) -> dict[str, Array]:
    """The twelve parameters at each row, with the judged mud. What the physics calls unknown is empty."""
    profile = window.profile
    tvd = np.where(profile.stability.to_numpy() == "unknown", np.nan, profile.tvd_m)
    stresses = {"sv_mpa": "overburden_sg", "shmax_mpa": "shmax_sg", "shmin_mpa": "shmin_sg", "pore_mpa": "pore_sg"}
    cases = {
        "tvd_m": tvd,
        **{name: GRAVITY * tvd * profile[column].to_numpy() for name, column in stresses.items()},
        "ucs_mpa": profile.ucs_mpa.to_numpy() * profile.strength_factor.to_numpy(),
        "mud_weight_sg": first_known(
            np.asarray(profile.get("judged_mud_sg", np.nan)), profile.mud_weight_sg.to_numpy()
        ),
        **{name: profile[name].to_numpy() for name in ("friction_deg", "poisson", "inclination_deg")},
        **{name: np.full(len(profile), np.nan) for name in OPERATIONAL},
    }
    return _as_set(window, cases, "collapse_sg")


def _as_set(window: Window, cases: Cases, collapse: str) -> dict[str, Array]:
    """Where the settings choose another wall than the network's, the strength at which both collapse alike."""
    setting, strength = window.earth.rock.rows.setting, cases["ucs_mpa"].copy()
    other = (setting("collapse_method") != "mohr_coulomb") | (setting("breakout_width_deg") > 0)
    other |= (setting("biot_failure") < 1) | np.isfinite(setting("shmax_azimuth_deg"))
    rows = np.flatnonzero(other & np.isfinite(cases["tvd_m"]))
    if len(rows):
        matching = matching_strength(cells_of(subset(cases, rows)), window.profile[collapse].to_numpy()[rows])
        strength[rows] = GRAVITY * cases["tvd_m"][rows] * matching
    return {**cases, "ucs_mpa": strength}


def well_classes(network: Network, window: Window, asked: Cases, rows: Array, classes: Array) -> Array:
    """The network's `classes` of the cases `asked`, which lie at these `rows`, by the physics' rules.

    A class is an index of `CLASSES`, and one more where unknown.
    """
    profile, setting, usual = window.profile, window.earth.rock.rows.setting, Parameters()
    known, mud = {name: profile[name].to_numpy()[rows] for name in _LIMITS if name in profile}, asked["mud_weight_sg"]
    recorded = given_way(window.earth)[rows]
    lower_margin, upper_margin = setting("lower_margin_sg")[rows], setting("upper_margin_sg")[rows]
    doubted = np.any([*evidence_doubts(window.earth).values()], axis=0) | window.earth.caved
    cautioned = doubted[rows] | np.any([*mud_cautions(known, mud).values()], axis=0)
    cautioned |= exceeds(mud, recorded - upper_margin)

    # The network knows the usual margins, so the mud moves by what the user's differ from those. The recommended mud
    # often lies exactly on one, where it counts as clear.
    lighter_half = mud < (known["lower_sg"] + lower_margin + known["upper_sg"] - upper_margin) / 2
    slack = _RESOLUTION + np.where(
        lighter_half, usual.lower_margin_sg - lower_margin, usual.upper_margin_sg - upper_margin
    )
    classes = classes.copy()
    again = np.flatnonzero(~cautioned & (classes == np.where(slack > 0, _CRITICAL, _STABLE)))
    moved = subset(asked, again) | {"mud_weight_sg": (mud + np.where(lighter_half, slack, -slack))[again]}
    classes[again] = np.minimum(judge(network, moved).codes, _CRITICAL)

    clear = ~cautioned & (classes == _STABLE) & exceeds(known["collapse_intact_sg"], known["collapse_sg"])
    cautioned[clear] = exceeds(_intact_collapse(network, window, rows[clear]), mud[clear])
    held = np.broadcast_to(window.earth.held_mud, len(profile))[rows]
    lost = exceeds(mud, recorded) | ((held > 0) & ~exceeds(recorded, held))
    return np.maximum(classes, np.select([lost, cautioned], [_UNSTABLE, _CRITICAL]))


def _intact_collapse(network: Network, window: Window, rows: Array) -> Array:
    """In sg: the network's collapse pressure without the strength that the offsets' holes showed."""
    intact = _as_set(window, well_cases(window) | {"ucs_mpa": window.profile.ucs_mpa.to_numpy()}, "collapse_intact_sg")
    distinct, place = np.unique(rows, return_inverse=True)
    return np.asarray(judge(network, subset(intact, distinct)).answers.collapse[place])
