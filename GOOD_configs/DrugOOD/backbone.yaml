includes: [base.yaml, ../backbone.yaml]
settings: {patience: 10}
