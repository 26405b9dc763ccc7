includes: [../../backbone.yaml]
dataset: {domain: bias40, shift_type: concept}
ood: {ood_alg: iSSD}
