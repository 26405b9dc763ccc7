includes: [../base.yaml]
dataset: {dataset_name: GOODPCBA}
model: {model_name: vGIN, model_layer: 5}
