includes: [../../backbone.yaml]
dataset: {domain: bias60x2, shift_type: concept}
ood: {ood_alg: iSSD}
