includes: [../../backbone.yaml]
dataset: {domain: bias40x2, shift_type: concept}
ood: {ood_alg: LiSA}
