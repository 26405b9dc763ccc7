includes: [backbone.yaml]
settings: {spurious_percent: 50, diversity_weight: 0.01, pretrain_epochs: 0}
