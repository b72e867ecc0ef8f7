import numpy as np
import pytest
import torch

from core.learning.perceptron import Perceptrons, squared_error
from core.learning.training import Schedule, repeatable, tensor, train
from core.progress import Loss, Progress

RANDOM = np.random.default_rng(0)
INPUTS, NOISE = tensor(RANDOM.normal(size=(60, 6))), tensor(RANDOM.normal(size=60))


def test_any_network_learns_in_minibatches_the_same_on_every_run():
    def learned():
        with repeatable(5):
            line = torch.nn.Linear(6, 1)

            def loss(rows):
                return (line(INPUTS[rows])[:, 0] - 2 * INPUTS[rows, 0]).square().mean()

            train(line, loss, 60, Schedule(60, 0.05, batch=16, clip=5))
        return line.weight[0].tolist()

    assert learned() == pytest.approx([2, 0, 0, 0, 0, 0], abs=0.02)
    assert learned() == learned()


def test_each_member_keeps_the_epoch_that_was_best_on_its_control_set():
    target, heard = INPUTS[:, 0] + NOISE, []
    held = np.arange(60) >= 42
    with repeatable():
        network = Perceptrons(6, [1, 4, 12])

        def control():
            return squared_error(network(INPUTS), target, tensor(held))

        trained = train(
            network,
            lambda _: squared_error(network(INPUTS), target, tensor(~held)),
            60,
            Schedule(2000, 0.05, patience=40),
            control,
            Progress(heard.append),
        )
    assert len(trained.control) < 2000
    assert control().tolist() == pytest.approx(trained.lowest)
    assert trained.lowest.mean() <= trained.control.min() < trained.control[-1]
    assert next(m for m in heard if isinstance(m, Loss)).training == trained.training[0]


def test_thinning_cuts_idle_inputs_off_altogether():
    with repeatable():
        network = Perceptrons(6, [16], linear=True)
        train(
            network,
            lambda _: squared_error(network(INPUTS), INPUTS[:, 2], torch.ones(60)),
            60,
            Schedule(100, 0.05),
            after_step=lambda: network.thin(0.05),
        )
    assert network.first[0].any(dim=0).nonzero().flatten().tolist() == [2]
