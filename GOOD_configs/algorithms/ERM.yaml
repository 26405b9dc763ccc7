ood: {ood_alg: ERM, ood_param: -1.0}
