# With these features the motif is learnt sooner, so the schedule is shorter.
includes: [Control.yaml]
train: {max_epoch: 8}
settings: {walk_steps: 7, layer_norm: true, cosine_epochs: 4}
