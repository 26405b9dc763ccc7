includes: [../../backbone.yaml]
dataset: {domain: length, shift_type: covariate}
ood: {ood_alg: iSSD}
