includes: [base.yaml, ../backbone.yaml]
