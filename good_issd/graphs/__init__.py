"""Graph structure as tensors: batching, sparse products, per-graph operations and featurisers."""
