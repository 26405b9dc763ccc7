"""Sweeps, on this machine and through Slurm, and GOOD's launchers."""

import io
import os
import signal
import subprocess
import sys
import time
from functools import partial
from importlib import import_module
from pathlib import Path

import psutil
import pytest
import torch
from samples import HIV, TINY, needs_launchers, read, refusal, run_goodtg, train

from good_issd.cli.good_commands import goodtl
from good_issd.cli.main import main
from good_issd.host.config_files import read_yaml
from good_issd.host.locate import good_version
from good_issd.jobs import local
from good_issd.runs.result import Result

pytestmark = pytest.mark.usefixtures("storage")
needs_slurm = pytest.mark.skipif(not os.environ.get("GOOD_ISSD_TEST_SLURM"), reason="opt in: see tests/slurm/start.sh")
LONG = [*TINY, "--max_epoch", "40"]


def wait_for(condition):
    deadline = time.monotonic() + 240
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def scripted(monkeypatch):
    """Jobs finish at once, with a validation score that peaks at edge_budget 0.6 and a test score that dips there."""
    started = []

    def execute(jobs, parallel, metric="ROC-AUC"):
        good = import_module("GOOD")
        for job in jobs:
            started.append(job)
            config = good.config_summoner(good.args_parser(job.arguments))
            distance = abs(config.plan.settings["edge_budget"] - 0.6)
            place = {"algorithm": "iSSD", "dataset": "d", "domain": "d", "shift": "s", "data_fingerprint": "f"}
            scores = {"selected_epoch": 0, "val": 0.9 - distance, "test": distance, "metric": metric}
            Result(**place, **scores, seed=config.random_seed, settings=config.plan.settings).write(job.result)

    monkeypatch.setattr(local, "run_locally", execute)
    return started


@pytest.mark.parametrize(("metric", "winner"), [("ROC-AUC", 0.6), ("MAE", 0.1)])
def test_the_winner_is_the_best_on_validation_and_runs_as_its_cell_did(scripted, monkeypatch, capsys, metric, winner):
    monkeypatch.setattr(local, "run_locally", partial(local.run_locally, metric=metric))
    Path("grid.yaml").write_text(
        "ood_param: [0.1, 0.6, 0.8]\nlr: [1e-2]\niSSD: {selector: [gcn]}\nVREx: {nonsense: [1]}"
    )
    main(["sweep", f"{HIV}/iSSD.yaml", "--rounds", "1", "2", "--grid", "grid.yaml", *TINY])
    config = Path("tuned_configs/GOODHIV/scaffold/covariate/iSSD.yaml")
    assert (read_yaml(config)["settings"]["edge_budget"], read_yaml(config)["train"]["lr"], len(scripted)) == (
        winner,
        0.01,
        6,
    )
    assert "test" not in capsys.readouterr().out.lower()
    main(["sweep", str(config), "--rounds", "2", "3", "--dry-run"])
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == ["done", "todo"]
    assert "would replace" in refusal(capsys, main, ["sweep", str(config), "--rounds", "1", "--grid", "grid.yaml"])


def test_a_budgeted_search_drops_poor_cells_and_retraces_its_steps(scripted):
    Path("grid.yaml").write_text(f"edge_budget: {[n / 20 for n in range(1, 20)]}")
    command = ["sweep", f"{HIV}/iSSD.yaml", "--rounds", "1", "2", "3", "--grid", "grid.yaml", "--trials", "8"]
    main(command)
    first_round = [Result.read(job.result) for job in scripted if job.arguments[-1] == "1"]
    assert len(first_round) == 8 and 10 <= len(scripted) < 20
    best = max(first_round, key=lambda result: result.val).settings["edge_budget"]
    assert read_yaml(next(Path("tuned_configs").rglob("*.yaml")))["settings"]["edge_budget"] == best
    scripted.clear()
    main(command)
    assert not scripted


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--exp_round", "1"], "sets --exp_round itself"),
        (["--grid", "grid.yaml"], "edge_budget=7"),
        (["--trials", "2"], "--grid"),
        (["--set", "ckpt_dir=one"], "folder of its own"),
        (["--grid", "unused.yaml"], "nothing to sweep"),
    ],
)
def test_a_mistake_stops_a_sweep_before_any_job(scripted, capsys, flags, message):
    Path("grid.yaml").write_text("edge_budget: [0.5, 7]")
    Path("unused.yaml").write_text("settings: {edge_budget: [0.5]}")
    assert message in refusal(capsys, main, ["sweep", f"{HIV}/iSSD.yaml", "--rounds", "1", *flags])
    assert not scripted


def test_a_job_finished_on_other_data_is_not_taken_as_done(storage, capsys):
    train(f"{HIV}/Control.yaml", "--exp_round", 1)
    command = ["sweep", f"{HIV}/Control.yaml", "--rounds", "1", *TINY]
    main(command)
    prepared = storage / "datasets" / "prepared" / "GOODHIV" / "scaffold"
    (prepared / "covariate.pt").write_bytes((prepared / "concept.pt").read_bytes())
    assert "the data has changed" in refusal(capsys, main, command)


def test_gpus_or_cores_are_shared_out(monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "4,6")
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: range(12), raising=False)
    assert [(slot["CUDA_VISIBLE_DEVICES"], slot["OMP_NUM_THREADS"]) for slot in local.slots(3, 9)] == [
        ("4", "4"),
        ("6", "4"),
        ("4", "4"),
    ]


def test_a_failed_job_is_reported_with_its_log(capsys):
    message = refusal(capsys, main, ["sweep", f"{HIV}/Control.yaml", "--rounds", "1", *TINY, "--lr", "1e30"])
    assert "NaN" in message and Path(message.split("log: ")[1].strip()).is_file()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_sweep_leaves_no_process_and_finishes_each_job_once(storage, capsys, stop):
    command = ["sweep", f"{HIV}/iSSD.yaml", "--rounds", "1", *LONG]
    # Python ignores Ctrl-C if it starts with the signal ignored, as under nohup.
    script = "import signal; signal.signal(2, signal.default_int_handler); from good_issd.cli.main import main; main()"
    with subprocess.Popen([sys.executable, "-c", script, *command]) as sweep:
        wait_for(lambda: list(storage.rglob("last.ckpt")))
        workers = psutil.Process(sweep.pid).children()
        sweep.send_signal(stop)
    wait_for(lambda: not any(worker.is_running() and worker.status() != psutil.STATUS_ZOMBIE for worker in workers))
    assert workers and sweep.returncode and not list(storage.rglob("result.json"))
    for _ in range(2):
        main(command)
    (output,), (result,) = storage.rglob("output.txt"), storage.rglob("result.json")
    assert output.read_text().count("ChartInfo") == output.read_text().count("Resuming") == 1
    assert f"{100 * read(result.parent)['test']:.2f}" in capsys.readouterr().out
    if not torch.cuda.is_available():
        assert (
            read(result.parent)["test"]
            == read(train(f"{HIV}/iSSD.yaml", *LONG, "--exp_round", 1, "--save_tag", "whole"))["test"]
        )


@needs_slurm
def test_slurm_runs_an_array_and_a_requeued_job_resumes(storage):
    command = [
        "sweep",
        f"{HIV}/iSSD.yaml",
        f"{HIV}/VREx.yaml",
        "--rounds",
        "1",
        "--executor",
        "slurm",
        *TINY,
        "--max_epoch",
        "100",
    ]
    with subprocess.Popen([sys.executable, "-m", "good_issd.cli.main", *command, "--slurm", "time=20"]) as sweep:
        wait_for(lambda: list(storage.rglob("iSSD*/last.ckpt")))
        task = next((storage / "slurm").glob("*_0_0_log.out")).name.removesuffix("_0_log.out")
        subprocess.run(["scancel", "--signal=USR2", task], check=True)  # what Slurm sends before a time limit
    assert sweep.returncode == 0 and len(list(storage.rglob("result.json"))) == 2
    assert "Resuming" in next(storage.rglob("iSSD*/output.txt")).read_text()


def launch(monkeypatch, launcher, *flags):
    monkeypatch.setattr(sys, "stdin", io.StringIO("u\ny\n"))
    selection = ["--allow_datasets", "GOODHIV", "--allow_domains", "scaffold", "--allow_shifts", "covariate"]
    goodtl(["--launcher", launcher, *selection, *flags])


@needs_launchers
@pytest.mark.parametrize(
    "launcher", ["SingleLauncher", "MultiLauncher", pytest.param("SlurmLauncher", marks=needs_slurm)]
)
def test_goodtl_launches_and_harvests_issd_beside_gsat(storage, monkeypatch, launcher):
    Path("grids").mkdir()
    tiny = "exp_round: [1]\nmax_epoch: [2]\ndim_hidden: [8]\n"
    Path("grids/iSSD.yaml").write_text(tiny + "ood_param: [0.3, 0.9]\nextra_param: [[70], [40]]")
    Path("grids/GSAT.yaml").write_text(tiny + "extra_param: [[true], [10], [0.7]]")
    for step in (launcher, "HarvestLauncher"):
        launch(monkeypatch, step, "--allow_algs", "iSSD", "GSAT", "--sweep_root", "grids", "--allow_devices", "0", "1")
    swept = [Result.read(path) for path in storage.rglob("result.json")]
    assert sorted(result.algorithm for result in swept) == ["GSAT", "iSSD", "iSSD"]
    best = max(
        (result for result in swept if result.algorithm == "iSSD"),
        key=lambda result: (result.val, -result.settings["edge_budget"]),
    )
    assert (best.settings["spurious_percent"], best.settings["budget_weight"]) == (70, 40)
    finals = [
        run_goodtg(f"final_configs/GOODHIV/scaffold/covariate/{name}.yaml", "--exp_round", 2)
        for name in ("iSSD", "GSAT")
    ]
    final = Result.read(next(storage.rglob("round2/*/iSSD*/result.json")))
    assert final.settings == best.settings and all("ChartInfo" in printed for printed in finals)
    launch(
        monkeypatch,
        "HarvestLauncher",
        "--allow_algs",
        "iSSD",
        "GSAT",
        "--config_root",
        "final_configs",
        "--allow_rounds",
        "2",
    )
    table = Path("result_table.md").read_text()
    assert "GSAT" in table and f"{100 * round(final.test, 4):.2f}(0.00)" in table


@needs_launchers
def test_the_shipped_sweep_is_the_papers_grid_and_catches_no_variant(monkeypatch, capsys):
    monkeypatch.setattr(
        import_module("GOOD").register.launchers["Launcher"], "__call__", lambda self, jobs, options: print(len(jobs))
    )
    launch(monkeypatch, "Launcher", "--allow_algs", "iSSD", "--sweep_root", "sweep_configs")
    assert capsys.readouterr().out.split() == [str(324 * 3)]


@pytest.mark.skipif(good_version() != "0.1.0", reason="only GOOD 0.1.0 lacks launchers")
def test_goodtl_points_elsewhere_on_the_old_good(capsys):
    assert "good-issd sweep" in refusal(capsys, goodtl, [])
