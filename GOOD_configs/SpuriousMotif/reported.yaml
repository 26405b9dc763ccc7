# Few epochs, to fit a CPU. Not tuned.
train: {max_epoch: 10}
settings: {cosine_epochs: 5, patience: 0}
