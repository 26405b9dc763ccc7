ood: {ood_alg: GroupDRO, ood_param: 0.01}  # step size
