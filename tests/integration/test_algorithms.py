"""GOOD's algorithms and ours, on each kind of task and data."""

import math
from importlib import import_module

import numpy as np
import pytest
import torch
from helpers import both_ways
from samples import HIV, MOLECULES, MOTIF, needs_launchers, read, refusal, train, weights, write_good_files
from torch.testing import assert_close
from torch_geometric.data import Data

from good_issd.datasets import prepare
from good_issd.datasets.benchmark import Benchmark
from good_issd.graphs.molecules import FEATURISERS, parse_smiles
from good_issd.graphs.store import GraphStore
from good_issd.nn.card import DataCard

pytestmark = pytest.mark.usefixtures("storage")
MASKED = [pytest.param(name, marks=needs_launchers) for name in ("DIR", "GSAT", "CIGA", "GIL")]
CBAS = "GOOD_configs/GOODCBAS/color/covariate"


@pytest.mark.parametrize("folder", [MOTIF, HIV])
@pytest.mark.parametrize(
    "name", ["ERM", "IRM", "VREx", "GroupDRO", "Coral", "DANN", "Mixup", "Control", "DropEdge", "LiSA", *MASKED]
)
def test_an_algorithm_trains(folder, name):
    run = train(f"{folder}/{name}.yaml", "--val_bs", 29)  # 29 leaves an evaluation batch of one graph
    assert read(run)["algorithm"] == name and 0 <= read(run)["test"] <= 1
    assert all(math.isfinite(loss) for row in read(run, "history.json")["epochs"] for loss in row["losses"].values())


def test_goods_algorithms_run_on_our_backbone_and_erm_there_is_the_control():
    control, erm = (train(f"{MOTIF}/Control.yaml", "--max_epoch", 1, "--ood_alg", name) for name in ("Control", "ERM"))
    assert_close(weights(erm), weights(control), rtol=0, atol=5e-3)
    assert read(train(f"{MOTIF}/Control.yaml", "--ood_alg", "IRM", "--ood_param", 1))["algorithm"] == "IRM"


@pytest.mark.parametrize("folder", [MOTIF, HIV])
@pytest.mark.parametrize("name", MASKED)
def test_goods_edge_masks_act(folder, name):
    good, entry = import_module("GOOD"), import_module("good_issd.host.api").entry
    config = good.config_summoner(good.args_parser(["--config_path", f"{folder}/{name}.yaml", "--dim_hidden", "8"]))
    _, loader = entry.initialize_model_dataset(config)
    module = import_module(good.register.models[config.model.model_name].__module__)
    batch, network = next(iter(loader["val"])).to("cpu"), good.register.models["GIN"](config).eval()
    whole, mask = (
        network(data=batch),
        torch.full((batch.num_edges,), 0.0 if name in ("GSAT", "GIL") else -50.0, requires_grad=True),
    )
    module.set_masks(mask, network)
    masked = network(data=batch)
    module.clear_masks(network)
    assert_close(network(data=batch), whole)
    assert torch.autograd.grad(masked.sum(), mask)[0].abs().sum() > 0
    bare = batch.edge_subgraph(torch.zeros(batch.num_edges, dtype=torch.bool))
    assert_close(masked, network(data=bare))
    assert not torch.allclose(masked, whole)


def stand_in(name, n):
    """A graph with the attributes, shapes and types that GOOD stores for the data set."""
    smiles, label = MOLECULES[n]
    coding = FEATURISERS["drugood" if name == "LBAPcore" else "good"]
    molecule = {key: torch.from_numpy(value).long() for key, value in coding(parse_smiles(smiles)).items()}
    chain, binary = torch.tensor(both_ways([(0, 1), (1, 2), (2, 3)])).T, torch.tensor([[float(label)]])
    sentence = {
        "x": torch.randn(4, 768),
        "edge_index": chain,
        "sentence_tokens": ["a", "b", "c", "d"],
        "length": np.int64(4),
    }
    tasks = torch.tensor([[float((n + task) % 2) if (n + task) % 5 else math.nan for task in range(128)]])
    return Data(
        env_id=n % 3,
        **{
            "GOODCMNIST": {
                "x": torch.rand(4, 3),
                "pos": torch.rand(4, 2),
                "edge_index": chain,
                "y": torch.tensor([n % 10]),
            },
            "GOODSST2": sentence | {"y": binary},
            "GOODTwitter": sentence | {"y": torch.tensor([n % 3])},
            "GOODZINC": molecule | {"y": 100 + n / 7, "smiles": smiles},
            "GOODPCBA": molecule | {"y": tasks, "smiles": smiles},
            "LBAPcore": molecule | {"y": binary},
        }[name],
    )


@pytest.mark.parametrize("algorithm", ["iSSD", "VREx"])
@pytest.mark.parametrize(
    ("name", "domain", "metric"),
    [
        ("GOODCMNIST", "color", "Accuracy"),
        ("GOODSST2", "length", "Accuracy"),
        ("GOODTwitter", "length", "Accuracy"),
        ("GOODZINC", "scaffold", "MAE"),
        ("GOODPCBA", "size", "Average Precision"),
        ("LBAPcore", "assay", "ROC-AUC"),
    ],
)
def test_goods_other_sets_train_from_their_own_files(storage, name, domain, metric, algorithm):
    ranges = [torch.ones(39)] * 4 if name == "LBAPcore" else []
    write_good_files(storage / "datasets", name, domain, [stand_in(name, n) for n in range(40)], ranges)
    result = read(train(f"GOOD_configs/{name}/{domain}/covariate/{algorithm}.yaml"))
    assert result["metric"] == metric
    # iSSD rescales a regression's outputs, so it starts near targets of about 100.
    assert 0 <= result["test"] <= (1 if metric != "MAE" else 3 if algorithm == "iSSD" else 110)


@pytest.mark.parametrize("name", ["ERM", "VREx", "Coral", "DANN", "Mixup", "Control", "DropEdge", "LiSA"])
def test_a_node_level_task_trains(name):
    assert 0 < read(train(f"{CBAS}/{name}.yaml", "--num_steps", 1))["id_selected"]["id_val"] <= 1


def test_issd_refuses_a_node_level_task(storage, capsys):
    assert "node-level" in refusal(capsys, train, f"{CBAS}/Control.yaml", "--ood_alg", "iSSD")
    assert not (storage / "checkpoints").exists()


def save_networks(root, flip_unlabelled=False):
    """Stand-ins for Twitch in which only half of the training graph's nodes are training nodes."""
    splits = {}
    for seed, split in enumerate(("train", "val", "test_ES", "test_FR")):
        stream, counted = np.random.RandomState(seed), np.arange(40) < 20
        y = stream.randint(2, size=(40, 1)).astype(np.float32)
        y[~counted] = 1 - y[~counted] if flip_unlabelled else y[~counted]
        masks = {f"{name}_mask": counted & split.startswith(name) for name in ("train", "val", "test")}
        network = {
            "x": stream.rand(40, 50) < 0.2,
            "edge_index": stream.randint(40, size=(2, 200)),
            "env_id": np.zeros(40, int),
        }
        splits[split] = GraphStore.from_graphs([{**network, "y": y, **masks}])
    card = DataCard(task="binary", metric="ROC-AUC", level="node")
    Benchmark(splits, card).save(prepare.prepared_path(root, "TwitchExplicit", "language", "covariate"))


@pytest.mark.parametrize(("name", "flags"), [("ERM", ()), ("LiSA", ()), ("LiSA", ("--set", "diversity=energy"))])
def test_losses_use_training_nodes_only_and_each_test_graph_is_scored(storage, name, flags):
    runs = []
    for flipped in (False, True):
        save_networks(storage / "datasets", flipped)
        runs.append(train(f"GOOD_configs/TwitchExplicit/language/covariate/{name}.yaml", "--save_tag", flipped, *flags))
    assert_close(weights(runs[0], "last.ckpt"), weights(runs[1], "last.ckpt"))
    result = read(runs[0])
    assert list(result["named_tests"]) == ["ES", "FR"]
    assert result["test"] == pytest.approx(np.mean(list(result["named_tests"].values())))
