# The tuned backbone, for the paper's ten epochs of pretraining and ten more.
includes: [reported.yaml]
train: {max_epoch: 20}
settings: {cosine_epochs: 10}
