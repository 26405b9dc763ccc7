"""The three steps whose gradients, written by hand, take far fewer passes over memory than autograd's."""

from typing import Any

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from good_issd.graphs.view import Graphs


def _through_relu(gradient: Tensor, output: Tensor) -> Tensor:
    """Zero `gradient`, in place, where a ReLU's output is 0."""
    return torch.ops.aten.threshold_backward.grad_input(gradient, output, 0, grad_input=gradient)


class GINSum(torch.autograd.Function):
    """s_v = c · h_v + Σ_{u→v} m_uv · ReLU(h_u + W e_uv). Without W there is no e, and then the ReLU is optional.

    Shapes: h [N, d], c scalar, mask m [E] or None, weight W [d, F] or None, edges e [E, F] → [N, d].
    """

    @staticmethod
    def forward(
        ctx: Any,
        h: Tensor,
        c: Tensor,
        mask: Tensor | None,
        weight: Tensor | None,
        edges: Tensor,
        graphs: Graphs,
        relu: bool,
    ) -> Tensor:
        if weight is None:  # a message is then the same along all of a node's edges, so it is formed once a node
            messages, pattern = h.relu() if relu else h.contiguous(), graphs.adjacency
        else:
            messages, pattern = h.index_select(0, graphs.edge_index[0]).addmm_(edges, weight.T).relu_(), graphs.incoming
        ctx.graphs, ctx.pattern, ctx.relu, ctx.per_edge = graphs, pattern, relu, weight is not None
        ctx.save_for_backward(h, c, mask, edges, messages)
        return pattern.by_row.times(messages, mask).addcmul_(h, c)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        h, c, mask, edges, messages = ctx.saved_tensors
        wants_h, wants_c, wants_mask, wants_weight = ctx.needs_input_grad[:4]
        graphs, gradient = ctx.graphs, gradient.contiguous()
        to_h = to_weight = None
        if ctx.per_edge and (wants_h or wants_weight):
            unmasked = _through_relu(gradient.index_select(0, graphs.edge_index[1]), messages)
            to_h = graphs.sources.by_column.times(unmasked, mask) if wants_h else None
            to_weight = (
                ((edges if mask is None else edges * mask.unsqueeze(1)).T @ unmasked).T if wants_weight else None
            )
        elif wants_h:
            to_h = graphs.adjacency.by_column.times(gradient, mask)
            to_h = _through_relu(to_h, messages) if ctx.relu else to_h
        return (
            None if to_h is None else to_h.addcmul_(gradient, c),
            gradient.flatten() @ h.flatten() if wants_c else None,
            ctx.pattern.entry_dots(gradient, messages) if wants_mask else None,
            to_weight,
            *[None] * 3,
        )


class WeightedNorm(torch.autograd.Function):
    """y = γ (x − μ) / √(σ² + ε) + β, where μ and σ² are means weighted by `share`, which sums to 1.

    Shapes: x [N, d], γ and β [d], share [N] → y [N, d], μ [d], σ² [d].
    """

    @staticmethod
    def forward(ctx: Any, x: Tensor, gamma: Tensor, beta: Tensor, share: Tensor, eps: float) -> tuple[Tensor, ...]:
        mean = share @ x
        centred = x - mean
        y = centred * centred
        variance = share @ y
        precision = (variance + eps).rsqrt_()
        scale = gamma * precision
        ctx.save_for_backward(centred, share, precision, scale)
        ctx.mark_non_differentiable(mean, variance)
        return torch.addcmul(beta, centred, scale, out=y), mean, variance

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, gradient: Tensor, *unused: Tensor) -> tuple[Tensor | None, ...]:
        centred, share, precision, scale = ctx.saved_tensors
        buffer = gradient * centred
        to_gamma, to_beta = buffer.sum(0) * precision, gradient.sum(0)
        # ∂x_i = scale · (g_i − share_i · (Σ g + x̂_i Σ g x̂))
        torch.addcmul(to_beta, centred, to_gamma * precision, out=buffer)
        torch.addcmul(gradient, buffer, share.unsqueeze(1), value=-1, out=buffer)
        return buffer.mul_(scale), to_gamma, to_beta, None, None


class MaxReadout(torch.autograd.Function):
    """Each graph's maximum over its nodes; tied nodes share the gradient. Shapes: h [N, d] → [graphs, d]."""

    @staticmethod
    def forward(ctx: Any, h: Tensor, graphs: Graphs) -> Tensor:
        index = graphs.graph_of_node.unsqueeze(1).expand_as(h)
        highest = h.new_zeros(graphs.num_graphs, h.shape[1]).scatter_reduce_(0, index, h, "amax", include_self=False)
        ctx.graphs = graphs
        ctx.save_for_backward(h, highest)
        return highest

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        h, highest = ctx.saved_tensors
        graph_of_node = ctx.graphs.graph_of_node
        reached = highest.index_select(0, graph_of_node).eq_(h)
        ties = ctx.graphs.members.by_row.times(reached, None)
        return reached.mul_((gradient / ties).index_select(0, graph_of_node)), None
