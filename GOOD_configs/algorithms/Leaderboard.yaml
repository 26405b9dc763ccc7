# iSSD under GOOD's leaderboard protocol: the size, schedule and selection rule of the data set's base.yaml.
model: {model_name: "Masked{model}"}
ood: {ood_alg: iSSD}
