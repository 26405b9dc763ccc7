import copy
import math
from functools import partial

import pytest
import torch
import torch.nn.functional as F
from helpers import both_ways, graph, mixed_batch, small
from plain_lisa import our_step, plain_step
from torch.testing import assert_close

from good_issd.methods import BackboneSettings, LiSA, LiSASettings, TaskSpec, lisa_losses


def test_information_loss_by_hand():
    expected = (0 + 0.8 * math.log(1.6) + 0.2 * math.log(0.4) + math.log(2)) / 3
    assert lisa_losses.information_loss(torch.tensor([0, math.log(4), -200])) == pytest.approx(expected)


def test_variances_by_hand():
    assert lisa_losses.variance(torch.tensor([1.0, 2, 6])) == pytest.approx(7)
    assert lisa_losses.loss_diversity(torch.tensor([1.0, 4, 9])) == pytest.approx(1)


def test_energy_diversity_by_hand():
    # One sample under three generators, with energies −log 2, −log 4 and −log 8.
    expected = (1 + 4 + 1) / 3 * math.log(2) ** 2
    classes = torch.tensor([[[1.0, 1]], [[1, 3]], [[4, 4]]]).log()
    assert lisa_losses.energy_diversity(classes, exclusive=True) == pytest.approx(expected)
    assert lisa_losses.energy_diversity(
        torch.tensor([1.0, 3, 7]).log().view(3, 1, 1), exclusive=False
    ) == pytest.approx(expected)


@pytest.mark.parametrize("diversity", ["variance", "energy"])
@pytest.mark.parametrize("generators", [1, 3])
def test_each_loop_updates_only_its_own_parameters(generators, diversity):
    model = small(LiSA, "real", LiSASettings(generators=generators, inner_steps=2, diversity=diversity))
    batch, (outer, _) = mixed_batch("real"), model.optimizers(0.01)

    def changed_by(action):
        before = copy.deepcopy(dict(model.named_parameters()))
        outcome = action()
        return outcome, {
            name.split(".")[0] for name, weight in model.named_parameters() if not torch.equal(weight, before[name])
        }

    losses, changed = changed_by(lambda: model.losses(batch, partial(F.cross_entropy, target=batch.y)))
    assert changed == {"generators"}
    assert all(weight.grad is None for weight in model.predictor.parameters())
    losses.total.backward()
    assert changed_by(outer.step)[1] == {"predictor"}
    assert all(weight.isfinite().all() for weight in model.parameters())


@pytest.mark.parametrize("masks", ["edge", "node"])
def test_the_shortened_loop_gives_the_full_loops_weights(masks):
    ours, batch = small(LiSA, "coded", LiSASettings(inner_steps=3, masks=masks)), mixed_batch("coded")
    plain = copy.deepcopy(ours)
    for model, step in ((ours, our_step), (plain, plain_step)):
        optimizers = model.optimizers(0.01)
        for _ in range(2):
            step(model, batch, partial(F.cross_entropy, target=batch.y), optimizers)
    assert_close(dict(ours.named_parameters()), dict(plain.named_parameters()), rtol=1e-5, atol=1e-5)


def test_a_node_level_mask_keeps_its_share_of_edges():
    data = graph("constant", 11, both_ways([(n, n + 1) for n in range(10)]))
    task = TaskSpec(node_features=1, outputs=2, level="node", training_edges=20)
    model = LiSA(task, BackboneSettings(encoder="gcn"), LiSASettings(edge_budget=0.25))
    assert [mask.sum().item() for mask in model.subgraphs(data).values()] == [5, 5, 5]
    assert model(data).shape == (11, 2)
