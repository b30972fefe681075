"""What the CNN is held against: the physics, and the paper's Eaton formula and back-propagation network."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.preprocessing import StandardScaler

from mww_plugin.learning.cnn.inputs import INCLINATION, MUD, POISSON, PORE, SHMAX, SHMIN, SV
from mww_plugin.learning.cnn.labels import Labels, physics_labels, window_of
from mww_plugin.learning.cnn.metrics import Guess
from mww_plugin.physics.arrays import Array
from mww_plugin.physics.stress import huang_stress

_LAYERS = (128, 128, 128)
_MOST_ROWS, _ROWS_SEEN, _MOST_EPOCHS = 300_000, 12_000_000, 200


def physics_guess(cells: Array, *, by_collapse: bool) -> Guess:
    """The risk is how far the mud lies outside the window, or, for hole enlargement, below collapse."""
    labels, mud = physics_labels(cells), cells[:, MUD]
    lower, upper = window_of(cells, labels.collapse, labels.breakdown)
    risk = labels.collapse - mud if by_collapse else np.maximum(lower - mud, mud - upper)
    return Guess(labels.stability, labels.safety_factor, labels.collapse, risk)


def eaton_guess(cells: Array, *, by_collapse: bool) -> Guess:
    """The paper does not define it. Here it is a vertical hole with both horizontal stresses from Eaton's formula."""
    simple = cells.copy()
    simple[:, SHMAX] = simple[:, SHMIN] = huang_stress(cells[:, SV], cells[:, PORE], cells[:, POISSON])
    simple[:, INCLINATION] = 0.0
    return physics_guess(simple, by_collapse=by_collapse)


def mlp_guess(training: Array, labels: Labels, test: Array, seed: int) -> Guess:
    """On the same scaled inputs as the CNN."""
    training, test = (each.reshape(len(each), -1)[:most] for each, most in ((training, _MOST_ROWS), (test, None)))
    labels = labels.take(slice(_MOST_ROWS))
    epochs = min(_ROWS_SEEN // len(training), _MOST_EPOCHS)
    scaler = StandardScaler()
    numbers = scaler.fit_transform(np.column_stack([labels.safety_factor, labels.collapse])).astype(np.float32)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        classifier, regressor = (
            kind(hidden_layer_sizes=_LAYERS, max_iter=epochs, random_state=seed).fit(training, wanted)
            for kind, wanted in ((MLPClassifier, labels.stability), (MLPRegressor, numbers))
        )
    safety_factor, collapse = scaler.inverse_transform(regressor.predict(test)).astype(float).T
    stable = classifier.predict_proba(test)[:, 0] * (classifier.classes_[0] == 0)
    return Guess(classifier.predict(test), safety_factor, collapse, 1 - stable)
