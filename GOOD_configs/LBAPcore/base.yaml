includes: [../base.yaml]
dataset: {dataset_name: LBAPcore}
model: {model_name: vGIN}
