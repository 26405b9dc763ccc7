includes: [../../backbone.yaml]
ood: {ood_alg: LiSA}
settings: {inner_steps: 2}
