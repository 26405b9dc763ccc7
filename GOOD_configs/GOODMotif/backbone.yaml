includes: [base.yaml, ../backbone.yaml]
model: {model_layer: 3, dim_hidden: 64, global_pool: max}
train: {max_epoch: 20}
settings: {cosine_epochs: 10}
