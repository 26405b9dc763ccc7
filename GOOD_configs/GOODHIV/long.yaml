# Half the paper's width, to fit a CPU. The readout was chosen on validation: docs/results.md has the grid.
model: {dim_hidden: 64, global_pool: unit}
train: {max_epoch: 20}
settings: {cosine_epochs: 10, patience: 0}
