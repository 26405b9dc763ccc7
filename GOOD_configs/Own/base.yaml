# `good-issd fit`: every algorithm gets this size and schedule.
includes: [../base.yaml]
dataset: {dataset_name: Own, domain: given}
model: {model_name: vGIN, dim_hidden: 64, dropout_rate: 0.0}
train: {max_epoch: 50, mile_stones: []}
settings: {weight_average: 0.99}
