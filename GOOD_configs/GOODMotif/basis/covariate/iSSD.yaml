includes: [../../selector.yaml]
dataset: {domain: basis, shift_type: covariate}
ood: {ood_alg: iSSD}
