includes: [base.yaml, ../backbone.yaml]
model: {model_name: MaskedvGIN, global_pool: mean}
