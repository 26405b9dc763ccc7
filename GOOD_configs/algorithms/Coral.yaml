model: {model_name: "Coral_{model}"}
ood: {ood_alg: Coral, ood_param: 0.1}  # penalty weight
