# Defaults under every config. They follow GOOD's protocol, and list every key that a flag can set.
task: train
random_seed: 123
exp_round: null
log_file: default
gpu_idx: 0
ckpt_root: null
ckpt_dir: null
save_tag: null
clean_save: true
pytest: false
pipeline: Pipeline
num_workers: 0
dataset:
  dataset_name: null
  domain: null
  shift_type: covariate
  dataloader_name: BaseDataLoader
  dataset_root: null
  generate: false
  dim_node: null
  dim_edge: null
  num_classes: null
  num_envs: null
model:
  model_name: GIN
  model_layer: 3
  dim_hidden: 300
  dim_ffn: 300
  global_pool: mean
  dropout_rate: 0.5
train:
  max_epoch: 200
  lr: 0.001
  mile_stones: [150]
  weight_decay: 0.0
  train_bs: 32
  val_bs: 256
  test_bs: 256
  num_steps: 10
  save_gap: 10
  tr_ctn: false
  ctn_epoch: 0
  epoch: 0
  alpha: 0.2
  stage_stones: []
ood:
  ood_alg: null
  ood_param: null
  extra_param: null
settings: {}
