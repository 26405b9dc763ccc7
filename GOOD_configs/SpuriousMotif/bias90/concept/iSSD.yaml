includes: [../../backbone.yaml]
dataset: {domain: bias90, shift_type: concept}
ood: {ood_alg: iSSD}
