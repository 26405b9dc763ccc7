# The paper's grid of 324 cells, for `goodtl --sweep_root` and `good-issd sweep --grid`.
ood_param: [0.5, 0.75, 0.85]  # edge_budget
extra_param:
  - [50, 70, 90]              # spurious_percent
  - [10, 40]                  # budget_weight
  - [0.1, 0.01, 0.001]        # diversity_weight
  - [2, 3, 4]                 # selector_layers
  - [0, 2]                    # selector: 0 is gin, 1 vgin and 2 gcn
