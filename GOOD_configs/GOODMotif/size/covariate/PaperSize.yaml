# The backbone and schedule of the paper's Appendix H.2.
includes: [../../base.yaml, ../../../backbone.yaml]
dataset: {domain: size, shift_type: covariate}
model: {dim_hidden: 300}
ood: {ood_alg: iSSD}
settings: {patience: 10, weight_average: 0.0}
