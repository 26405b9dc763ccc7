includes: [../../backbone.yaml]
dataset: {domain: size, shift_type: concept}
ood: {ood_alg: Control}
