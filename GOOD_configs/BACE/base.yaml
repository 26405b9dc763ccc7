includes: [../base.yaml]
dataset: {dataset_name: BACE}
model: {model_name: vGIN}
