includes: [../../selector.yaml, Control.yaml]
ood: {ood_alg: iSSD}
