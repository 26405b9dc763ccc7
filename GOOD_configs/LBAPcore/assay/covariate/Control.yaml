includes: [../../backbone.yaml]
dataset: {domain: assay, shift_type: covariate}
ood: {ood_alg: Control}
