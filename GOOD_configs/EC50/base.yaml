includes: [../base.yaml]
dataset: {dataset_name: EC50}
