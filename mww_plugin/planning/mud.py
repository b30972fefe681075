"""A mud that rises within its section."""

import math
from dataclasses import replace

import numpy as np
from scipy.ndimage import maximum_filter1d

from mww_plugin.calibration import constants
from mww_plugin.physics.arrays import Array
from mww_plugin.planning.conditions import Conditions
from mww_plugin.planning.section import Section


def rising_mud(section: Section, high: Conditions, heaviest: float, start: float = math.nan) -> Array:
    """The weight with the bit at each row, in steps up to the section's `heaviest`, from `start` if that is given.

    It is lighter only where the offsets' mud was, and where it still holds the design kick and the high case some way
    ahead of the bit. So it is never less safe than one weight throughout. Top hole has no returns to weigh up on.
    """
    well, level = section.well, section.throughout(heaviest)
    if section.top_hole or section.unknown.any():
        return level
    kick = (well.pore + well.rules.kick_intensity_sg)[section.rows]
    usual = np.minimum(well.practice[section.rows], section.under_losses)
    needs = [usual, kick, section.bounds[0], replace(section, well=high).bounds[0]]
    lead = int(constants.MUD_LEAD)
    wanted = np.maximum.accumulate(maximum_filter1d(np.fmax.reduce(needs), 2 * lead + 1))
    wanted = np.maximum(wanted, section.least_mud[-1])
    steps = np.floor((heaviest - wanted) / constants.MUD_STEP + 1e-6).clip(0)
    mud = np.where(steps > 0, np.round(heaviest - steps * constants.MUD_STEP, 6), heaviest)
    # Each weight starts at a round depth, and lasts long enough to be worth mixing.
    md = well.md[section.rows]
    block = (np.maximum(md, md[0] + constants.MUD_STEP_LENGTH / 2) // constants.MUD_STEP_LENGTH).astype(int)
    mud = mud[np.searchsorted(block, block, "right") - 1]
    mud[block == block[max(len(block) - lead, 0)]] = mud[-lead:] = heaviest
    if math.isnan(start):
        return level if section.failures(mud) else mud
    mud[:-1] = np.where(block == block[0], start, np.maximum(mud, start))[:-1]
    return mud.clip(max=heaviest)
