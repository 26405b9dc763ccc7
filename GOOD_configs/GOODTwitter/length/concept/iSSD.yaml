includes: [../../backbone.yaml]
dataset: {domain: length, shift_type: concept}
ood: {ood_alg: iSSD}
