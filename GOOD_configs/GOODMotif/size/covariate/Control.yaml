# Test graphs have hubs of degrees that training never shows; layer_norm keeps their embeddings in range.
includes: [../../backbone.yaml]
dataset: {domain: size, shift_type: covariate}
ood: {ood_alg: Control}
settings: {layer_norm: true}
