includes: [../base.yaml]
dataset: {dataset_name: BBBP}
model: {model_name: vGIN}
