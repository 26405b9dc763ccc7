"""The node encoder that predictor and selector share: GIN, GIN with a virtual node, or GCN."""

from typing import NamedTuple

import torch.nn.functional as F
from torch import Tensor, nn

from good_issd.graphs.view import Graphs
from good_issd.nn.inputs import EdgeInputs, NodeInputs
from good_issd.nn.layers import GCNLayer, GINLayer, NodeMLP, dropout
from good_issd.nn.spec import BackboneSettings, TaskSpec


class Embedded(NamedTuple):
    """An encoder's inputs. No mask changes them, so several masked passes can share them."""

    nodes: Tensor
    edges: Tensor


class Encoder(nn.Module):
    """A stack of masked layers. Shapes: mask [E] → node embeddings [N, width].

    With a virtual node (Gilmer et al., https://arxiv.org/abs/1704.01212), each graph has a state
    s ← ReLU(MLP(s + Σ_v h_v)) that is added to its nodes between layers. It starts at zero and ignores the mask.

    With `layer_norm`, h_v ← (h_v − mean(h_v)) / std(h_v) after each layer. A sum over more neighbours than any
    training node had then stays in the range that the next layer knows, and cannot swamp the readout.
    """

    def __init__(self, task: TaskSpec, settings: BackboneSettings) -> None:
        super().__init__()
        width = settings.width
        self.dropout, self.layer_norm = settings.dropout, settings.layer_norm
        self.node_inputs = NodeInputs(task, width, settings.walk_steps)
        self.edge_inputs = EdgeInputs(task)
        layer = GCNLayer if settings.encoder == "gcn" else GINLayer
        first = layer(self.node_inputs.outputs, width, self.edge_inputs.outputs, raw_input=not task.node_categories)
        rest = (layer(width, width, self.edge_inputs.outputs, raw_input=False) for _ in range(settings.layers - 1))
        self.layers = nn.ModuleList([first, *rest])
        updates = settings.layers - 1 if settings.encoder == "vgin" else 0
        self.virtual_node = nn.ModuleList(NodeMLP(width, width) for _ in range(updates))

    def embed(self, graphs: Graphs) -> Embedded:
        dtype = next(self.parameters()).dtype
        return Embedded(self.node_inputs(graphs, dtype), self.edge_inputs(graphs, dtype))

    def forward(self, graphs: Graphs, mask: Tensor | None = None, embedded: Embedded | None = None) -> Tensor:
        h, edges = embedded or self.embed(graphs)
        state = h.new_zeros(())
        for depth, layer in enumerate(self.layers):
            h = layer(h, graphs, edges, mask)
            h = dropout(F.layer_norm(h, h.shape[1:]) if self.layer_norm else h, self.dropout, self.training)
            if depth < len(self.virtual_node):
                state = self.virtual_node[depth](graphs.members.times(h) + state).relu()
                h = h + state.index_select(0, graphs.graph_of_node)
        return h
