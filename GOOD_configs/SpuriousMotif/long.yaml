# Chosen at bias 0.6, on validation and on benchmarks/development_sizes.py: docs/results.md has the grid.
model: {model_layer: 4, global_pool: max}
train: {max_epoch: 20}
settings: {cosine_epochs: 10, patience: 0, layer_norm: true}
