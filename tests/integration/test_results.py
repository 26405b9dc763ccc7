"""The committed results are those of the shipped configs, and the docs show them."""

import runpy
from importlib import import_module

import pytest
from helpers import ROOT

from good_issd.runs.result import Result

RUNS = ROOT / "results" / "runs"


def test_the_results_page_is_up_to_date():
    assert runpy.run_path(ROOT / "results" / "make_page.py")["render"]() == (ROOT / "docs" / "results.md").read_text(
        encoding="utf-8"
    )


@pytest.mark.parametrize("row", sorted(RUNS.glob("*/*/*/*")), ids=lambda row: str(row.relative_to(RUNS)))
def test_a_row_has_four_rounds_of_its_shipped_config(storage, row):
    results = [Result.read(path) for path in row.glob("*/result.json")]
    config = ROOT / "GOOD_configs" / row.parent.relative_to(RUNS) / f"{row.name.partition('-')[0]}.yaml"
    good = import_module("GOOD")
    shipped = good.config_summoner(good.args_parser(["--config_path", str(config)])).plan.settings
    assert len({result.seed for result in results}) == 4
    for result in results:
        assert {name for name in shipped if shipped[name] != result.settings[name]} <= {"inner_steps", "generators"}
