"""Random-walk structural encodings (Dwivedi et al., https://arxiv.org/abs/2110.07875)."""

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from good_issd.graphs.loaders import Batches
from good_issd.graphs.store import GraphStore


def return_probabilities(edge_index: Tensor, num_nodes: int, steps: int) -> Tensor:
    """The diagonals of P², …, P^(steps+1), where P = D⁻¹A. One step is left out: only a self-loop returns in one.

    Shapes: edge_index [2, E] → [num_nodes, steps].
    """
    source, target = edge_index.cpu().numpy()
    degree = np.bincount(source, minlength=num_nodes)
    transition = sparse.csr_array((1 / degree[source], (source, target)), shape=(num_nodes, num_nodes))
    # diag(P^(a+b)) = rowsum(P^a ∘ (P^b)ᵀ), so only powers up to half the length, which stay sparse, are formed.
    shorter = longer = transition
    columns = []
    for length in range(2, steps + 2):
        shorter, longer = (shorter, longer @ transition) if length % 2 else (longer, longer)
        columns.append(longer.multiply(shorter.T).sum(axis=1))
    return torch.tensor(np.stack(columns, axis=1), dtype=torch.float, device=edge_index.device)


def with_walks(store: GraphStore, steps: int) -> GraphStore:
    """Compute the encodings of a whole store once, as its node attribute `walks`."""
    if not steps:
        return store
    parts = [return_probabilities(batch.edge_index, batch.num_nodes, steps) for batch in Batches(store, 512)]
    return store.with_column("walks", torch.cat(parts), like="x")
