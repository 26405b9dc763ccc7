includes: [../base.yaml]
dataset: {dataset_name: GOODCMNIST}
model: {model_name: vGIN, model_layer: 5}
train: {max_epoch: 500, train_bs: 128, mile_stones: [300]}
