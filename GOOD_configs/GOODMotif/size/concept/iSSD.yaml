includes: [../../selector.yaml]
dataset: {domain: size, shift_type: concept}
ood: {ood_alg: iSSD}
