includes: [../../backbone.yaml]
dataset: {domain: bias60, shift_type: concept}
ood: {ood_alg: LiSA}
