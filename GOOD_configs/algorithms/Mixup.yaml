model: {model_name: "Mixup_{model}"}
ood: {ood_alg: Mixup, ood_param: 0.4}  # the Beta distribution's parameter
