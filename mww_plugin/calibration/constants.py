"""The one table of the model's constants: each with its unit, its origin and its meaning.

`FITTED` values are written by scripts/fit_defaults.py, which predicts each of the Norwegian Offshore Directorate's
exploration wells (NLOD 2.0) from the wells that were finished before its decade. `TUNED` ones were chosen by looking at
blind scores on real or synthetic wells. `PRACTICE` is a rule of thumb of the trade, and `ASSUMED` a judgement that no
score has moved. Limits on work and memory, the lengths over which curves are smoothed, and the published coefficients
of the physics are not constants of the model, and stand where they apply.
"""

from typing import Literal, NamedTuple

Origin = Literal["fitted", "tuned", "practice", "assumed"]
FITTED: Origin = "fitted"
TUNED: Origin = "tuned"
PRACTICE: Origin = "practice"
ASSUMED: Origin = "assumed"


class Constant(NamedTuple):
    """One row of the table."""

    value: float
    unit: str
    origin: Origin
    meaning: str


TABLE: list[Constant] = []


def _row(value: float, unit: str, origin: Origin, meaning: str) -> float:
    TABLE.append(Constant(value, unit, origin, meaning))
    return value


# fmt: off
# How pore pressure and mud carry from an offset to the target.
PRESSURE_DISTANCE = _row(5600, "m", FITTED, "Distance within which an offset is hardly the worse for it")
PRESSURE_FALLOFF = _row(2.5, "", FITTED, "Power of distance with which the variance grows beyond that")
PRESSURE_BURIAL = _row(210, "m", FITTED, "Difference in a unit's burial that doubles the variance")
PRESSURE_AGE = _row(3.8, "years", FITTED, "Age that doubles the variance of a mud record")
PRESSURE_OTHER_UNIT = _row(0.18, "", FITTED, "Added share of variance where only a coarser unit is shared")
DEPTH_SHARE = _row(0.13, "", FITTED, "Share of an offset's weight that goes to its value at the same burial")
REGIONAL_SHARE = _row(0.21, "", FITTED, "Share of the estimate that is the plain mean of the surroundings")
AREA_RADIUS = _row(60000, "m", ASSUMED, "A well further away is of another area, and says nothing of pressure or rock")
AREA_SPACINGS = _row(3, "", ASSUMED, "Among few wells, that radius is this many times the distance of the third")
SEALED_VARIANCE = _row(20, "", ASSUMED, "Factor on the variance across a sealing fault")
UNKNOWN_SEALING = _row(0.3, "", ASSUMED, "Sealing of a fault that states none, for weights. Ranges take it as 1")

# How logs carry.
LOG_BURIAL = _row(150, "m", TUNED, "Difference in a unit's burial that halves the weight of its logs")
LOG_STRETCH = _row(2, "", TUNED, "Loss of weight for each squared ln of the ratio of a unit's thicknesses")
LOG_SEALED_LOSS = _row(0.5, "", ASSUMED, "Share of that weight that a sealing fault takes")
LOG_COMPACTION = _row(0.0003, "1/m", TUNED, "Share of the compaction still to come that a metre of burial brings")
LOG_DEPTH_SHARE = _row(0.2, "", TUNED, "Share of plain depth copy in the matched logs, until a block fits it")
LASTING_SHARE = _row(0.6, "", TUNED, "Share of a matched sonic's squared error that lasts over 200 m, until then")
OTHER_SUBUNIT = _row(0.3, "", TUNED, "Worth of a match to another unit of the same group")
COMPACTED_SONIC = _row(55, "us/ft", PRACTICE, "Slowness that rock tends to with burial")
COMPACTED_DENSITY = _row(2.7, "g/cm3", PRACTICE, "The same of density")
BED_CONTINUITY = _row(500, "", TUNED, "Distance to the offsets over the thinnest bed that carries so far")

# Correlation by log shape. scripts/scores/score_correlation.py --fit gives the weights of the clues.
SHAPE_OTHER_LOG = _row(0.55, "", TUNED, "Worth of each other log against the gamma ray, in the likeness of two cells")
SHAPE_FINE_TRAIT = _row(0.4, "", TUNED, "Worth of a log's level, of its excess over its background, and of a 15 m rise")
SHAPE_COARSE_TRAIT = _row(0.7, "", TUNED, "Worth of its rise over 61 m")
SHAPE_THRESHOLD = _row(0.3, "", TUNED, "Likeness at which two cells are as well left unmatched")
SHAPE_GAIN = _row(0.7, "", TUNED, "Log of the odds for a match that each unit of likeness adds")
SHAPE_PULL = _row(0.015, "", TUNED, "Pull of the prognosis on each cell of an alignment")
SHAPE_GAP = _row(0.12, "", TUNED, "Chance at each cell that one well starts on rock that the other lacks")
SHAPE_GAP_LASTS = _row(0.88, "", TUNED, "Chance that such rock goes on for another cell")
PICK_DISTANCE = _row(5000, "m", ASSUMED, "Distance that halves an offset's say in a top")
PICK_PROGNOSIS = _row(1.01, "", TUNED, "Weight of a depth's nearness to the prognosis")
PICK_LOGGED = _row(-0.61, "", TUNED, "Weight of there being a log, which offsets the steps that any log has")
PICK_ANY_STEP = _row(5.46, "", TUNED, "Weight of a step in the logs, of whatever kind")
PICK_ANY_OFFSET = _row(0.25, "", TUNED, "Weight of the log of the alignments' mean chance")
PICK_EVERY_OFFSET = _row(0.56, "", TUNED, "Weight of the mean log of their chances")
PICK_GAMMA_STEP = _row(1.79, "", TUNED, "Weight of a step in gamma like the offsets' at that top")
PICK_OTHER_STEPS = _row(0.5, "", TUNED, "The same for each other log")
PICK_REACHED = _row(1.5, "", TUNED, "Log of the odds that favour a top in the hole over one below TD")
PICK_THICKNESS = _row(30, "m", TUNED, "Usual error of a thin unit's prognosed thickness")
PICK_THICKNESS_SHARE = _row(1.5, "", TUNED, "Multiple of a unit's thickness that is added to that")
PICK_UNCERTAINTY = _row(2, "", TUNED, "A pick's uncertainty over its expected absolute error")
TOP_ERROR_LENGTH = _row(1000, "m", TUNED, "Depth over which the errors of two prognosed tops lose their correlation")
PICK_SUSPECT = _row(0.5, "", TUNED, "Gain in likeness at another depth that makes `check` look into a pick")
PICK_CLEAR = _row(40, "m", TUNED, "Uncertainty under which the logs' own pick can contradict it")
PICK_CONTRADICTED = _row(0.001, "", TUNED, "Chance of the top's lying within 15 m of it, under which they do")

# The range of pore pressure.
RANGE_PER_SPREAD = _row(0.87, "", FITTED, "Half-width for each sg of the offsets' standard deviation")
RANGE_PER_STRESS = _row(0.097, "", FITTED, "Half-width as a share of the effective stress")
RANGE_PER_BURIAL = _row(0.27, "sg/km", FITTED, "Rise of the high case where a unit lies deeper than in the offsets")
RANGE_LOW_SIDE = _row(1.2, "", FITTED, "Half-width below the expected pressure, over that above it")
REMOTENESS_POWER = _row(0.13, "", ASSUMED, "Power of the offsets' joint variance with which ranges widen")
TESTED_SHARE = _row(0.2, "", ASSUMED, "Share of the weight from which tested wells set the high case of their sand")
SEAL_LIMIT = _row(0.9, "", PRACTICE, "Share of the way to the overburden past which doubt alone takes no high case")
CREST_REACH = _row(30000, "m", ASSUMED, "Distance within which an offset's deeper beds may pass pressure to a crest")
TOP_DOUBT = _row(150, "m", TUNED, "Uncertainty of the tops that doubles the variance of the ranges")
FEW_OFFSETS = _row(5, "wells", ASSUMED, "With fewer, the two floors below apply")
PORE_FLOOR = _row(0.10, "", ASSUMED, "Least half-width of pore pressure then, as a share of effective stress")
STRESS_FLOOR = _row(0.15, "", ASSUMED, "The same for stress, also with no shoe test and in untested sand")
UNMEASURED_PORE = _row(0.03, "", ASSUMED, "Error that all the offsets' own pressures may share, in the same share")
UNDERSTATED_SHARE = _row(0.25, "", TUNED, "Share by which mud may understate an overpressure; twice that for lone logs")

# How far a block's own wells may move the defaults.
SAMPLES_PER_WELL = _row(3, "", ASSUMED, "Independent blind errors that one hidden well is worth")
PRIOR_FACTOR = _row(2.5, "", ASSUMED, "Factor by which a block's parameter is expected to differ from its default")

# Reading pore pressure in a drilled well.
MUD_ERROR = _row(0.1, "sg", ASSUMED, "Standard deviation of a pressure that is read from mud; the unit of noise")
TEST_ERROR = _row(0.015, "sg", ASSUMED, "The same beside a measured pressure")
UNCHECKED_LOG_ERROR = _row(0.2, "sg", ASSUMED, "The same from logs that neither tests nor mud check")
ROUTINE_MUD = _row(0.25, "sg", TUNED, "Mud up to this much over hydrostatic is run for the wall, not for pressure")
MUD_RESPONSE = _row(1.5, "", TUNED, "Rise of pressure for each sg of mud above that, until the usual overbalance")
USUAL_OVERBALANCE = _row(0.12, "sg", PRACTICE, "Heavy mud over pore pressure (1 ppg), until tests fit it")
LEAST_OVERBALANCE = _row(0.03, "sg", PRACTICE, "The trip margin, which any mud that was held had")
PLAUSIBLE_BELOW = _row(0.08, "sg", ASSUMED, "How far under the mud's own estimate a log reading is still plausible")
DISTRUST = _row(0.3, "", TUNED, "How fast an implausible reading gives way to the mud's estimate")
LIGHT_MUD = _row(0.15, "sg", ASSUMED, "Shale drilled within this of hydrostatic is normally pressured")
PILL = _row(0.15, "sg", ASSUMED, "A lone mud record that jumps by more fades out, and is gone at twice this")
OVER_MUD = _row(0.3, "sg", ASSUMED, "A lone pressure this far over its mud is left out; doubt begins at a third")
MUD_REACH = _row(500, "m", ASSUMED, "How far from a record the mud is taken as known")
SHOE_MUD = _row(30, "m", ASSUMED, "A mud record this close under a shoe is still of the hole that was cased")
TEST_REACH = _row(200, "m", ASSUMED, "How far from a pressure test it bends the curve")
SPUD_MUD_BURIAL = _row(400, "m", PRACTICE, "Above this burial, heavy mud is spud mud and slow shale is merely young")
CHECKED_MISFIT = _row(0.06, "sg", ASSUMED, "Logs that fit measured overpressure so well are checked; by twice it, not")
MUD_OVER_OVERBURDEN = _row(0.1, "sg", ASSUMED, "A lone mud record this far over the overburden is a typing error")
HELD_OVER_OVERBURDEN = _row(0.4, "sg", ASSUMED, "The same for any record, since spud mud may stand over it by less")
PILL_GAP = _row(300, "m", ASSUMED, "Beside a longer gap between mud records, three times the jump is allowed")
SAME_DEPTH = _row(50, "m", ASSUMED, "Records within this are of one depth, and can contradict each other")
TESTS_AGREE = _row(0.1, "sg", ASSUMED, "Two pressures within this confirm each other, whatever the mud")
SHOE_OVER_OVERBURDEN = _row(0.45, "sg", ASSUMED, "A shoe test further over the overburden is left out")
KICK_OVER_OVERBURDEN = _row(0.2, "sg", ASSUMED, "The same for a kick")
SAME_RESERVOIR = _row(3000, "m", ASSUMED, "Distance within which a higher pressure in the unit shows depletion")
BELOW_HYDROSTATIC = _row(0.02, "sg", ASSUMED, "A pressure further under hydrostatic is depleted")
BELOW_OTHER_WELLS = _row(0.1, "sg", ASSUMED, "So is one this far under the same unit in other wells")
BEYOND_TESTS = _row(0.4, "sg", TUNED, "Mud this far over the highest tested pressure halves the trust in checked logs")
GAS_DENSITY = _row(0.25, "sg", PRACTICE, "Gas above a measured pressure, for the worst case")
SILENT_THICKNESS = _row(50, "m", ASSUMED, "Carbonate or salt this thick says nothing of the pressure below it")

# Fitting the laws that read the logs.
SHALE_REACH = _row(200, "m", ASSUMED, "How far from shale its reading is carried through other rock")
SAND_TO_SHALE = _row(60, "m", ASSUMED, "How far a sand's measured pressure is taken to hold in the shale beside it")
NORMAL_BURIAL = _row(1000, "m", PRACTICE, "With no mud on record, shale above this burial is normally pressured")
SAMPLE_WEIGHT = _row(0.25, "", TUNED, "Worth of 25 m of shale in the fit; twice that beside a test")
SONIC_SCATTER = _row(0.02, "ln", TUNED, "Scatter of shale's slowness at one pressure")
RESISTIVITY_SCATTER = _row(0.15, "ln", ASSUMED, "The same of its resistivity")
UNIT_SHIFT = _row(2.5, "", TUNED, "Most that a unit is expected to shift a log by nature, in scatters")
CLAY_SHIFT = _row(8, "", TUNED, "The same for the whole range of the gamma-ray index")
LEAST_OVERPRESSURE = _row(0.1, "sg", ASSUMED, "Less measured overpressure cannot calibrate a law's response")
FAST_EDGE = _row(0.02, "", TUNED, "Weight of the pull that keeps the normal trend on the fast edge of the shale")
USUAL_SHALE_INDEX = _row(0.85, "", ASSUMED, "Gamma-ray index of shale that needs no correction for clay")
UNLOADED_TAPER = _row(0.85, "", TUNED, "Taper of the tapered Eaton law in unloaded rock")
SLOW_SHALE = _row(0.03, "ln", ASSUMED, "Lag behind normal compaction at which shale is suspected of overpressure")
DENSE_SHALE = _row(0.02, "g/cm3", TUNED, "Least density over the loading curve at which such shale is half unloaded")
WARM_BURIAL = _row(1500, "m", ASSUMED, "Fluids expand only in rock that is buried deeper")
LAW_TOLERANCE = _row(0.1, "", ASSUMED, "Share of the best law's misfit that costs another law a factor e of its weight")
LOW_READING = _row(0.15, "sg", TUNED, "How far under the other laws a reading loses half of its weight")

# Leak-off.
LEAK_OFF_DISTANCE = _row(510, "m", FITTED, "Distance within which a test is hardly the worse for it")
LEAK_OFF_FALLOFF = _row(0.55, "", FITTED, "Power of distance with which the variance grows beyond that")
LEAK_OFF_BURIAL = _row(860, "m", FITTED, "Scale of the difference in burial")
LEAK_OFF_USUAL_BURIAL = _row(1500, "m", TUNED, "Where that scale holds. It is half as large at the seabed")
LEAK_OFF_BURIAL_POWER = _row(6.2, "", FITTED, "Power with which that difference raises the variance")
LEAK_OFF_AGE = _row(35, "years", FITTED, "Age that doubles the variance of a test")
LEAK_OFF_OTHER_UNIT = _row(0.9, "", FITTED, "Added share of variance for a test in another unit")
LEAK_OFF_STRESS_POWER = _row(0.73, "", FITTED, "Power of effective stress with which a test is carried in depth")
LEAK_OFF_COUPLING = _row(0.19, "", FITTED, "Rise of leak-off for each sg of overpressure")
LEAK_OFF_OUTLIER = _row(0.05, "sg", ASSUMED, "A test further than this from the others counts for less")
LEAK_OFF_ERROR = _row(0.148, "sg", FITTED, "Standard deviation of a predicted leak-off, before any test")
LEAK_OFF_ERROR_TESTS = _row(8, "tests", TUNED, "How many tests that belief is worth")
SHOE_REACH = _row(150, "m", ASSUMED, "How far above and below the tests their trend is used")
UNCALIBRATED_SHMIN = _row(0.6, "", PRACTICE, "Effective stress ratio of Sh with no test, and the most in untested sand")
UNCALIBRATED_LEAK_OFF = _row(0.75, "", PRACTICE, "The same for leak-off")
BLIND_OPTIMISM = _row(1.08, "", TUNED, "A new well's leak-off error over that of an offset, whose pressure is known")
SEABED_STRESS = _row(0.55, "sg", TUNED, "Effective stress under which the errors shrink towards the seabed")
OUTLYING_TEST = _row(0.2, "sg", ASSUMED, "A shoe test this far from the others is listed")
LEAST_SHMIN = _row(0.4, "", PRACTICE, "Least effective stress ratio that the lower edge of the tests may give")
UNTESTED_DEPTH = _row(1000, "m", ASSUMED, "Depth beyond the shoe tests over which their gain on the usual ratio fades")
LOSS_REACH = _row(300, "m", ASSUMED, "How far losses cap the window where the rock has no named unit")

# Drilling events, and what the wall model leaves out.
KICK_UNDERBALANCE = _row(0.02, "sg", ASSUMED, "Least pore pressure over the mud on which a well kicked while drilling")
SWAB = _row(0.04, "sg", PRACTICE, "How far under the mud a pressure may lie that gives connection gas or is swabbed in")
USUAL_CIRCULATION = _row(0.05, "sg", PRACTICE, "ECD over the mud where none is known; just under the default margin")
MOST_CIRCULATION = _row(0.3, "sg", ASSUMED, "An ECD further over its mud is a typing error or a pack-off")
TESTED_HOLE = _row(10, "m", PRACTICE, "New hole that a shoe test loads, in which it outranks a report of losses")
TELLING_RATIO = _row(0.05, "", ASSUMED, "Stress ratio over a reported loss from which hole that held counts in full")
DIP_WELLS = _row(10, "wells", ASSUMED, "How many of the nearest picks of a top give its dip")
PICK_SCATTER = _row(10, "m", ASSUMED, "Scatter of a top about a plane, between wells side by side")
TOP_ROUGHNESS = _row(0.03, "", ASSUMED, "Growth of that scatter with each metre of distance, by folds and faults")
USUAL_SLOPE = _row(0.15, "", ASSUMED, "Standard deviation of a top's slope before any well is seen")
LOW_BEDDING_ANGLE = _row(30, "deg", PRACTICE, "A hole within this of the bedding of shale may cave by slip along it")
SURFACE_TEMPERATURE = _row(10, "C", ASSUMED, "Temperature of the seabed or ground")
TEMPERATURE_DISTANCE = _row(5000, "m", ASSUMED, "Distance that halves the weight of a well's temperature gradient")

# Stress and strength at the wall.
UNTRIED_SAND = _row(0.3, "", ASSUMED, "Error of the sand fraction where no offset could be tried blind")
SAND_SHALE_GAP = _row(0.15, "", PRACTICE, "Least difference in stress ratio between shale and sand")
STATED_SHMAX_SCATTER = _row(0.04, "", ASSUMED, "How far a stated ratio of SH to Sh varies from bed to bed")
TREND_SONIC = _row(0.16, "ln", ASSUMED, "Error of a sonic that only follows the normal trend")
STRENGTH_POWER = _row(2.9, "", PRACTICE, "Power of velocity with which strength goes, as in Horsrud's law")
STRENGTH_SCATTER = _row(0.2, "ln", ASSUMED, "Error of a strength correlation; half that with cores")
UNTRIED_SONIC = _row(0.08, "ln", ASSUMED, "Error of a matched sonic where no offset could be tried blind")
SALT_UCS = _row(25, "MPa", PRACTICE, "Strength of salt")
UNKNOWN_CLAY = _row(0.6, "", ASSUMED, "Clay volume of rock with no gamma ray")
USUAL_SHMAX_RATIO = _row(1.05, "", PRACTICE, "SH over Sh, which no test measures")
HIGHEST_SHMAX_RATIO = _row(1.15, "", PRACTICE, "Its high case. The low case is 1")

# What the offsets' holes say of strength.
MAY_FAIL = _row(0.03, "", TUNED, "Share of sound hole that may still be called collapsed, for noise in the records")
MAY_FAIL_IF_CORED = _row(0.15, "", ASSUMED, "The same where cores outrank those records")
WALL_SCATTER = _row(0.1, "ln", ASSUMED, "Error of the strength that a sample of wall needed")
WALL_CORRELATION = _row(0.3, "", ASSUMED, "Share of its variance that one well's samples of a formation share")
DRILLED_WEIGHT = _row(0.4, "", ASSUMED, "Worth of hole that was drilled with no trouble, against hole in gauge")
ENLARGED_WEIGHT = _row(0.1, "", TUNED, "Worth of enlarged hole in water-based mud, which also washes rock out")
SECTION_GAP = _row(1200, "m", TUNED, "Mud records so far apart are of two sections; the doubt sets in at 0.6 of this")
UNLOGGED_WEIGHT = _row(0.5, "", ASSUMED, "Share of its worth that a sample keeps with no sonic log")
BLOCK_PULL = _row(0.25, "samples", TUNED, "Pull of the block's factor on a formation's, for each ln between them")

# The chance of enlarged hole. scripts/scores/score_collapse.py fits these on wells outside the blocks that it scores.
ENLARGED_BASE = _row(-0.94, "logit", FITTED, "For an old well of 12.25 inches at 2,000 m, in water-based mud")
ENLARGED_OIL = _row(-2.01, "logit", FITTED, "For oil-based mud")
ENLARGED_MODERN = _row(-2.46, "logit", FITTED, "For a well from after 2004, against one from before 1988")
ENLARGED_RATHOLE = _row(1.36, "logit", FITTED, "Just below a shoe")
ENLARGED_EXPOSURE = _row(1.11, "logit", FITTED, "For each ln of the length that is drilled before the rock is cased")
ENLARGED_BURIAL = _row(1.58, "logit", FITTED, "For each ln of burial")
ENLARGED_BIT = _row(-0.43, "logit", FITTED, "For each ln of the bit's size")
ENLARGED_STRESS = _row(0.29, "logit", FITTED, "For each ln of effective overburden over unconfined strength")
ENLARGED_OVERLOAD = _row(2.5, "logit", ASSUMED, "For each multiple of its strength by which the mud overloads the wall")
HOLE_BASE_SPREAD = _row(0.7, "logit", TUNED, "How far a block's base may lie from the usual one")
HOLE_TERM_SPREAD = _row(0.3, "logit", TUNED, "The same for its other coefficients")
HOLE_SAMPLES = _row(20, "samples", ASSUMED, "The most that one well's caliper counts for in that fit")
HOLE_GAIN = _row(3, "logit", TUNED, "For the share by which the offsets were enlarged there beyond the fit")
HOLE_DISTANCE = _row(10000, "m", TUNED, "Distance within which an offset's caliper is hardly the worse for it")
HOLE_BURIAL = _row(800, "m", TUNED, "Difference in a unit's burial that halves its weight")
HOLE_PRIOR = _row(0.3, "wells", ASSUMED, "Weight of the belief that a place is like any other")

# What a result may claim.
REMOTE_VARIANCE = _row(30, "", ASSUMED, "Joint variance, over the usual, from which a row is outside its evidence")
TESTED_NOISE = _row(0.5, "", ASSUMED, "Noise of the offsets' pressures under which tests are said to support a row")
SECTION_REACH = _row(700, "m", ASSUMED, "How far below the deepest shoe tests they are said to support the stress")

# How a prediction's errors hang together down one well.
ERROR_LENGTH = _row(1200, "m", TUNED, "Depth over which an error in pore pressure or in a matched log lasts")
UNIT_SHARE = _row(0.4, "", TUNED, "Share of its variance that is a unit's own, and ends at its base")
BED_LENGTH = _row(60, "m", TUNED, "Depth over which the part of a log's error that single beds cause lasts")
BED_SHARE = _row(0.4, "", TUNED, "That part's share of the variance")

# Seismic velocity.
SEISMIC_BIAS = _row(0.05, "ln", ASSUMED, "Standard deviation of a whole well's bias, until offsets calibrate it")
SEISMIC_BIAS_LENGTH = _row(40_000, "m", ASSUMED, "Depth over which that bias lasts, so that it drifts a little")
SEISMIC_SCATTER = _row(0.03, "ln", ASSUMED, "The same for the error that varies down a well")
SEISMIC_LENGTH = _row(300, "m", ASSUMED, "Depth over which that error lasts, and over which the bias is averaged")
SEISMIC_SCATTER_SPAN = _row(800, "m", ASSUMED, "Depth over which the offsets' scatter is averaged")
SURPRISE_CHANCE = _row(0.25, "", ASSUMED, "Chance of a pressure beyond the range; high, since a miss costs the most")
SURPRISE_SIZE = _row(0.25, "", ASSUMED, "Usual size of such a surprise, as a share of the normal effective stress")
SURPRISE_SPREAD = _row(0.7, "", ASSUMED, "Standard deviation of that size, as a share of it")
SURPRISE_LENGTH = _row(5000, "m", ASSUMED, "Depth over which a surprise keeps its size")
SURPRISE_RAMP = _row(400, "m", ASSUMED, "Thickness of a seal that no offset shows, and its least burial")
SAND_SOFTNESS = _row(0.7, "", ASSUMED, "How far sand slows with pressure, as a share of what shale does")
CARBONATE_SOFTNESS = _row(0.4, "", ASSUMED, "The same for carbonate")
UNMATCHED_SONIC = _row(0.1, "ln", ASSUMED, "Error of a sonic from a trend, or from offsets that were not tried blind")
LEAST_SONIC_ERROR = _row(0.01, "ln", ASSUMED, "Least lasting error of a matched sonic")
CHECKING_PRESSURE = _row(1.3, "sg", ASSUMED, "Only tests above this check how rock slows with pressure")
CHECKED_HIDDEN_LAG = _row(0.25, "", ASSUMED, "Share that the high case then adds to a slowdown, for unloading")
UNCHECKED_HIDDEN_LAG = _row(1, "", ASSUMED, "The same with no such test")

# The LSTM.
LARGEST_CORRECTION = _row(0.4, "sg", ASSUMED, "The most by which the network may move a curve")
ORDER_PENALTY = _row(1, "", ASSUMED, "Loss for each sg by which two curves are out of order, over that of a miss")
RECORD_DELAY = _row(8, "years", ASSUMED, "A training well's newest offsets are up to this much older than it is")
DRIFT_WELLS = _row(120, "wells", ASSUMED, "How many wells in a row share one drift in drilling practice")
SHARE_DOUBT = _row(0.5, "", ASSUMED, "How far the share of the shipped correction may differ in another block")

# The user's own curves.
SHALLOWEST_SHALE = _row(50, "m", ASSUMED, "Burial above which no pressure is read from shale")
USER_ERROR = _row(0.03, "sg", ASSUMED, "Standard deviation of the pore pressure that a user gives for an offset")
NORMAL_GRADIENT_DOUBT = _row(0.07, "sg", ASSUMED, "A curve this far over brine's weight still means normal pressure")
LONG_DEPLETION = _row(0.72, "", ASSUMED, "A long curve under this share of hydrostatic is in another unit, as psi/ft")
THICKEST_RESERVOIR = _row(800, "m", ASSUMED, "The vertical length from which such a curve is long")

# Depletion and injection.
FIELD_REACH = _row(5000, "m", ASSUMED, "Distance within which dated pressures in one unit are one field's history")
PRESSURE_CHANGE = _row(0.05, "sg", ASSUMED, "A later pressure this far from the field's first has changed")
UNSEEN_DEPLETION = _row(5, "years", ASSUMED, "How long before it was first measured a fall may have begun")
ABANDONMENT = _row(0.1, "", ASSUMED, "Share of hydrostatic pressure under which no fall is carried on")
# While drilling.
RAMP_LENGTH = _row(500, "m", ASSUMED, "Length of hole behind the bit in which a rise of overpressure is looked for")
RAMP_RISE = _row(0.3, "sg", TUNED, "Rise in that length from which overpressure is wholly held; from half, partly")
HIGH_OVERPRESSURE = _row(0.35, "sg", TUNED, "Overpressure that is wholly held anyway; partly from that of routine mud")
ANALYSIS_LENGTH = _row(100, "m", TUNED, "Depth over which the error of a hole's own analysis lasts")
LATE_RAMP_LENGTH = _row(250, "m", ASSUMED, "Depth over which a pressure below the prediction fades")
LOG_NOISE = _row(0.04, "", TUNED, "Variance of 20 m of log over the matched log's error, if half of that lasts")
ODD_BED = _row(4, "", TUNED, "Multiple of a log's mean misfit at which a bed's misfit is capped")
OWN_TEST_REACH = _row(50, "m", ASSUMED, "How far from the well's own test its analysis stands, even with no logs")
TEST_ABOVE_SHOE = _row(15, "m", PRACTICE, "How far above a shoe its test may be recorded")
TEST_BELOW_SHOE = _row(100, "m", PRACTICE, "How far below, since new hole may start under a long rathole")
SHARED_TOP_DOUBT = _row(0.8, "", ASSUMED, "Share of a top's variance that deeper tops share, by depth conversion")
LEAST_TOP_DOUBT = _row(0.3, "", ASSUMED, "Share of a deeper top's uncertainty that always stays")

# The well's architecture. Costs are in strings of casing. The tuned ones were chosen on the wells of 1990 to 2009.
PROGRAMME_OFFSETS = _row(24, "wells", TUNED, "How many offsets' programmes guide a plan")
PROGRAMME_DISTANCE = _row(7000, "m", TUNED, "Distance that halves the weight of an offset's programme")
PROGRAMME_AGE = _row(8, "years", TUNED, "The same of its age")
PROGRAMME_DEPTH = _row(0.1, "ln", TUNED, "The same of the ratio of the wells' depths, for a shallower offset")
PROGRAMME_DEEPER = _row(0.3, "ln", TUNED, "The same for a deeper one, which still shows every string down to TD")
SHOE_DISTANCE = _row(1400, "m", TUNED, "Near an offset's shoe, each metre away costs a string divided by this")
SAME_SEAT = _row(300, "m", TUNED, "Distance from an offset's shoe beyond which more of it matters less and less")
FIRST_SHOE_WEIGHT = _row(1.5, "", TUNED, "How much more that distance counts for the shoe that carries the preventer")
LAST_SHOE_WEIGHT = _row(2.5, "", TUNED, "The same for the last shoe, which the offsets chose for their reservoir")
SEAT_ROCK_COST = _row(0.0075, "", TUNED, "Cost of each point of a seat's quality; from sand to thick shale is 8")
ODD_HOLE_COST = _row(0.1, "", TUNED, "Cost of skipping a size of hole, or of under-reaming one")
OTHER_HOLE_COST = _row(0.05, "", TUNED, "Cost of each size that only one of the plan and an offset has")
LONG_SECTION_COST = _row(0.005, "", TUNED, "Cost of the longest section allowed; it falls with the length squared")
NEEDLESS_MUD = _row(400, "sg m", TUNED, "Excess of a section's mud, times length, that costs as much as a string")
SHORT_SECTION = _row(250, "m", ASSUMED, "A section that is shorter costs more, up to a whole string")
USUAL_SHARE = _row(0.2, "", ASSUMED, "Share of the offsets' weight from which what they did counts as practice")
LONGEST_QUANTILE = _row(0.95, "", TUNED, "Share of the offsets' weight whose longest open hole is allowed")
CONDUCTOR = _row(70, "m", PRACTICE, "Burial of the conductor's shoe, where no offset gives it")
DEEPEST_CONDUCTOR = _row(150, "m", PRACTICE, "Burial of the deepest shoe that is taken for a conductor's")
TOP_HOLE = _row(400, "m", PRACTICE, "Burial to which hole may always be drilled with no preventer")
LONGEST_OPEN_HOLE = _row(1500, "m", PRACTICE, "Length of open hole that is always allowed")
SPUD_MUD = _row(1.1, "sg", PRACTICE, "Heaviest mud that is just sea water or spud mud with its cuttings")
LIGHT_MUD_REACH = _row(30000, "m", ASSUMED, "Distance within which top hole on such mud is a flow test for the target")
LIGHT_MUD_ANGLE = _row(20, "deg", ASSUMED, "How much steeper than that hole the target's is still taken to stand")
CLEAR_OF_FLOW = _row(50, "m", ASSUMED, "How far above gas or a flow on record the top hole ends")
KILL_MUD = _row(1.3, "sg", PRACTICE, "Mud that stands ready to kill a flow in hole that is drilled on sea water")
NEAR_HYDROSTATIC = _row(0.03, "sg", ASSUMED, "Overpressure that still counts as hydrostatic: the margin for swab")
DOUBTED_OVERPRESSURE = _row(0.12, "sg", ASSUMED, "Most expected overpressure that top hole on light mud can disprove")
DOUBTED_HIGH_CASE = _row(0.3, "sg", ASSUMED, "The same of the high case")
EVIDENCE_REACH = _row(100, "m", ASSUMED, "Hole that may lie past the evidence: a prognosed top is often out by as much")
CURABLE = _row(0.1, "sg", ASSUMED, "Most mud over a near offset's losses that lost-circulation material may hold")
SEAT_ZONE = _row(100, "m", PRACTICE, "Length of hole above or below a unit in which a required shoe may lie")
LINER_LAP = _row(100, "m", PRACTICE, "How far above the last shoe a liner is hung")
MUD_STEP = _row(0.05, "sg", PRACTICE, "Step by which mud is raised within a section")
MUD_STEP_LENGTH = _row(200, "m", PRACTICE, "Length of hole between the depths at which it is raised")
MUD_LEAD = _row(150, "m", ASSUMED, "How far ahead of the bit the mud already holds the hole, for a top that is high")
# fmt: on
