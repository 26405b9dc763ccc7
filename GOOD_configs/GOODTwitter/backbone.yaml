includes: [base.yaml, ../backbone.yaml]
model: {global_pool: mean}
