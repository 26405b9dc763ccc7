# Small enough for a CPU. Chosen on the assay split's validation set: docs/results.md has the grid.
model: {dim_hidden: 64, global_pool: mean, dropout_rate: 0.3}
train: {max_epoch: 6}
settings: {cosine_epochs: 3, patience: 0}
