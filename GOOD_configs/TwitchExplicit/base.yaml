includes: [../base.yaml]
dataset: {dataset_name: TwitchExplicit}
model: {model_name: GCN}
train: {max_epoch: 100}
