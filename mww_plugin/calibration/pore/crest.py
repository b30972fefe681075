"""The pressure that beds which dip away towards the offsets can carry up to a crest."""

import numpy as np

from mww_plugin.block.rock import Rock
from mww_plugin.calibration import constants
from mww_plugin.calibration.pore.transfer import PressureTransfer
from mww_plugin.physics.arrays import Array, weighted_mean
from mww_plugin.physics.pore_pressure import pressure_from_ratio


def carried_up_dip(transfer: PressureTransfer, rock: Rock) -> Array:
    """P = Ph + mean(Po - Pho) in MPa, where the rock lies shallower than in the offsets; NaN elsewhere.

    Water at rest in a connected bed has one overpressure throughout, so at the bed's crest that is a far greater
    weight, and the shale beside it takes it on. The mean is by the offsets' weights at the matching place. One beyond
    `CREST_REACH` is taken not to be connected, and gives nothing. The seal leaks at `SEAL_LIMIT`.
    """
    blend, hydrostatic, weights = transfer.blend, rock.rows.hydrostatic, transfer.weights * transfer.informed
    theirs = transfer.matched([well.overpressure for well in transfer.wells])
    carried = hydrostatic + weighted_mean(theirs * (blend.distance <= constants.CREST_REACH), weights)
    sealable = pressure_from_ratio(np.asarray(constants.SEAL_LIMIT), rock.overburden, hydrostatic)
    return np.where(weighted_mean(blend.extra_burial, weights) < 0, np.minimum(carried, sealable), np.nan)
