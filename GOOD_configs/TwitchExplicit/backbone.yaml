includes: [base.yaml, ../backbone.yaml]
model: {model_name: MaskedGCN, model_layer: 2, dim_hidden: 32, dropout_rate: 0.5}
train: {lr: 0.01, weight_decay: 0.001, num_steps: 1}
settings: {weight_average: 0.0, patience: 20}
