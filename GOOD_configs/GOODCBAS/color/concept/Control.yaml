includes: [../../backbone.yaml]
dataset: {domain: color, shift_type: concept}
ood: {ood_alg: Control}
