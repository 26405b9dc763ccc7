includes: [../../backbone.yaml]
dataset: {domain: language, shift_type: covariate}
ood: {ood_alg: LiSA}
settings: {variance_weight: 1.0, inner_steps: 10}
