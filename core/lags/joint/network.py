"""One sparse network that sees every factor at every lag, and its held-out sensitivity to each."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from core.data.arrays import Floats
from core.lags.candidates import LagCandidate, Sample
from core.lags.views import View, tamed
from core.learning.perceptron import Perceptrons, squared_error
from core.learning.sensitivity import removal_errors, sensitivity, side_by_side, time_folds
from core.learning.training import Schedule, repeatable, tensor, train

FOLDS = 4
HIDDEN = 16
SCHEDULE = Schedule(epochs=80, learning_rate=0.1)
# The group-lasso threshold, in Adam steps. Noise moves an idle input by about one step, so a
# little more keeps it at zero.
THINNING = 1.15


def network_sensitivity(
    sample: Sample, candidates: Sequence[LagCandidate], view: View
) -> list[Floats]:
    """For each candidate, the sensitivity at each of its lags. Every fold has its own seed."""
    present = view.weights > 0
    inputs = tensor(np.concatenate([view.scores(sample.delayed(c, c.lags)) for c in candidates])).mT
    target = tensor(tamed(view.scores(sample.target)[0]))
    held = time_folds(np.nonzero(present)[1], FOLDS) == np.arange(FOLDS)[:, None]
    weights = view.weights[present] ** 2
    learning, checking = tensor(~held * weights), tensor(held * weights)
    with repeatable():
        network = Perceptrons(inputs.shape[1], [HIDDEN] * FOLDS, linear=True)
        train(
            network,
            lambda _: squared_error(network(inputs), target, learning),
            len(target),
            SCHEDULE,
            after_step=lambda: network.thin(THINNING * SCHEDULE.learning_rate),
        )
        groups = side_by_side([c.width for c in candidates for _ in c.lags])
        found = sensitivity(*removal_errors(network, inputs, target, checking, groups))
    return [found[part] for part in side_by_side([len(c.lags) for c in candidates])]
