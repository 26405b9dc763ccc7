includes: [base.yaml, ../backbone.yaml]
model: {model_name: MaskedGCN, model_layer: 3, dim_hidden: 64}
train: {lr: 0.01, num_steps: 5}
settings: {weight_average: 0.0}
