"""Train on a user's own data, through GOOD, into one folder."""

import csv
import io
import logging
from collections.abc import Callable, Sequence
from pathlib import Path

from good_issd.datasets.benchmark import Benchmark
from good_issd.datasets.own import OwnData
from good_issd.datasets.prepare import OWN_DATA, OWN_FILE
from good_issd.errors import InputError, unknown_name
from good_issd.files import spreadsheet_text, write_text
from good_issd.host.config_files import PACKAGED, algorithms_in
from good_issd.host.registration import run_goodtg
from good_issd.host.run_jobs import make_job
from good_issd.runs.folder import RUN_FILE, RunFolder

logger = logging.getLogger(__name__)
SPLIT_FILE = "split.csv"
_CONFIGS = PACKAGED / OWN_DATA / "given" / "covariate"
_ON_OUR_BACKBONE = ("ERM", "IRM", "VREx", "GroupDRO")  # so that their models can predict too


def fit(read: Callable[[], OwnData], out: Path, algorithm: str, flags: Sequence[str]) -> None:
    """`read` is called only once the flags are known to be good, since it may take minutes."""
    offered = [name for name in algorithms_in(_CONFIGS) if name != "Leaderboard"]
    if algorithm not in offered:
        raise unknown_name("algorithm", algorithm, offered)
    arguments = [f"--config_path={_CONFIGS / algorithm}.yaml", f"--dataset_root={out}", f"--ckpt_dir={out}"]
    arguments += ["--model_name=MaskedvGIN"] if algorithm in _ON_OUR_BACKBONE else []
    make_job([*arguments, *flags])
    data = read()
    card = data.benchmark.card
    logger.info("Task: %s on %s, scored by %s", card.task, ", ".join(card.label_names), card.metric)
    for label, positive in zip(card.label_names, card.positive_classes, strict=False):
        logger.info("The prediction for %s is the probability of '%s'", label, positive)
    logger.info(data.benchmark.describe())
    if data.split_kind == "random":
        logger.warning("a random split has no shift, so the scores labelled OOD below are in-distribution scores")
    _save(data, out)
    run_goodtg([*arguments, f"--domain={data.split_kind}", *flags])


def _save(data: OwnData, out: Path) -> None:
    if (out / RUN_FILE).exists():
        if RunFolder(out).describe()["data_fingerprint"] != data.benchmark.fingerprint():
            raise InputError(f"{out} holds a run on other data or another split: choose another --out")
    elif (out / OWN_FILE).exists():
        Benchmark.read(out / OWN_FILE)  # refuses a file of that name that is not ours
    elif (out / SPLIT_FILE).exists():
        raise InputError(f"{out / SPLIT_FILE} would be replaced: choose another --out")
    data.benchmark.save(out / OWN_FILE)
    lines = []
    for name, store in data.benchmark.splits.items():
        smiles = store.columns.get("smiles", [""] * len(store))
        lines += [
            (row, name, spreadsheet_text(text)) for row, text in zip(store.columns["row"].tolist(), smiles, strict=True)
        ]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([("row", "split", "smiles"), *sorted(lines)])
    write_text(out / SPLIT_FILE, text.getvalue())
