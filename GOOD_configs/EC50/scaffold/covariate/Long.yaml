includes: [iSSD.yaml, ../../long.yaml]
settings: {edge_budget: 0.85}
