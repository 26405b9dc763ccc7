# Our recipe: docs/method.md explains each choice. Released.yaml and Printed.yaml are the paper's two forms.
includes: [backbone.yaml]
settings:
  objective: printed
  unselected: randomised
  edge_budget: 0.33
  spurious_percent: 50
  budget_weight: 2
  diversity_weight: 0.1
  selector_layers: 3
  pretrain_epochs: 2
