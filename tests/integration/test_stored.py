"""Files that earlier releases wrote must go on opening. Never regenerate these: add a folder for a new version."""

import json
import shutil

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
