"""The fast path gives the outputs and gradients of ordinary PyG."""

from itertools import product

import pytest
import torch
import torch.nn.functional as F
from helpers import TASKS, edge_lists, graph, mixed_batch, ordinary_graphs, small
from hypothesis import given
from hypothesis import strategies as st
from plain_issd import PlainISSD
from torch.testing import assert_close
from torch_geometric.data import Batch
from torch_geometric.nn import global_max_pool

from good_issd.graphs.view import Graphs
from good_issd.methods import ISSD, ISSDSettings
from good_issd.nn.predictor import read_out


def assert_same_step(model, batch):
    """After one step of SGD on each, the weights and statistics must still agree, and with them every gradient."""
    plain = PlainISSD(model)
    losses = []
    for network, loss in (
        (model, lambda: model.losses(batch, lambda out: F.cross_entropy(out, batch.y)).total),
        (plain, lambda: plain.loss(batch)),
    ):
        torch.manual_seed(1)
        losses.append(loss())
        losses[-1].backward()
        torch.optim.SGD(network.parameters(), lr=1.0).step()
    assert_close(*losses)
    ours, theirs = (
        {name: value for name, value in side.state_dict().items() if "tracked" not in name}
        for side in (PlainISSD(model), plain)
    )
    assert_close(ours, theirs, rtol=1e-6, atol=1e-6)
    assert_close(model.eval()(batch), plain.eval()(batch), rtol=1e-5, atol=1e-5)


# Max is checked on real features only: between tied nodes, rounding decides which one gets the gradient.
CASES = [
    *product(TASKS, ["gin"], ["sum", "unit"]),
    *product(TASKS, ["gin", "vgin", "gcn"], ["mean"]),
    ("real", "gin", "max"),
]


@pytest.mark.parametrize("objective", ["released", "printed"])
@pytest.mark.parametrize(("kind", "encoder", "readout"), CASES)
def test_outputs_and_gradients_match(kind, objective, encoder, readout):
    settings = ISSDSettings(objective=objective, selector=encoder, diversity_weight=0.1)
    assert_same_step(small(ISSD, kind, settings, encoder=encoder, readout=readout), mixed_batch(kind))


@pytest.mark.parametrize("kind", ["constant", "coded"])
def test_the_batches_above_are_condensed(kind):
    batch, model = mixed_batch(kind), small(ISSD, kind)
    model.prepare(batch)
    assert len(batch.condensed.nodes) < 0.8 * batch.num_nodes


@given(st.lists(edge_lists(), min_size=1, max_size=3), st.sampled_from(list(TASKS)), st.integers(1, 3))
def test_any_graphs_get_the_plain_edge_logits(shapes, kind, depth):
    torch.manual_seed(0)
    graphs = [graph(kind, *shape) for shape in shapes]
    batch = Batch.from_data_list([*graphs, *graphs, *ordinary_graphs(kind, 1)])
    model = small(ISSD, kind, ISSDSettings(selector_layers=depth))
    assert_close(model.selector(model.view(batch)), PlainISSD(model).edge_logits(batch))


def test_tied_nodes_share_the_maximums_gradient():
    batch = mixed_batch("constant")
    h = torch.randint(1, 4, (batch.num_nodes, 5)).double().requires_grad_()
    pooled = read_out(h, Graphs.of(batch), "max"), global_max_pool(h, batch.batch)
    assert_close(*(torch.autograd.grad(values.square().sum(), h) for values in pooled))
