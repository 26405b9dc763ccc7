includes: [../../backbone.yaml]
dataset: {domain: background, shift_type: covariate}
ood: {ood_alg: iSSD}
