model: {model_name: "GSAT{model}"}
ood: {ood_alg: GSAT, ood_param: 1.0, extra_param: [true, 20, 0.5]}  # loss weight; edge attention, decay interval, final r
