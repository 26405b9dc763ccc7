includes: [../base.yaml]
dataset: {dataset_name: GOODSST2}
model: {model_name: vGIN}
