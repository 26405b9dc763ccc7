import csv
import io
import json

import pytest
from samples import MOTIF, refusal, train
from scipy.stats import ttest_ind

from good_issd.cli.main import main
from good_issd.runs.result import Result, Scores


@pytest.fixture
def board(tmp_path, capsys):
    """iSSD at 0.8, 0.9 and 0.7 beside its control at 0.5 and 0.6, and a function that tabulates the folder."""

    def show(*flags):
        main(["leaderboard", str(tmp_path), *flags])
        printed = capsys.readouterr()
        show.warnings = printed.err
        return json.loads(printed.out)["rows"] if "json" in flags else printed.out

    save(tmp_path / "a", "iSSD", [0.8, 0.9, 0.7])
    save(tmp_path / "b", "Control", [0.5, 0.6])
    return show


def save(folder, algorithm, scores, fingerprint="f", **settings):
    for seed, score in enumerate(scores):
        Result(
            **{
                "algorithm": algorithm,
                "dataset": "GOODMotif",
                "domain": "basis",
                "shift": "covariate",
                "metric": "Accuracy",
            },
            **{"seed": seed, "selected_epoch": 3, "val": 0.9, "test": score, "data_fingerprint": fingerprint},
            id_selected=Scores(selected_epoch=1, val=0.1, test=score / 2),
            settings={"ood_alg": algorithm, "dim_hidden": 64, **settings},
        ).write(folder / str(seed) / "result.json")


def test_means_deviations_and_the_interval(board):
    control, issd = board("--format", "json")
    assert (issd["mean"], issd["std"], issd["seeds"], issd["difference"]) == pytest.approx((0.8, 0.1, 3, 0.25))
    assert issd["interval"] == pytest.approx(
        ttest_ind([0.8, 0.9, 0.7], [0.5, 0.6], equal_var=False).confidence_interval()
    )
    assert control["difference"] is None
    assert "| iSSD | Accuracy | 3 | 90.00 | 80.00 ± 10.00 | +25.00 (" in board()
    assert "40.00 ± 5.00" in board("--select", "id")


def test_other_settings_or_data_are_never_pooled_and_copies_count_once(board, tmp_path):
    save(tmp_path / "wide", "iSSD", [0.1], dim_hidden=300)
    save(tmp_path / "wide control", "Control", [0.3], dim_hidden=300)
    save(tmp_path / "other data", "iSSD", [0.2], fingerprint="g")
    save(tmp_path / "copy", "iSSD", [0.8, 0.9])
    rows = {row["mean"]: row for row in board("--format", "json") if row["algorithm"] == "iSSD"}
    assert sorted(row["seeds"] for row in rows.values()) == [1, 1, 3]
    assert rows[0.1]["difference"] == pytest.approx(-0.2) and rows[0.2]["difference"] is None
    assert "dim_hidden=300" in rows[0.1]["variant"]


def test_a_control_without_the_rows_layer_norm_is_flagged(board, tmp_path):
    save(tmp_path / "normalised", "iSSD", [0.1], layer_norm=True)
    notes = {row["variant"]: row["notes"] for row in board("--format", "json") if row["algorithm"] == "iSSD"}
    assert notes == {"layer_norm=False": [], "layer_norm=True": ["its control differs in layer_norm"]}


@pytest.mark.parametrize(
    "content",
    [b"", b'{"format_version": 1, "te', b"[1]", b'{"format_version": 1}', b'{"format_version": 9}', b"\xff\xfe\x00"],
)
def test_a_damaged_result_is_named_and_left_out(board, tmp_path, content):
    (tmp_path / "a" / "2" / "result.json").write_bytes(content)
    assert "85.00 ± 7.07" in board()
    assert str(tmp_path / "a" / "2" / "result.json") in board.warnings


@pytest.mark.parametrize(
    "place", ["GOODHIV_size_no_shift/vGIN_3l_meanpool_0.5dp/0.001lr_0wd/VREx_10.0", "GOODHIV/size/no_shift/VREx"]
)
def test_stock_goods_logs_are_read(board, tmp_path, place):
    report = "INFO: Checkpoint 7: \n---\nTrain ROC-AUC: 0.9\nTrain Loss: 0.1\n"
    for number, ending in enumerate(("INFO: ChartInfo 0.1000 0.2000 0.3000 0.4000 0.5000", "INFO: Epoch 3:"), start=1):
        log = tmp_path / "log" / f"round{number}" / place / "default.log"
        log.parent.mkdir(parents=True)
        log.write_text(report * 2 + ending)
    row = board("--format", "json")[0]
    assert [row[key] for key in ("algorithm", "shift", "metric", "val", "scores")] == [
        "VREx",
        "no_shift",
        "ROC-AUC",
        0.5,
        {"110": 0.4},
    ]
    assert "round2" in board.warnings
    assert board("--format", "json", "--select", "id")[0]["mean"] == 0.2


def test_quoted_rows_name_their_source_and_protocols_are_flagged(board):
    rows = board("--format", "json", "--published")
    quoted = {(row["algorithm"], row["source"]): row["mean"] for row in rows}
    assert quoted["iSSD", "quoted: iSSD paper, Table 1"] == 0.9148
    assert quoted["ERM", "quoted: GOOD leaderboard, GOOD-Motif table"] == 0.638
    assert "dim_hidden 64 (not 300)" in rows[1]["notes"][0] and rows[1]["source"] == "measured"


def test_names_stay_text_in_every_format(board, tmp_path):
    save(tmp_path / "odd", "=x|<b>$_", [0.5])
    assert r"=x\|\<b\>$_" in board()
    assert r"=x\textbar{}\textless{}b\textgreater{}\$\_" in board("--format", "latex")
    assert next(csv.DictReader(io.StringIO(board("--format", "csv"))))["algorithm"] == "'=x|<b>$_"
    board("--plot", str(tmp_path / "seeds.png"), "--published")
    assert (tmp_path / "seeds.png").read_bytes().startswith(b"\x89PNG")


def test_a_real_run_is_listed_once_and_its_curves_are_drawn(storage, tmp_path, capsys):
    assert "no finished runs" in refusal(capsys, main, ["leaderboard"])
    main(["curves", str(train(f"{MOTIF}/iSSD.yaml")), "-o", "curves.svg"])
    assert "diversity" in (tmp_path / "curves.svg").read_text()
    main(["leaderboard", "--format", "json"])
    assert len(json.loads(capsys.readouterr().out)["rows"]) == 1
