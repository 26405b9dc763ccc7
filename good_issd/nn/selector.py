"""The edge selector t and its sampler: Equations 4 and 5 of the iSSD paper."""

import torch
from torch import Tensor, nn

from good_issd.graphs.condense import Condensed, condense
from good_issd.graphs.sparse import Pattern
from good_issd.graphs.view import Graphs
from good_issd.nn.encoder import Encoder
from good_issd.nn.spec import BackboneSettings, TaskSpec

_PRIME = 2**31 - 1
_MAX_RESTORE_RATE = 1.15


class EdgeSelector(nn.Module):
    """Equation 4: h = GNN(G) and w_uv = MLP(h_u + h_v), so both directions of an edge get the same logit.

    The MLP's first layer is linear, so it is applied to nodes; the rest runs once per distinct pair of end points.
    Shapes: → logits w [E].
    """

    def __init__(self, task: TaskSpec, settings: BackboneSettings) -> None:
        super().__init__()
        self.encoder = Encoder(task, settings)
        self.hidden = nn.Linear(settings.width, 2 * settings.width)
        self.output = nn.Linear(2 * settings.width, 1)
        # Only a plain GIN's embedding is a function of the Weisfeiler-Leman colour at its own depth.
        self.rounds = settings.layers if settings.encoder == "gin" and not settings.dropout else None

    def condense(self, graphs: Graphs) -> Condensed:
        """The part of `forward` that needs no weights and waits for the device; a loader can do it ahead."""
        return condense(graphs, self.rounds)

    def forward(self, graphs: Graphs, condensed: Condensed | None = None) -> Tensor:
        condensed = condensed or self.condense(graphs)
        h = self.encoder(condensed.reduce(graphs))
        num_pairs = condensed.pairs.shape[1]
        ends = Pattern(torch.arange(num_pairs, device=h.device).repeat(2), condensed.pairs.flatten(), num_pairs, len(h))
        hidden = ends.times(torch.addmm(self.hidden.bias, h, self.hidden.weight.T, beta=0.5)).relu_()
        return self.output(hidden).squeeze(1).index_select(0, condensed.pair_of_edge)


def sample_mask(logits: Tensor, temperature: float) -> Tensor:
    """Equation 5: A = [s > ½] with the gradient of s = σ((w + log ε − log(1 − ε)) / τ), ε ~ U(0, 1).

    An edge is kept with probability σ(w) at any temperature τ. Shapes: logits w [E] → A [E], of zeros and ones.
    """
    soft = ((logits + torch.rand_like(logits).logit(eps=1e-7)) / temperature).sigmoid()
    return (soft > 0.5).to(soft.dtype) + (soft - soft.detach())


def sample_restored(graphs: Graphs) -> Tensor:
    """R_uv = R_vu ~ Bernoulli(min(ρ, 1)), with a rate ρ ~ U(0, 1.15) for each graph, so that 13% of graphs stay whole.

    Shape: → R [E], boolean.
    """
    device = graphs.edge_index.device
    rate = _MAX_RESTORE_RATE * torch.rand(graphs.num_graphs, device=device)
    # A product of the end points' random numbers is the same in both directions, with no search for reverse edges.
    draws = torch.randint(1, _PRIME, (graphs.num_nodes,), device=device).take(graphs.edge_index).prod(0) % _PRIME
    return draws < rate.index_select(0, graphs.graph_of_edge) * _PRIME
