"""Graphs and molecules with their edges shaded by score, as SVG or PNG."""

from collections import defaultdict
from statistics import fmean

import networkx as nx
import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from rdkit.Chem.Draw import rdMolDraw2D
from torch import Tensor
from torch_geometric.data import Data

from good_issd.graphs.molecules import parse_smiles
from good_issd.runs.figures import figure_bytes

SHADES = ("#e4e8ee", "#f6b26b", "#d7301f")
"""For scores of 0, ½ and 1."""
TRUTH_COLOUR = "#2b7bba"
_SHADE = LinearSegmentedColormap.from_list("kept", SHADES)
_MAX_NODES_FOR_SLOW_LAYOUT = 300


def draw(graph: Data, scores: Tensor, form: str) -> bytes:
    """An edge's shade is the mean of its directions' scores. Shape: scores [E]."""
    directions = defaultdict(list)
    for (u, v), score in zip(graph.edge_index.T.tolist(), scores.tolist(), strict=True):
        directions[min(u, v), max(u, v)].append(score)
    shades = {edge: fmean(values) for edge, values in directions.items()}
    molecule = parse_smiles(graph.smiles, check_valence=False) if "smiles" in graph else None
    if molecule is not None and molecule.GetNumAtoms() == graph.num_nodes:
        return _draw_molecule(molecule, shades, form)
    return figure_bytes(_graph_figure(graph, shades), form)


def _draw_molecule(molecule: object, shades: dict[tuple[int, int], float], form: str) -> bytes:
    canvas = rdMolDraw2D.MolDraw2DSVG(360, 280) if form == "svg" else rdMolDraw2D.MolDraw2DCairo(900, 700)
    canvas.drawOptions().useBWAtomPalette()
    canvas.drawOptions().highlightBondWidthMultiplier = 5
    drawn = rdMolDraw2D.PrepareMolForDrawing(molecule, addChiralHs=False)
    bonds = {edge: drawn.GetBondBetweenAtoms(*edge) for edge in shades}
    colours = {bond.GetIdx(): tuple(map(float, _SHADE(shades[edge])[:3])) for edge, bond in bonds.items() if bond}
    canvas.DrawMolecule(drawn, highlightAtoms=[], highlightBonds=list(colours), highlightBondColors=colours)
    canvas.FinishDrawing()
    picture = canvas.GetDrawingText()
    return picture.encode() if form == "svg" else picture


def _graph_figure(graph: Data, shades: dict[tuple[int, int], float]) -> Figure:
    network = nx.empty_graph(graph.num_nodes)
    network.add_edges_from(shades)
    tidy = 1 < graph.num_nodes <= _MAX_NODES_FOR_SLOW_LAYOUT and nx.is_connected(network)
    layout = nx.kamada_kawai_layout(network) if tidy else nx.spring_layout(network, seed=0)
    places = np.array([layout[node] for node in range(graph.num_nodes)])
    figure = Figure(figsize=(3.6, 2.8))
    axes = figure.add_axes((0, 0, 1, 1))
    true_nodes = graph.edge_index[:, graph.edge_gt.bool()].unique().tolist() if "edge_gt" in graph else []
    width = 3.5 if graph.num_nodes < 50 else 1.8
    axes.add_collection(
        LineCollection([places[list(edge)] for edge in shades], colors=_SHADE(list(shades.values())), linewidths=width)
    )
    axes.scatter(places[:, 0], places[:, 1], s=2 * width**2, color="0.45", zorder=2)
    axes.scatter(
        places[true_nodes, 0], places[true_nodes, 1], s=6 * width**2, color=TRUTH_COLOUR, edgecolors="white", zorder=3
    )
    axes.margins(0.08)
    axes.set_axis_off()
    return figure
