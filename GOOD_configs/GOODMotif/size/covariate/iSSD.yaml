includes: [../../selector.yaml]
dataset: {domain: size, shift_type: covariate}
ood: {ood_alg: iSSD}
