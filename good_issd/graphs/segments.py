"""Per-graph operations on values that belong to nodes or edges, without a loop over graphs."""

import torch
from torch import Tensor


def segment_sum(values: Tensor, segment: Tensor, num_segments: int) -> Tensor:
    """Shapes: values and segment [n] → [num_segments]."""
    return values.new_zeros(num_segments).index_add(0, segment, values)


def segment_sizes(segment: Tensor, num_segments: int) -> Tensor:
    # Unlike bincount, this does not wait for the device.
    return segment_sum(torch.ones_like(segment), segment, num_segments)


def segment_ranks(values: Tensor, segment: Tensor, num_segments: int) -> Tensor:
    """The position of each value within its segment, 0 for the lowest. Ties keep their order."""
    by_value = values.argsort(stable=True)
    order = by_value[segment[by_value].argsort(stable=True)]
    sizes = segment_sizes(segment, num_segments)
    starts = sizes.cumsum(0) - sizes
    positions = torch.arange(len(values), device=values.device) - starts[segment[order]]
    return torch.empty_like(order).index_copy_(0, order, positions)


def lowest_percent(values: Tensor, segment: Tensor, num_segments: int, percent: float) -> Tensor:
    """True for the ⌊n · percent / 100⌋ lowest values of each segment of n values."""
    quota = (segment_sizes(segment, num_segments).double() * percent / 100).floor()
    return segment_ranks(values, segment, num_segments) < quota[segment]
