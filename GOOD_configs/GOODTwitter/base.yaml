includes: [../base.yaml]
dataset: {dataset_name: GOODTwitter}
model: {model_name: vGIN}
