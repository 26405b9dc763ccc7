model: {model_name: "DANN_{model}"}
ood: {ood_alg: DANN, ood_param: 0.1}  # penalty weight
