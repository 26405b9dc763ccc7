includes: [../../backbone.yaml]
dataset: {domain: basis, shift_type: covariate}
ood: {ood_alg: Control}
