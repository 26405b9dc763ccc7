includes: [../../backbone.yaml]
dataset: {domain: scaffold, shift_type: concept}
ood: {ood_alg: LiSA}
