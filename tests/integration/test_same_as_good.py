"""Our generators and featuriser give what GOOD's give, and each mend does its job."""

import random
import sys
from copy import deepcopy
from importlib import import_module
from importlib.util import find_spec

import gdown
import numpy as np
import pytest
import torch
from samples import MOLECULES, MOTIF, read, train, write_good_files
from torch.testing import assert_close
from torch_geometric.data import Data

import good_issd
from good_issd.datasets import hiv, motif, prepare
from good_issd.graphs.molecules import FEATURISERS, parse_smiles
from good_issd.host.locate import good_version

pytestmark = pytest.mark.usefixtures("storage")
SPLITS = ("train", "val", "test", "id_val", "id_test")


def bare(module, name, **attributes):
    """One of GOOD's data set objects, without the files that its constructor would read, under the data seed."""
    kind = getattr(import_module(f"GOOD.data.good_datasets.{module}"), name)
    dataset = kind.__new__(kind)
    vars(dataset).update(attributes)
    random.seed(123)
    np.random.seed(123)
    return dataset


@pytest.mark.parametrize("domain", ["basis", "size"])
def test_motif_equals_goods_generator_graph_for_graph(domain):
    theirs = bare(
        "good_motif",
        "GOODMotif",
        all_basis=list(motif.BASES),
        basis_role_end={base: int(base in ("star", "path")) for base in motif.BASES},
        all_motifs=[[["house"]], [["dircycle"]], [["crane"]]],
        train_spurious_ratio=[0.99, 0.97, 0.95],
    )
    for shift, splits in motif.generate(domain, 123, total=300):
        lists = getattr(theirs, "get_no_shift_list" if shift == "no_shift" else f"get_{domain}_{shift}_shift_list")(300)
        for name, graphs in zip(SPLITS, lists, strict=False):
            for ours, expected in zip(splits[name], graphs, strict=True):
                for key in {"x", "edge_index", "y", "env_id", "edge_gt", "node_gt", "basis_id"} & set(expected.keys()):
                    assert ours[key].flatten().tolist() == torch.as_tensor(expected[key]).flatten().tolist(), (
                        shift,
                        name,
                        key,
                    )


@pytest.mark.parametrize("domain", ["scaffold", "size"])
def test_hiv_splits_equal_goods(domain):
    smiles = ["C" * (n % 7) + text for n, (text, _) in enumerate(MOLECULES * 3)]
    labels = np.random.RandomState(0).binomial(1, 0.2, len(smiles)).tolist()
    theirs = bare("good_hiv", "GOODHIV", domain=domain, num_data=len(smiles))
    graphs = [Data(smiles=text, y=torch.tensor([[float(labels[n])]]), idx=n) for n, text in enumerate(smiles)]
    expected = {"no_shift": theirs.get_no_shift_list(deepcopy(graphs))}
    ordered, grouped = theirs.get_domain_sorted_list(graphs, domain)
    expected["covariate"] = theirs.get_covariate_shift_list(deepcopy(ordered))
    expected["concept"] = theirs.get_concept_shift_list(deepcopy(grouped))
    for shift, benchmark in hiv.split_molecules(smiles, labels, domain):
        for name, members in zip(SPLITS, expected[shift], strict=False):
            assert benchmark.splits[name].columns["idx"].tolist() == [graph.idx for graph in members], (shift, name)
        env_id = benchmark.splits["train"].columns["env_id"].tolist()
        if shift != "covariate" or good_version() != "0.1.0":  # whose covariate environments are random
            assert env_id == [graph.env_id for graph in expected[shift][0]]
        elif domain == "size":
            assert len(set(zip(benchmark.splits["train"].sizes().tolist(), env_id, strict=True))) == len(
                benchmark.splits["train"].sizes().unique()
            )


@pytest.mark.parametrize(
    "smiles", ["C[C@H](N)C(=O)[O-].[Na+]", "F/C=C\\c1cc[nH]c1", "N#C[C@@]1(O)CC1Br", "[CH3]", "FS(F)(F)(F)(F)F"]
)
def test_our_featuriser_equals_goods(smiles):
    theirs, _ = import_module("GOOD.utils.data").from_smiles(smiles)
    for key, value in FEATURISERS["good"](parse_smiles(smiles)).items():
        assert_close(torch.from_numpy(value), theirs[key])


def test_downloaded_files_are_used_as_they_are(storage):
    graphs = list(prepare.load(storage / "datasets", "GOODMotif", "basis", "covariate").splits["train"])[:50]
    write_good_files(storage / "datasets", "GOODMotif", "size", graphs)
    result = read(train(f"{MOTIF}/Control.yaml", "--domain", "size"))
    assert result["data_source"] == "GOOD's files" and result["train"] == result["test"]
    assert not (storage / "datasets" / "prepared" / "GOODMotif" / "size").exists()


def test_activation_repeats_and_leaves_the_libraries_alone():
    register = import_module("GOOD").register
    before = dict(register.ood_algs)
    good_issd.activate()
    assert register.ood_algs == before and "iSSD" in before
    assert not hasattr(np, "float") and np.dtype not in torch.serialization.get_safe_globals()
    assert print.__module__ == "builtins"
    assert all(find_spec(name).origin for name in ("torch_sparse", "dig", "pynvml", "ogb") if name in sys.modules)


def test_goods_own_report_reads_our_checkpoints():
    folder = train(f"{MOTIF}/ERM.yaml")
    good, api = import_module("GOOD"), import_module("good_issd.host.api")
    config = good.config_summoner(good.args_parser(["--config_path", f"{MOTIF}/ERM.yaml", "--ckpt_dir", str(folder)]))
    checkpoint = torch.load(folder / "best.ckpt")
    torch.save(checkpoint | {"val_score": np.float64(0.5)}, folder / "best.ckpt")  # as stock GOOD stores a score
    score, _ = api.Pipeline("test", torch.nn.Identity(), None, None, config).config_model("test")
    assert score == read(folder)["test"]


def test_goods_downloads_pass_only_what_gdown_takes(server, tmp_path):
    (server[0] / "file.zip").write_text("content")
    import_module("GOOD.data.good_datasets.good_cora").gdown.download(
        f"{server[1]}/file.zip", output=str(tmp_path / "got"), fuzzy=True
    )
    assert (tmp_path / "got").read_text() == "content" and gdown.__name__ == "gdown"


def test_goods_generators_get_goods_bond_codes(tmp_path):
    (tmp_path / "hiv" / "raw").mkdir(parents=True)
    (tmp_path / "hiv" / "raw" / "HIV.csv").write_text("smiles,activity,HIV_active\nc1ccccc1,CI,0\nN->[Pt],CA,1\n")
    molecules = import_module("GOOD.data.good_datasets.good_hiv").MoleculeNet(root=str(tmp_path), name="HIV")
    assert [molecule.edge_attr[0, 0].item() for molecule in molecules] == [4, 0]
