includes: [../../backbone.yaml]
dataset: {domain: bias90x2, shift_type: concept}
ood: {ood_alg: iSSD}
