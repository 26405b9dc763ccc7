# The predictor and schedule that iSSD, its control, LiSA and DropEdge share: the paper's, from its Appendix H.2.
model: {model_name: MaskedGIN, model_layer: 4, dim_hidden: 128, global_pool: sum, dropout_rate: 0.0}
train: {max_epoch: 100, train_bs: 64, mile_stones: []}
settings: {weight_average: 0.99}
