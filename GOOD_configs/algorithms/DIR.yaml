model: {model_name: "DIR{model}"}
ood: {ood_alg: DIR, ood_param: 0.8, extra_param: [0.01]}  # causal ratio; penalty weight
