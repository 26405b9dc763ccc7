includes: [../../backbone.yaml]
dataset: {domain: color, shift_type: covariate}
ood: {ood_alg: LiSA}
