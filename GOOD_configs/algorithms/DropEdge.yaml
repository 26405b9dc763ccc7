needs: [backbone.yaml]
ood: {ood_alg: DropEdge}
