"""Sparse-times-dense products that are fast in both directions and need no compiled extension."""

from __future__ import annotations

import warnings
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from good_issd.graphs.segments import segment_sizes


class _Compressed(NamedTuple):
    """A pattern's entries sorted by their row (or, for the transpose, by their column)."""

    order: Tensor
    partners: Tensor
    pointer: Tensor

    @classmethod
    def of(cls, keys: Tensor, partners: Tensor, size: int) -> _Compressed:
        if keys.is_cpu and size < 2**16:  # NumPy sorts 16-bit keys by radix, four times faster
            order = torch.from_numpy(keys.numpy().astype(np.uint16).argsort(kind="stable"))
        else:
            order = keys.argsort(stable=True)
        pointer = segment_sizes(keys + 1, size + 1).cumsum(0)
        return cls(order, partners.index_select(0, order), pointer)

    def times(self, dense: Tensor, values: Tensor | None) -> Tensor:
        # embedding_bag is a CSR product, and about three times faster on a CPU than torch.sparse's.
        weights = None if values is None else values.detach().index_select(0, self.order)
        return F.embedding_bag(
            self.partners,
            dense.detach(),
            self.pointer,
            mode="sum",
            per_sample_weights=weights,
            include_last_offset=True,
        )


class Pattern:
    """The positions of a sparse matrix's entries. Repeated positions add up.

    Shapes: `rows` and `columns` are [entries].
    """

    def __init__(self, rows: Tensor, columns: Tensor, num_rows: int, num_columns: int) -> None:
        self.rows, self.columns, self.num_rows, self.num_columns = rows, columns, num_rows, num_columns

    @cached_property
    def by_row(self) -> _Compressed:
        return _Compressed.of(self.rows, self.columns, self.num_rows)

    @cached_property
    def by_column(self) -> _Compressed:
        return _Compressed.of(self.columns, self.rows, self.num_columns)

    def times(self, dense: Tensor, values: Tensor | None = None) -> Tensor:
        """out[r] = Σ over entries k in row r of values[k] · dense[columns[k]], with values 1 by default.

        Shapes: dense [num_columns, width], values [entries] → [num_rows, width].
        """
        return _Product.apply(dense.contiguous(), values, self)

    def entry_dots(self, left: Tensor, right: Tensor) -> Tensor:
        """out[k] = left[rows[k]] · right[columns[k]], without an entries-by-width tensor."""
        order, columns, pointer = self.by_row
        if len(order) > self.num_rows * self.num_columns:  # sampled_addmm refuses more entries than cells
            return (left @ right.T)[self.rows, self.columns]
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sparse CSR tensor support is in beta")
            shape = (self.num_rows, self.num_columns)
            where = torch.sparse_csr_tensor(pointer, columns, left.new_zeros(len(order)), shape, check_invariants=False)
            dots = torch.sparse.sampled_addmm(where, left, right.T, beta=0).values()
        return torch.empty_like(dots).index_copy_(0, order, dots)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, dense: Tensor, values: Tensor | None, pattern: Pattern) -> Tensor:
        ctx.pattern = pattern
        ctx.save_for_backward(dense if ctx.needs_input_grad[1] else None, values)
        return pattern.by_row.times(dense, values)

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, Tensor | None, None]:
        dense, values = ctx.saved_tensors
        gradient = gradient.contiguous()
        to_dense = ctx.pattern.by_column.times(gradient, values) if ctx.needs_input_grad[0] else None
        to_values = ctx.pattern.entry_dots(gradient, dense) if ctx.needs_input_grad[1] else None
        return to_dense, to_values, None
