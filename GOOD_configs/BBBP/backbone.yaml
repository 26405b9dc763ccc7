includes: [base.yaml, ../backbone.yaml]
model: {model_name: MaskedvGIN, dim_hidden: 64}
train: {max_epoch: 30}
