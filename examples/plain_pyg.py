"""Train iSSD from ordinary PyG, without GOOD: tell trees that carry a house from trees that carry a cycle."""

import functools

import torch
import torch.nn.functional as F
from torch_geometric import seed_everything
from torch_geometric.data import Batch, Data
from torch_geometric.datasets import ExplainerDataset
from torch_geometric.datasets.graph_generator import TreeGraph
from torch_geometric.datasets.motif_generator import CycleMotif, HouseMotif
from torch_geometric.loader import DataLoader

from good_issd.methods import ISSD, BackboneSettings, ISSDSettings, TaskSpec


def make_graphs(count: int) -> list[Data]:
    return [
        Data(x=torch.ones(graph.num_nodes, 1), edge_index=graph.edge_index, y=torch.tensor([label]))
        for label, motif in enumerate((HouseMotif(), CycleMotif(5)))
        for graph in ExplainerDataset(TreeGraph(depth=3, undirected=True), motif, num_motifs=1, num_graphs=count)
    ]


seed_everything(0)
model = ISSD(
    TaskSpec(node_features=1, outputs=2), BackboneSettings(width=32, readout="max"), ISSDSettings(pretrain_epochs=2)
)
(optimizer,) = model.optimizers(lr=0.003)
loader = DataLoader(make_graphs(200), batch_size=32, shuffle=True)
for epoch in range(12):
    model.begin_epoch(epoch)
    for batch in loader:
        losses = model.losses(batch, functools.partial(F.cross_entropy, target=batch.y))
        optimizer.zero_grad()
        losses.total.backward()
        optimizer.step()

model.eval()
unseen = Batch.from_data_list(make_graphs(50))
print(f"accuracy {(model(unseen).argmax(1) == unseen.y).float().mean():.2f}")
print("edge scores of one graph:", model.edge_scores(unseen[0]).detach().round(decimals=2))
