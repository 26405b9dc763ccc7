includes: [../../backbone.yaml]
dataset: {domain: core_ic50_assay, shift_type: covariate}
ood: {ood_alg: Control}
