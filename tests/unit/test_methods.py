import copy

import pytest
import torch
import torch.nn.functional as F
from helpers import AWKWARD_EDGES, ROOT, TASKS, both_ways, graph, mixed_batch, ordinary_graphs, run_python, small
from torch.testing import assert_close
from torch_geometric.data import Batch

from good_issd.errors import InputError
from good_issd.graphs.view import Graphs
from good_issd.methods import ISSD, METHODS, DropEdge, DropEdgeSettings, ISSDSettings, LiSA, Method
from good_issd.nn.averaging import WeightAverage
from good_issd.nn.selector import sample_restored

encoders = pytest.mark.parametrize("encoder", ["gin", "vgin", "gcn"])
kinds = pytest.mark.parametrize("kind", TASKS)


def loss_of(model, batch):
    return model.losses(batch, lambda outputs: F.cross_entropy(outputs, batch.y))


def with_edges(batch, columns):
    changed = copy.copy(batch)
    changed.edge_index = batch.edge_index[:, columns]
    if batch.edge_attr is not None:
        changed.edge_attr = batch.edge_attr[columns]
    return changed


@encoders
@kinds
def test_a_mask_of_ones_is_no_mask_and_a_zero_deletes_the_edge(kind, encoder):
    predictor, batch = small(Method, kind, encoder=encoder).predictor, mixed_batch(kind)
    graphs, kept = Graphs.of(batch), torch.rand(batch.num_edges) < 0.6
    assert_close(predictor(graphs, torch.ones(batch.num_edges).double()), predictor(graphs))
    assert_close(predictor(graphs, kept.double()), predictor(Graphs.of(with_edges(batch, kept))))
    assert not torch.allclose(predictor(graphs, kept.double()), predictor(graphs))


@pytest.mark.parametrize("objective", ["released", "printed"])
@pytest.mark.parametrize("unselected", ["dropped", "randomised"])
def test_the_task_loss_alone_reaches_every_selector_weight(objective, unselected):
    model = small(ISSD, "real", ISSDSettings(objective=objective, unselected=unselected))
    loss_of(model, mixed_batch("real")).parts["task"].backward()
    assert all(
        weight.grad.abs().sum() > 0 for name, weight in model.selector.named_parameters() if name.endswith("weight")
    )


def test_pretraining_leaves_the_selector_out():
    model, batch = small(ISSD, "real", ISSDSettings(pretrain_epochs=2)), mixed_batch("real")
    for epoch, trained in ((1, False), (2, True)):
        model.begin_epoch(epoch)
        loss_of(model, batch).total.backward()
        assert (model.selector.output.weight.grad is not None) == trained


@kinds
def test_scores_survive_shuffled_edges_and_agree_in_both_directions(kind):
    model, batch = small(ISSD, kind).eval(), Batch.from_data_list(ordinary_graphs(kind))
    scores, order = model.edge_scores(batch), torch.randperm(batch.num_edges)
    assert_close(model.edge_scores(with_edges(batch, order)), scores[order])
    assert_close(scores[0::2], scores[1::2])
    assert scores.std() > 0


@encoders
@pytest.mark.parametrize("method", METHODS.values())
def test_a_prediction_is_deterministic_and_ignores_its_batch(method, encoder):
    model = small(method, "coded", encoder=encoder, dropout=0.5, walk_steps=3, layer_norm=True).eval()
    batch = mixed_batch("coded")
    assert torch.equal(model(batch), model(batch))
    assert_close(model(batch), torch.cat([model(one) for one in batch.to_data_list()]))


@kinds
@pytest.mark.parametrize("shape", AWKWARD_EDGES)
@pytest.mark.parametrize(
    ("method", "settings"),
    [
        (ISSD, {}),
        (ISSD, {"objective": "printed", "unselected": "randomised", "selector": "gcn"}),
        (LiSA, {"inner_steps": 1}),
        (LiSA, {"inner_steps": 1, "masks": "node", "diversity": "energy"}),
        (DropEdge, {}),
    ],
)
def test_an_awkward_graph_trains_by_itself(method, settings, shape, kind):
    model = small(method, kind, method.settings_type(**settings), encoder="vgin", readout="max")
    model.optimizers(0.01)
    losses = loss_of(model, Batch.from_data_list([graph(kind, *AWKWARD_EDGES[shape])]))
    losses.total.backward()
    assert all(part.isfinite() for part in losses.parts.values())
    assert all(weight.grad.isfinite().all() for weight in model.parameters() if weight.grad is not None)
    assert all(tensor.isfinite().all() for tensor in model.state_dict().values())


@pytest.mark.parametrize("layer_norm", [False, True])
def test_layer_norm_keeps_a_hubs_embedding_from_growing_with_its_degree(layer_norm):
    encoder = small(Method, "constant", layer_norm=layer_norm).eval().predictor.encoder
    stars = (graph("constant", size, both_ways([(0, leaf) for leaf in range(1, size)])) for size in (10, 1000))
    usual, large = (encoder(Graphs.of(star))[0].norm().item() for star in stars)
    assert large == pytest.approx(usual, rel=0.01) if layer_norm else large > 10 * usual


def test_issd_overfits_a_few_graphs():
    model, batch = small(ISSD, "real", width=32), Batch.from_data_list(ordinary_graphs("real", 12))
    (optimizer,) = model.optimizers(0.01)
    for _ in range(80):
        optimizer.zero_grad()
        loss_of(model, batch).total.backward()
        optimizer.step()
    assert model.eval()(batch).argmax(1).tolist() == batch.y.tolist()


def test_restored_edges_are_symmetric_at_a_rate_that_varies_by_graph():
    graphs = Graphs.of(Batch.from_data_list(ordinary_graphs("constant", 2000)))
    restored = sample_restored(graphs)
    assert torch.equal(restored[0::2], restored[1::2])
    assert restored.float().mean() == pytest.approx((0.5 + 0.15) / 1.15, abs=0.03)
    assert len(graphs.graph_of_edge[~restored].unique()) < 0.87 * graphs.num_graphs


def test_dropedge_keeps_its_share():
    batch = Batch.from_data_list(ordinary_graphs("constant", 300))
    assert loss_of(small(DropEdge, "constant", DropEdgeSettings(edge_budget=0.3)), batch).parts[
        "kept"
    ] == pytest.approx(0.3, abs=0.03)


def test_the_weight_average_applies_only_inside_its_block():
    layer = torch.nn.Linear(1, 1, bias=False).requires_grad_(False)
    average = WeightAverage(layer, decay=0.05)
    for value in (1.0, 3.0):
        layer.weight.fill_(value)
        average.update()
    with average.applied():
        assert layer.weight.item() == pytest.approx(0.05 * 1 + 0.95 * 3)
    assert layer.weight.item() == 3


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"edge_budgt": 0.5}, "Did you mean 'edge_budget'"),
        ({"edge_budget": 1.5}, "edge_budget=1.5"),
        ({"temperature": "nan"}, "finite"),
    ],
)
def test_bad_settings_are_named(values, message):
    with pytest.raises(InputError, match=message):
        ISSDSettings(**values)


def test_the_example_learns_without_good():
    script = (
        f"import runpy, sys; sys.modules['GOOD'] = None; runpy.run_path({str(ROOT / 'examples' / 'plain_pyg.py')!r})"
    )
    outcome = run_python("-c", script)
    assert outcome.returncode == 0, outcome.stderr
    assert float(outcome.stdout.split("accuracy")[1].split()[0]) > 0.8
