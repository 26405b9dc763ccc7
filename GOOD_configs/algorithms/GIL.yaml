model: {model_name: "GIL{model}"}
ood: {ood_alg: GIL, ood_param: 0.001, extra_param: [0.6, 3]}  # penalty weight; kept ratio, environments
