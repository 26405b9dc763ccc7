ood: {ood_alg: VREx, ood_param: 10.0}  # penalty weight
