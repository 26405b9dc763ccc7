# The objective and values of the authors' code, on the control's backbone.
includes: [Control.yaml]
ood: {ood_alg: iSSD}
settings: {pretrain_epochs: 4}
