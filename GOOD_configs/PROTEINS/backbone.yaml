includes: [base.yaml, ../backbone.yaml]
model: {dim_hidden: 64, model_layer: 3, global_pool: mean}
