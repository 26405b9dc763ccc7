"""Drawings of what a model keeps, the report, and the bridge to torch_geometric.explain."""
