"""Config files, flags and named settings."""

from importlib import import_module
from pathlib import Path

import pytest
from samples import MOTIF, refusal, run_goodtg

from good_issd.datasets.catalog import CATALOG
from good_issd.host import config_files
from good_issd.host.config_files import PACKAGED, algorithms_in, read_config
from good_issd.host.locate import good_version

ISSD_CONFIG = f"{MOTIF}/iSSD.yaml"
NODE_LEVEL = ("GOODCBAS", "TwitchExplicit")
pytestmark = pytest.mark.usefixtures("storage")


def summon(config, *flags):
    good = import_module("GOOD")
    return good.config_summoner(good.args_parser(["--config_path", str(config), *map(str, flags)]))


def variant(text):
    Path("mine.yaml").write_bytes(f"\ufeffincludes: [{PACKAGED.parent / ISSD_CONFIG}]\r\n{text}\r\n".encode())
    return "mine.yaml"


@pytest.mark.parametrize("dataset", sorted(folder.parent.name for folder in PACKAGED.glob("*/base.yaml")))
def test_every_shipped_config_loads(dataset):
    plan = import_module("good_issd.host.plan").RunPlan
    absent = {"DIR", "GSAT", "CIGA", "GIL"} if good_version() == "0.1.0" or dataset in NODE_LEVEL else set()
    folders = list((PACKAGED / dataset).glob("*/*/"))
    assert folders
    for folder in folders:
        for name in set(algorithms_in(folder)) - absent:
            tree = read_config(folder / f"{name}.yaml")
            assert [tree["dataset"][key] for key in ("dataset_name", "domain", "shift_type")] == list(folder.parts[-3:])
            plan.read(tree, {})
        for leaf in folder.glob("*.yaml"):
            assert leaf.stem == "iSSD" or not any(word in leaf.stem for word in ("iSSD", "ERM", "base"))
            summon(leaf)
        for pair in (("iSSD", "Control"), *((name, f"{name}Control") for name in ("Walks", "Reported", "Long"))):
            if (folder / f"{pair[0]}.yaml").exists():
                ours, control = (summon(folder / f"{name}.yaml").plan for name in pair)
                assert (control.settings | {"ood_alg": "iSSD"}).items() <= ours.settings.items()
                assert control.backbone == ours.backbone


def test_a_graph_level_algorithm_is_refused_on_nodes(capsys):
    assert "graph-level tasks only" in refusal(capsys, run_goodtg, "GOOD_configs/GOODCBAS/color/covariate/GSAT.yaml")


def test_every_benchmark_has_configs():
    assert all(
        list((PACKAGED / name / domain).glob("*/Control.yaml")) for name in CATALOG for domain in CATALOG[name].domains
    )


def test_set_beats_goods_parameters_which_beat_the_named_ones():
    config = variant(
        "settings: {edge_budget: 0.1, spurious_percent: 11, budget_weight: 12, temperature: 0.7}\nood: {ood_param: 0.2}"
    )
    plan = summon(config, "--extra_param", 21, 22, "1e-3", 4, 2, "--set", "budget_weight=32").plan
    expected = {"edge_budget": 0.2, "spurious_percent": 21, "budget_weight": 32, "diversity_weight": 0.001}
    assert (expected | {"selector_layers": 4, "selector": "gcn", "temperature": 0.7}).items() <= plan.settings.items()


def test_folders_differ_exactly_when_runs_do():
    changes = [
        (),
        ("--dim_hidden", 9),
        ("--max_epoch", 33),
        ("--train_bs", 7),
        ("--random_seed", 5),
        ("--exp_round", 1),
    ]
    changes += [
        ("--set", "temperature=0.3"),
        ("--ood_param", 0.123),
        ("--weight_decay", 0.1),
        ("--dataset_root", "other"),
        ("--set", "layer_norm=true"),
    ]
    configs = [summon(ISSD_CONFIG, *change) for change in changes]
    assert len({config.ckpt_dir for config in configs}) == len({config.log_path for config in configs}) == len(changes)
    same = summon(ISSD_CONFIG, "--set", "edge_budget=0.123", "--gpu_idx", 1, "--weight_decay", 0, "--tr_ctn")
    assert same.ckpt_dir == configs[7].ckpt_dir


@pytest.mark.parametrize(("words", "expected"), [((), True), (("True",), True), (("False",), False), (("0",), False)])
def test_booleans_mean_what_they_say(words, expected):
    assert summon(ISSD_CONFIG, "--tr_ctn", *words).train.tr_ctn is expected


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--set", "edge_budgt=0.5"], "Did you mean 'edge_budget'"),
        (["--set", "edge_budget=2"], "edge_budget=2"),
        (["--set", "edge_budget"], "NAME=VALUE"),
        (["--set", "pretrain_epochs=500"], "leaves none"),
        (["--set", "exp_round=x"], "whole numbers"),
        (["--set", "alpha=0.5"], "'alpha' cannot be set"),
        (["--ood_alg", "VREx"], "give --ood_param"),
        (["--max_ep", "2"], "Did you mean '--max_epoch'"),
        (["--max_epoch", "0"], "max_epoch=0"),
        (["--extra_param", "open('made', 'w')"], "spurious_percent"),
        (["--extra_param", "50", "-1e-3"], "budget_weight=-0.001"),
        (["--extra_param", *"1" * 9], "too many values"),
        (["--exp_round", "1", "--random_seed", "2"], "sets the seed"),
        (["--model_name", "GIN"], "needs one of the models"),
        (["--domain", "bassis"], "Did you mean 'basis'"),
        (["--task", "test"], "no id_best.ckpt"),
    ],
)
def test_mistakes_are_named(capsys, flags, message):
    assert message in refusal(capsys, run_goodtg, ISSD_CONFIG, *flags)
    assert not Path("made").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("settings: {edge_budgt: 0.5}", "edge_budget"),
        ("train: {max_epochs: 3}", "Did you mean 'max_epoch'"),
        ("max_epoch: 3", "unknown key"),
        ("train: [3]", "must be a mapping"),
        ("train: {", "cannot be read"),
    ],
)
def test_mistakes_in_a_file_are_named(capsys, text, message):
    assert message in refusal(capsys, run_goodtg, variant(text))


def test_a_path_resolves_against_the_working_folder_then_good_then_the_package(tmp_path, monkeypatch):
    monkeypatch.setattr(config_files, "good_root", lambda: tmp_path / "checkout")
    assert config_files.resolve_config(ISSD_CONFIG) == PACKAGED.parent / ISSD_CONFIG
    for place in (tmp_path / "checkout" / "configs", tmp_path):
        (place / MOTIF).mkdir(parents=True)
        (place / ISSD_CONFIG).touch()
        assert config_files.resolve_config(ISSD_CONFIG) == place / ISSD_CONFIG
