includes: [Control.yaml]
ood: {ood_alg: DropEdge}
