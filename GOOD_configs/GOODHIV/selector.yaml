includes: [backbone.yaml]
settings: {edge_budget: 0.75, spurious_percent: 50}
