# Equations 4 to 7, 10 and 11 as printed, on the control's backbone.
includes: [Released.yaml]
settings: {objective: printed, budget_weight: 40, diversity_weight: 0.1}
