includes: [../base.yaml]
dataset: {dataset_name: GOODZINC}
model: {model_name: vGIN}
