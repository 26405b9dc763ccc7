# Half the paper's width and few epochs, to fit a CPU. Not tuned.
model: {dim_hidden: 64}
train: {max_epoch: 8}
settings: {cosine_epochs: 4}
