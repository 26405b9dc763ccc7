"""Time iSSD through goodtg's path against plain PyG and GOOD's own ERM. Run it on an idle machine."""

import argparse
import json
import logging
import resource
import subprocess
import sys
import warnings
from collections.abc import Callable
from functools import partial
from statistics import median
from timeit import timeit
from typing import Any

import contenders
import plain_lisa
import torch
from contenders import Times
from plain_issd import task_loss

from good_issd.cli.exits import plain_errors
from good_issd.host.reporting import versions

FOLDERS = {"motif": "GOOD_configs/GOODMotif/basis/covariate", "hiv": "GOOD_configs/GOODHIV/scaffold/covariate"}
EVERY = {"motif": 2, "hiv": 8}
MATRIX_PRODUCTS = ("aten::mm", "aten::addmm", "aten::addmm_", "aten::mv")


def issd(name: str, every: int) -> tuple[Any, dict[str, Any]]:
    """The released objective, which is what the plain implementation and the authors' code compute."""
    config = "Released" if name == "motif" else "iSSD"
    return contenders.set_up(f"{FOLDERS[name]}/{config}.yaml", ["--set", "pretrain_epochs=0"], every)


def good_erm(name: str, every: int, like: Any) -> tuple[Any, dict[str, Any]]:
    """GOOD's GIN at iSSD's depth, width, dropout and batch size."""
    sizes = {key: like.model[key] for key in ("model_layer", "dim_hidden", "dropout_rate")} | {
        "train_bs": like.train.train_bs
    }
    flags = ["--model_name", "GIN", *(f"--{key}={value}" for key, value in sizes.items())]
    return contenders.set_up(f"{FOLDERS[name]}/ERM.yaml", flags, every)


def matrix_product_seconds(config: Any, dataset: dict[str, Any]) -> float:
    """The floor: a step's time inside dense matrix products, from the profiler."""
    model = contenders.entry.load_model(config.model.model_name, config).method
    batches = [
        batch for batch, _ in zip(contenders.entry.create_dataloader(dataset, config)["train"], range(20), strict=False)
    ]
    with torch.profiler.profile() as profile:
        for batch in batches:
            model.losses(batch, torch.sum).total.backward()
    return (
        sum(event.self_cpu_time_total for event in profile.key_averages() if event.key in MATRIX_PRODUCTS)
        / 1e6
        / len(batches)
    )


def peak_megabytes(name: str, contender: str, options: argparse.Namespace) -> float:
    flags = [
        "--only",
        name,
        "--memory-of",
        contender,
        f"--every={options.every or EVERY[name]}",
        f"--threads={options.threads}",
    ]
    child = subprocess.run([sys.executable, __file__, *flags], stdout=subprocess.PIPE)
    return float(child.stdout) if child.returncode == 0 else sys.exit(child.returncode)  # it has said why


def measure(name: str, options: argparse.Namespace) -> dict[str, Any]:
    every = options.every or EVERY[name]
    config, dataset = issd(name, every)
    epochs: dict[str, Callable[[], Times]] = {
        "plain": contenders.plain(config, dataset),
        "ours": contenders.plugin(config, dataset),
        "good_erm": contenders.stock_good(*good_erm(name, every, config)),
        "good_erm_our_loop": contenders.plugin(*good_erm(name, every, config)),
    }
    rounds = [{contender: epoch() for contender, epoch in epochs.items()} for _ in range(1 + options.repeats)][1:]

    def ratio(top: str, bottom: str, part: Callable[[Times], float]) -> float:
        return round(median(part(times[top]) / part(times[bottom]) for times in rounds), 2)

    seconds = {
        contender: {
            part: round(median(getattr(times[contender], part) for times in rounds), 5) for part in Times._fields
        }
        for contender in epochs
    }
    return {
        "step_speedup": ratio("plain", "ours", lambda times: times.step),
        "step_speedup_without_loading": ratio("plain", "ours", lambda times: times.step - times.loading),
        "epoch_speedup": ratio("plain", "ours", lambda times: times.epoch),
        "epoch_vs_good_erm": ratio("ours", "good_erm", lambda times: times.epoch),
        "good_erm_epoch_speedup": ratio("good_erm", "good_erm_our_loop", lambda times: times.epoch),
        "seconds": seconds | {"matrix_products": {"step": round(matrix_product_seconds(config, dataset), 5)}},
        "training_graphs": len(dataset["train"]),
    }


def lisa_step(repeats: int) -> dict[str, float]:
    """One batch of Motif at K = 3 and T = 20, against the released loop's 84 passes."""
    config, dataset = contenders.set_up(f"{FOLDERS['motif']}/LiSA.yaml", ["--set", "inner_steps=20"], every=100)
    model = contenders.entry.load_model(config.model.model_name, config).method
    batch, optimizers = dataset["train"].batch(range(config.train.train_bs)), model.optimizers(config.train.lr)

    def seconds(step: Callable[..., None]) -> float:
        return timeit(lambda: step(model, batch, partial(task_loss, labels=batch.y), optimizers), number=1)

    rounds = [(seconds(plain_lisa.plain_step), seconds(plain_lisa.our_step)) for _ in range(1 + repeats)][1:]
    plain, ours = (round(median(times), 3) for times in zip(*rounds, strict=True))
    return {"step_speedup": round(median(a / b for a, b in rounds), 2), "plain_seconds": plain, "our_seconds": ours}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true", help="print every figure as JSON")
    parser.add_argument("--only", choices=FOLDERS, help="one data set")
    parser.add_argument("--every", type=int, help="use every Nth graph of each split (default: 2 on Motif, 8 on HIV)")
    parser.add_argument("--repeats", type=int, default=3, help="timed rounds, after one to warm up (default: 3)")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--memory-of", choices=("plain", "plugin"), help=argparse.SUPPRESS)
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    logging.getLogger("good_issd").setLevel(logging.ERROR)
    warnings.simplefilter("ignore")
    if options.memory_of:
        getattr(contenders, options.memory_of)(*issd(options.only, options.every))()
        print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
        return
    names = [options.only] if options.only else list(FOLDERS)
    # First, since a child's peak starts from its parent's size.
    memory = {name: {label: peak_megabytes(name, label, options) for label in ("plain", "plugin")} for name in names}
    figures = {name: measure(name, options) for name in names}
    for name, peaks in memory.items():
        figures[name] |= {"peak_memory_ratio": round(peaks["plugin"] / peaks["plain"], 2), "peak_megabytes": peaks}
    if "motif" in names:
        figures["lisa"] = lisa_step(options.repeats)
    if options.json:
        print(json.dumps(figures | {"format_version": 1, "versions": versions(), "threads": options.threads}, indent=1))
    else:
        for name, found in figures.items():
            print(name, *(f"{key} {value}" for key, value in found.items() if isinstance(value, float)), sep="\n  ")


if __name__ == "__main__":
    with plain_errors():
        main()
