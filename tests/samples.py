"""Small data sets, and training on them through the real commands."""

import json
import re
from contextlib import redirect_stdout
from io import StringIO
from itertools import product
from pathlib import Path

import pytest
import torch
from torch_geometric.data import InMemoryDataset

from good_issd.cli.good_commands import goodtg
from good_issd.datasets import hiv, motif
from good_issd.datasets.benchmark import Benchmark
from good_issd.datasets.catalog import CATALOG
from good_issd.datasets.prepare import prepared_path
from good_issd.host.locate import good_version

MOTIF = "GOOD_configs/GOODMotif/basis/covariate"
HIV = "GOOD_configs/GOODHIV/scaffold/covariate"
TINY = ["--dim_hidden", "8", "--model_layer", "3", "--max_epoch", "2", "--train_bs", "32"]
needs_launchers = pytest.mark.skipif(good_version() == "0.1.0", reason="needs GOOD 1.1.1 on PYTHONPATH")

_RINGS = (
    "c1ccccc1 c1ccncc1 C1CCCCC1 C1CCNCC1 c1ccsc1 c1ccoc1 C1CCCC1 C1CC1 C1CCOC1 c1cncnc1 C1CCC1 C1CCSC1 C1COCCN1 C1CNC1"
)
_TAILS = {"O": 1, "CO": 1, "CCO": 1, "C(=O)O": 1, "C(C)CO": 1, "C": 0, "CC": 0, "Cl": 0, "CCF": 0, "/C=C/C": 0}
MOLECULES = [(ring + tail, label) for ring, (tail, label) in product(_RINGS.split(), _TAILS.items())]
"""SMILES, and whether the side chain has a hydroxyl group."""


def prepare_small_data(root):
    for shift, splits in motif.generate("basis", 0, total=300):
        Benchmark(splits, CATALOG["GOODMotif"].good_card).save(prepared_path(root, "GOODMotif", "basis", shift))
    for shift, benchmark in hiv.split_molecules(*map(list, zip(*MOLECULES, strict=True)), "scaffold"):
        benchmark.save(prepared_path(root, "GOODHIV", "scaffold", shift))


def run_goodtg(config, *flags):
    """What it printed on stdout."""
    with redirect_stdout(StringIO()) as printed:
        goodtg(["--config_path", str(config), *map(str, flags)])
    return printed.getvalue()


def train(config, *flags):
    """The folder of a tiny run."""
    return Path(re.search("Run folder: (.*)", run_goodtg(config, *TINY, *flags))[1])


def read(folder, name="result.json"):
    return json.loads((folder / name).read_text())


def weights(folder, name="best.ckpt"):
    return torch.load(folder / name, weights_only=True)["state_dict"]


def refusal(capsys, command, *arguments):
    """The message of a command that must fail."""
    with pytest.raises(SystemExit) as stop:
        command(*arguments)
    assert stop.value.code
    return capsys.readouterr().err


def write_good_files(root, name, domain, graphs, extra=()):
    """The covariate shift of a data set, in the files that GOOD downloads."""
    folder = root / name / domain / "processed"
    folder.mkdir(parents=True)
    for split in ("train", "val", "test", "id_val", "id_test"):
        torch.save((*InMemoryDataset.collate(graphs), *extra), folder / f"covariate_{split}.pt")
