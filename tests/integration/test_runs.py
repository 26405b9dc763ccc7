"""What a goodtg run does, leaves and refuses."""

import re
import sys
import traceback
from pathlib import Path

import pytest
import torch
from samples import HIV, MOTIF, TINY, read, refusal, run_goodtg, train, weights
from torch.testing import assert_close

import good_issd
from good_issd import files
from good_issd.datasets import prepare
from good_issd.methods import ISSD
from good_issd.runs.history import History

ISSD_CONFIG = f"{MOTIF}/iSSD.yaml"
pytestmark = pytest.mark.usefixtures("storage")
on_cpu = pytest.mark.skipif(torch.cuda.is_available(), reason="only CPU runs repeat exactly")


def without_times(folder):
    rows = [{**row, "seconds": None} for row in read(folder, "history.json")["epochs"]]
    return read(folder) | {"seconds": None, "history": rows}


def test_goods_own_loop_drives_the_epochs(monkeypatch):
    callers, losses = set(), ISSD.losses

    def watched(*arguments):
        callers.update(
            (frame.f_globals["__name__"], frame.f_code.co_name) for frame, _ in traceback.walk_stack(sys._getframe())
        )
        return losses(*arguments)

    monkeypatch.setattr(ISSD, "losses", watched)
    train(ISSD_CONFIG)
    assert {"main", "train", "train_batch"} <= {
        function for module, function in callers if module.startswith("GOOD.kernel")
    }


def test_a_run_leaves_its_result_history_checkpoints_and_log(storage, capsys):
    folder = train(ISSD_CONFIG, "--exp_round", 2, "--max_epoch", 3, "--set", "pretrain_epochs=1")
    result, printed = read(folder), capsys.readouterr().err
    expected = {"format_version": 1, "algorithm": "iSSD", "dataset": "GOODMotif", "domain": "basis", "seed": 207}
    assert expected.items() <= result.items()
    assert {"best.ckpt", "id_best.ckpt", "last.ckpt"} <= {path.name for path in folder.iterdir()}
    assert result["val"] == read(folder, "history.json")["epochs"][result["selected_epoch"]]["scores"]["val"]["score"]
    assert len(re.findall(r"^Epoch \d/2  task \S+  budget \S+  diversity \S+  kept \S+", printed, re.MULTILINE)) == 3
    assert "\r" not in printed and " test " not in printed
    fields = [
        result["id_selected"]["id_test"],
        result["id_selected"]["test"],
        result["id_test"],
        result["test"],
        result["val"],
    ]
    (log,) = (storage / "log").rglob("*.log")
    assert log.read_text().splitlines()[-1] == "INFO: ChartInfo " + " ".join(f"{score:.4f}" for score in fields)


def test_the_reported_test_score_is_that_of_the_saved_model(storage):
    folder = train(ISSD_CONFIG, "--max_epoch", 4)
    test = prepare.load(storage / "datasets", "GOODMotif", "basis", "covariate").splits["test"]
    correct = good_issd.load(folder).predict(test).argmax(1) == test.columns["y"]
    assert read(folder)["test"] == pytest.approx(correct.float().mean().item())


def test_the_test_task_evaluates_the_weights():
    folder = train(f"{HIV}/iSSD.yaml")
    score = f"test {read(folder)['test']:.4f}"
    assert score in run_goodtg(f"{HIV}/iSSD.yaml", *TINY, "--task", "test").splitlines()[1]
    for name in ("best.ckpt", "id_best.ckpt"):
        checkpoint = torch.load(folder / name)
        checkpoint["state_dict"]["method.predictor.head.4.weight"].zero_()
        torch.save(checkpoint, folder / name)
    assert "val 0.5000  test 0.5000" in run_goodtg(f"{HIV}/iSSD.yaml", *TINY, "--task", "test")


def test_selection_skips_pretraining_and_follows_the_metric():
    stats = [(0.9, 0.1), (0.5, 0.7), (0.7, 0.6), (0.7, 0.5), (None, None)]
    rows = [
        {"epoch": n, "pretraining": n == 0, "scores": {"val": {"score": s, "loss": loss}}}
        for n, (s, loss) in enumerate(stats)
    ]
    history = History(rows)
    assert [history.best_epoch("val", *rule) for rule in (("score", False), ("score", True), ("loss", False))] == [
        2,
        1,
        3,
    ]


def test_patience_counts_from_the_end_of_pretraining():
    flags = "--lr", 1e-9, "--max_epoch", 30, "--set", "pretrain_epochs=3", "patience=2", "select_on=score"
    result = read(train(ISSD_CONFIG, *flags))
    assert 3 <= result["selected_epoch"] == result["epochs"] - 3 < 27


@on_cpu
def test_evaluating_everything_changes_no_reported_number():
    lazy, eager = (train(ISSD_CONFIG, "--max_epoch", 3, "--set", f"evaluate_all={flag}") for flag in ("false", "true"))
    assert all(read(lazy)[key] == read(eager)[key] for key in ("val", "test", "id_val", "id_test", "id_selected"))
    assert set(read(lazy, "history.json")["epochs"][0]["scores"]) == {"val", "id_val"}
    assert len(read(eager, "history.json")["epochs"][0]["scores"]) == 5


@on_cpu
@pytest.mark.parametrize(
    "arguments",
    [
        (ISSD_CONFIG, "--max_epoch", 3, "--set", "pretrain_epochs=1", "cosine_epochs=2"),
        (f"{HIV}/LiSA.yaml", "--set", "inner_steps=1"),
        (f"{HIV}/Mixup.yaml", "--max_epoch", 3, "--mile_stones", 1, 2),
    ],
    ids=["iSSD", "LiSA", "Mixup"],
)
def test_a_run_stopped_before_any_of_its_writes_resumes_exactly(monkeypatch, arguments):
    replace, budget = Path.replace, [10**6]

    def limited(*paths):
        budget[0] -= 1
        if budget[0] < 0:
            raise KeyboardInterrupt
        return replace(*paths)

    monkeypatch.setattr(files.Path, "replace", limited)
    whole = train(*arguments)
    for allowed in range(10**6 - budget[0]):
        budget[0] = allowed
        with pytest.raises(SystemExit):
            train(*arguments, "--save_tag", f"stop{allowed}")
        budget[0] = 10**6
        resumed = train(*arguments, "--save_tag", f"stop{allowed}", "--tr_ctn")
        assert without_times(resumed) == without_times(whole)
        for name in ("best.ckpt", "id_best.ckpt", "last.ckpt"):
            assert_close(weights(resumed, name), weights(whole, name), rtol=0, atol=0)


def test_a_nan_loss_names_its_epoch(storage, capsys):
    assert "in epoch 0" in refusal(capsys, train, ISSD_CONFIG, "--lr", 1e30)
    assert not list(storage.rglob("result.json"))


def test_a_batch_larger_than_the_training_set_is_capped(capsys):
    assert read(train(ISSD_CONFIG, "--train_bs", 5000))["epochs"] == 2
    assert "capped at the training set's 180 graphs" in capsys.readouterr().err


def test_a_chosen_folder_is_not_shared_or_cleared_by_another_run(capsys):
    folder = train(ISSD_CONFIG, "--ckpt_dir", "mine")
    before = read(folder)
    for task in ("train", "test"):
        assert "differs in lr" in refusal(capsys, train, ISSD_CONFIG, "--ckpt_dir", "mine", "--lr", 0.5, "--task", task)
    assert read(folder) == before


def test_a_users_own_files_are_not_replaced(capsys):
    Path("result.json").write_text("mine")
    assert "would be replaced" in refusal(capsys, train, ISSD_CONFIG, "--ckpt_dir", ".")
    assert Path("result.json").read_text() == "mine"


def test_a_checkpoint_from_a_later_release_is_refused():
    folder = train(ISSD_CONFIG)
    torch.save(torch.load(folder / "best.ckpt") | {"format_version": 99}, folder / "best.ckpt")
    with pytest.raises(ValueError, match="format version 99"):
        good_issd.load(folder)
