includes: [../../selector.yaml]
dataset: {domain: basis, shift_type: concept}
ood: {ood_alg: iSSD}
