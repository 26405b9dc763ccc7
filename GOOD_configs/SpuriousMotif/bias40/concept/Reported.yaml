includes: [iSSD.yaml, ../../reported.yaml]
settings: {pretrain_epochs: 4}
