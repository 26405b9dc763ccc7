import pytest
import torch
from helpers import edge_lists, graph
from hypothesis import given
from hypothesis import strategies as st
from torch.testing import assert_close
from torch_geometric.data import Batch, InMemoryDataset
from torch_geometric.transforms import AddRandomWalkPE
from torch_geometric.utils import coalesce

from good_issd.graphs import edge_metrics
from good_issd.graphs.molecules import FEATURISERS, parse_smiles
from good_issd.graphs.sparse import Pattern
from good_issd.graphs.store import GraphStore
from good_issd.graphs.walks import return_probabilities


@given(st.lists(edge_lists(), min_size=2, max_size=6), st.data())
def test_a_cut_batch_is_the_one_that_pyg_collates(shapes, data):
    graphs = [graph("real", *shape, label=n).update({"name": f"g{n}"}) for n, shape in enumerate(shapes)]
    chosen = data.draw(st.lists(st.integers(0, len(graphs) - 1), min_size=1, max_size=8))
    batch = GraphStore.from_collated(*InMemoryDataset.collate(graphs)).batch(chosen)
    expected = Batch.from_data_list([graphs[n] for n in chosen])
    for ours, theirs in ((batch, expected), (batch[len(chosen) - 1], graphs[chosen[-1]])):
        ours, theirs = ours.to_dict(), theirs.to_dict()
        assert ours.pop("name") == theirs.pop("name")
        assert_close(ours, theirs)


@pytest.mark.parametrize("size", [3, 70_000])
def test_sparse_products_and_their_gradients(size):
    rows, columns = torch.randint(size, (2, 40))
    inputs = torch.randn(size, 2, requires_grad=True), torch.randn(40, requires_grad=True)
    ours = Pattern(rows, columns, size, size).times(*inputs)
    theirs = torch.zeros(size, 2).index_add(0, rows, inputs[0][columns] * inputs[1][:, None])
    assert_close(ours, theirs)
    assert_close(*(torch.autograd.grad(out.sin().sum(), inputs) for out in (ours, theirs)))


@given(edge_lists())
def test_return_probabilities_equal_pygs(shape):
    data = graph("constant", *shape)
    data.edge_index = coalesce(data.edge_index, num_nodes=data.num_nodes)
    assert_close(
        return_probabilities(data.edge_index, data.num_nodes, 6), AddRandomWalkPE(7)(data).random_walk_pe[:, 1:]
    )


def test_edge_metrics_by_hand():
    scores, owner = torch.tensor([0.9, 0.5, 0.5, 0.1, 0.2, 0.8]), torch.tensor([0, 0, 0, 0, 1, 1])
    truth = torch.tensor([True, False, True, False, True, False])
    summary = edge_metrics.invariant_edge_summary(scores, truth, owner, 2)
    assert summary == pytest.approx({"probability": 1.6 / 3, "rank": (0.5 / 4 + 2 / 4 + 1.5 / 2) / 3})
    assert edge_metrics.spurious_precision_recall(scores, truth, owner, 2, 25) == pytest.approx((1, 1 / 3))


def test_drugood_features_by_hand():
    features = FEATURISERS["drugood"](parse_smiles("[O-][C@H](F)/C=C/[Na]"))
    assert (features["x"].shape, features["edge_attr"].shape) == ((6, 39), (10, 10))
    oxygen, centre, sodium = (features["x"][atom] for atom in (0, 1, 5))
    assert oxygen.nonzero()[0].tolist() == [3, 17, 22, 26, 31] and oxygen[22] == -1
    assert centre[36] == 1 and centre[37] + centre[38] == 1
    assert sodium[15] == 1
    assert [0, 1, 0, 0, 0, 0, 0, 0, 0, 1] in features["edge_attr"].tolist()


@pytest.mark.parametrize("smiles", ["[Na+].[Cl-]", "[He]", "N->[Pt](Cl)(Cl)<-N", "Cl[Pt@SP1](Cl)(N)N", "[U+9]", "*C"])
def test_unusual_molecules_stay_inside_the_embedding_tables(smiles):
    featuriser = FEATURISERS["good"]
    features = featuriser(parse_smiles(smiles))
    assert ((features["x"] >= 0) & (features["x"] < featuriser.node_categories)).all()
    assert (features["edge_attr"] < featuriser.edge_categories).all()


@pytest.mark.parametrize("text", ["", "C1CC", "CC O", "CC–O", "C(C)(C)(C)(C)C"])
def test_text_that_is_not_wholly_a_molecule_is_unreadable(text):
    assert parse_smiles(text) is None
