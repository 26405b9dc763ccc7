includes: [../../selector.yaml]
dataset: {domain: scaffold, shift_type: covariate}
ood: {ood_alg: iSSD}
