ood: {ood_alg: IRM, ood_param: 0.1}  # penalty weight
