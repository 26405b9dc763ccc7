model: {model_name: "CIGA{model}"}
ood: {ood_alg: CIGA, ood_param: 0.8, extra_param: [2]}  # causal ratio; contrastive weight
