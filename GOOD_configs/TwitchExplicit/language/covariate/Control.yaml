includes: [../../backbone.yaml]
dataset: {domain: language, shift_type: covariate}
ood: {ood_alg: Control}
