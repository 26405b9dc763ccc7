"""Score iSSD runs on their OOD test set under each kind of mask: python benchmarks/evaluation_masks.py DATA RUN...

DATA is a prepared multi-class data set, such as storage/datasets/prepared/GOODMotif/basis/covariate.pt.
The paper's code predicts under one sampled mask; good-issd uses the soft mask, or none with `unselected: randomised`.
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor

import good_issd
from good_issd.datasets.benchmark import Benchmark
from good_issd.graphs.loaders import Batches
from good_issd.methods import Method

Mask = Callable[[Tensor], Tensor]
MASKS: dict[str, Mask] = {"soft": torch.clone, "sampled": torch.bernoulli, "none": torch.ones_like}


@torch.no_grad()
def accuracy(method: Method, batches: Batches, mask: Mask) -> float:
    correct = [
        method.predictor(method.view(batch), mask(method.edge_scores(batch))).argmax(1) == batch.y for batch in batches
    ]
    return round(torch.cat(correct).float().mean().item(), 4)


if __name__ == "__main__":
    torch.manual_seed(0)
    test = Batches(Benchmark.read(Path(sys.argv[1])).splits["test"], 256)
    methods = [good_issd.load(folder).method for folder in sys.argv[2:]]
    accuracies = {name: [accuracy(method, test, mask) for method in methods] for name, mask in MASKS.items()}
    print(json.dumps({"format_version": 1, "accuracy": accuracies}))
