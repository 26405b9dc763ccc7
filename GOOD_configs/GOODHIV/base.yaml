includes: [../base.yaml]
dataset: {dataset_name: GOODHIV}
model: {model_name: vGIN}
