"""Files that earlier releases wrote must go on opening. Never regenerate these: add a folder for a new version."""

import json
import shutil
from importlib import import_module

import pytest
from helpers import ROOT
from samples import read, run_goodtg

import good_issd
from good_issd.datasets.benchmark import Benchmark
from good_issd.runs.history import History
from good_issd.runs.result import Result

stored = pytest.mark.parametrize(
    "folder", sorted((ROOT / "tests" / "stored").iterdir()), ids=lambda folder: folder.name
)


@stored
def test_a_stored_run_opens_and_predicts_as_it_did(folder):
    result, data = Result.read(folder / "result.json"), Benchmark.read(folder / "data.pt")
    assert data.fingerprint() == result.data_fingerprint
    assert len(History.read(folder / "history.json").rows) == result.epochs
    expected = json.loads((folder / "predictions.json").read_bytes())
    assert good_issd.load(folder).predict(list(expected)).flatten().tolist() == pytest.approx(
        list(expected.values()), abs=1e-5
    )


@stored
def test_a_stored_run_resumes(folder, storage, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "run", ignore=shutil.ignore_patterns("result.json"))
    settings = [f"{name}={json.dumps(value)}" for name, value in read(folder)["settings"].items()]
    run_goodtg(
        "GOOD_configs/Own/given/covariate/iSSD.yaml",
        "--dataset_root",
        copy,
        "--ckpt_dir",
        copy,
        "--tr_ctn",
        "--set",
        *settings,
    )
    assert read(copy)["test"] == pytest.approx(read(folder)["test"])


def test_a_run_from_before_layer_norm_keeps_its_folder(storage):
    good = import_module("GOOD")
    arguments = ["--config_path", "GOOD_configs/GOODMotif/size/covariate/iSSD.yaml", "--max_epoch", "3"]
    arguments += ["--set", "layer_norm=false", "pretrain_epochs=1"]
    plan = good.config_summoner(good.args_parser(arguments)).plan
    tree = {"exp_round": 1, "save_tag": None, "ood": {"ood_alg": "iSSD"}}
    tree["dataset"] = {"dataset_name": "GOODMotif", "domain": "size", "shift_type": "covariate", "dataset_root": None}
    assert plan.folder(tree, "1.1.1").name == "iSSD_95cd727f07"
