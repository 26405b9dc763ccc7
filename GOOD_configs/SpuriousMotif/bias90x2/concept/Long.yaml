includes: [iSSD.yaml, ../../long.yaml]
settings: {pretrain_epochs: 4}
