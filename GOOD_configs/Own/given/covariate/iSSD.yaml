includes: [../../backbone.yaml]
ood: {ood_alg: iSSD}
settings: {edge_budget: 0.75, spurious_percent: 50}
