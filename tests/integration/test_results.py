"""The committed results are those of the listed commands, and the docs show them."""

import re
import shlex
from importlib import import_module

import make_page
import pytest
from helpers import ROOT, run_python
from rows import HERE, Row, read_rows, runs

from good_issd.host.locate import good_version

ROWS = read_rows()
MEASURED = {folder: row for folder, row in ROWS.items() if (HERE / folder).is_dir()}


def test_the_results_page_is_up_to_date():
    assert make_page.render() == make_page.PAGE.read_text(encoding="utf-8")


def test_the_readme_repeats_only_figures_of_the_results_page():
    figures = re.findall(r"\d+\.\d+ ± \d+\.\d+", (ROOT / "README.md").read_text(encoding="utf-8"))
    page = make_page.PAGE.read_text(encoding="utf-8")
    assert figures and [figure for figure in figures if figure not in page] == []


def test_every_result_belongs_to_a_listed_row():
    folders = (folder for top in ("runs", "tuning") for folder in (HERE / top).glob("*/*/*/*"))
    assert {folder.relative_to(HERE).as_posix() for folder in folders} == set(MEASURED)


@pytest.mark.parametrize("row", MEASURED.values(), ids=MEASURED)
def test_a_row_has_every_round_of_its_command(storage, row):
    results = runs(row.folder)
    assert [result.round for result in results] == row.rounds
    assert {result.versions["GOOD"] for result in results} == {row.good_version}
    if results[0].algorithm in ("GSAT", "DIR", "CIGA") and good_version() == "0.1.0":
        pytest.skip("its settings can be read only with GOOD 1.1.1")
    good = import_module("GOOD")
    listed = good.config_summoner(good.args_parser(row.goodtg_arguments(1))).plan.settings
    assert all(result.settings == listed for result in results)


def test_no_reported_round_was_tuned_on():
    tuned = {(row.cell, number) for row in ROWS.values() if row.folder.startswith("tuning/") for number in row.rounds}
    reported = {(row.cell, number) for row in ROWS.values() if row.folder.startswith("runs/") for number in row.rounds}
    assert tuned and not tuned & reported


def test_a_row_splits_into_goodtg_commands():
    row = Row("runs/BBBP/size/covariate/VREx", "Control", "--rounds 4 5 --ood_alg VREx --set lr=0.1")
    assert row.rounds == [4, 5]
    assert shlex.join(row.goodtg_arguments(5)) == (
        "--config_path GOOD_configs/BBBP/size/covariate/Control.yaml --ood_alg VREx --set lr=0.1 --exp_round 5"
    )


def test_reproduce_refuses_a_row_that_is_not_listed(storage):
    finished = run_python(ROOT / "results" / "reproduce.py", "Imaginary")
    assert finished.returncode == 1
    assert "matches Imaginary" in finished.stderr
