includes: [iSSD.yaml, ../../reported.yaml]
settings: {edge_budget: 0.85, pretrain_epochs: 2}
