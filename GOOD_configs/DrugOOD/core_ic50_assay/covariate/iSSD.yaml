includes: [../../selector.yaml]
dataset: {domain: core_ic50_assay, shift_type: covariate}
ood: {ood_alg: iSSD}
