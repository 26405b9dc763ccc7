"""A moving average of a model's weights, for evaluation."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor, nn


class WeightAverage:
    """θ̄ ← d θ̄ + (1 − d) θ over parameters and normalisation statistics, with d = min(decay, n / (n + 9)) at step n.

    The small early d keeps the random initial weights out of a short run's average.
    """

    def __init__(self, model: nn.Module, decay: float) -> None:
        self.decay = decay
        self.steps = 0
        self.live = [tensor for tensor in model.state_dict().values() if tensor.is_floating_point()]
        self.average: list[Tensor] = [tensor.clone() for tensor in self.live]

    def update(self) -> None:
        torch._foreach_lerp_(self.average, self.live, 1 - min(self.decay, self.steps / (self.steps + 9)))
        self.steps += 1

    @contextmanager
    def applied(self) -> Iterator[None]:
        """Give the model the averaged weights inside the block."""
        training_weights = [tensor.clone() for tensor in self.live]
        torch._foreach_copy_(self.live, self.average)
        try:
            yield
        finally:
            torch._foreach_copy_(self.live, training_weights)
