# Our recipe with random-walk return probabilities as node features.
includes: [../../selector.yaml, WalksControl.yaml]
ood: {ood_alg: iSSD}
