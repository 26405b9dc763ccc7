"""How an iSSD epoch's time and memory grow with the number of graphs and their size, and Motif's generation time."""

import json
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import torch
import torch.nn.functional as F

from good_issd.datasets import motif
from good_issd.graphs.loaders import ShuffledBatches
from good_issd.graphs.store import GraphStore
from good_issd.methods import ISSD, BackboneSettings, TaskSpec

CASES = {"base": (1920, 15), "ten_times_the_graphs": (19_200, 15), "ten_times_the_size": (1920, 195)}
"""The number of graphs and the width of their bases, to which the motif adds five nodes."""


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def epoch(count: int, width: int) -> dict[str, float]:
    """Memory is the growth of the process's peak, from before the graphs exist to the end of the epoch."""
    torch.set_num_threads(1)
    model = ISSD(TaskSpec(node_features=1, outputs=3), BackboneSettings(layers=4))
    (optimizer,) = model.optimizers(0.001)
    before, sampler = peak_megabytes(), motif.MotifSampler("size", seed=0, total=count)
    store = GraphStore.from_graphs([sampler.graph((0, 3, 4)[n % 3], width, n // 3 % 3) for n in range(count)])
    start = time.perf_counter()
    for batch in ShuffledBatches(store, 64):
        optimizer.zero_grad()
        model.losses(batch, partial(F.cross_entropy, target=batch.y)).total.backward()
        optimizer.step()
    seconds, nodes = time.perf_counter() - start, store.sizes().float().mean().item()
    return {
        "graphs": count,
        "nodes": round(nodes),
        "seconds": round(seconds, 2),
        "megabytes": round(peak_megabytes() - before),
    }


def generation_seconds(domain: str) -> float:
    start = time.perf_counter()
    dict(motif.generate(domain, seed=123))
    return round(time.perf_counter() - start, 1)


if __name__ == "__main__":
    figures: dict[str, object] = {"format_version": 1}
    for name, case in CASES.items():
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh_process:
            figures[name] = fresh_process.submit(epoch, *case).result()
    figures["generation_seconds"] = {domain: generation_seconds(domain) for domain in ("basis", "size")}
    print(json.dumps(figures, indent=1))
