includes: [base.yaml, ../backbone.yaml]
model: {model_name: MaskedvGIN, dim_hidden: 64}
