includes: [../../backbone.yaml]
ood: {ood_alg: Control}
