# Chosen on validation: docs/results.md has the grid.
includes: [Control.yaml]
model: {global_pool: mean, dropout_rate: 0.5}
