# Small enough for a laptop. Validation accuracy saturates within three epochs, so its loss selects the epoch.
includes: [base.yaml, ../backbone.yaml]
model: {dim_hidden: 64, global_pool: max}
train: {max_epoch: 12}
settings: {cosine_epochs: 6, select_on: loss}
