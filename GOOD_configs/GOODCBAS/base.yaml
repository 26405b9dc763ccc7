includes: [../base.yaml]
dataset: {dataset_name: GOODCBAS}
model: {model_name: GCN}
train: {lr: 0.003, mile_stones: [200]}
