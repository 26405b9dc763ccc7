includes: [../base.yaml]
dataset: {dataset_name: GOODMotif}
