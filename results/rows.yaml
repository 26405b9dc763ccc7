# Every measured row. FOLDER/CELL: {NAME: CONFIG ARGUMENTS} stands for the command
#   good-issd sweep GOOD_configs/CELL/CONFIG.yaml ARGUMENTS
# whose results are kept in FOLDER/CELL/NAME. They need GOOD 1.1.1, unless the name ends in "-on-0.1.0".
runs/GOODMotif/basis/covariate:
  iSSD: iSSD --rounds 1 2 3 4
  Released: Released --rounds 1 2 3 4
  Printed: Printed --rounds 1 2 3 4
  Control: Control --rounds 1 2 3 4
  iSSD-on-0.1.0: iSSD --rounds 1 2 3 4
  Control-on-0.1.0: Control --rounds 1 2 3 4
  Walks: Walks --rounds 4 5 6 7
  WalksControl: WalksControl --rounds 4 5 6 7
  DropEdge: DropEdge --rounds 1 2 3 4
  LiSA: LiSA --rounds 1 2 3 4 --set inner_steps=1
  IRM: Control --rounds 1 2 3 4 --ood_alg IRM --ood_param 1
  VREx: Control --rounds 1 2 3 4 --ood_alg VREx --ood_param 100
  GroupDRO: Control --rounds 1 2 3 4 --ood_alg GroupDRO --ood_param 0.001
  GSAT: Control --rounds 1 2 3 4 --ood_alg GSAT --model_name GSATGIN --ood_param 1 --extra_param true 2 0.5
  DIR: Control --rounds 1 2 3 4 --ood_alg DIR --model_name DIRGIN --ood_param 0.7 --extra_param 0.01
  CIGA: Control --rounds 1 2 3 4 --ood_alg CIGA --model_name CIGAGIN --ood_param 0.3 --extra_param 2
  Released-no-budget: Released --rounds 1 2 3 4 --set budget_weight=0
  Released-no-diversity: Released --rounds 1 2 3 4 --set diversity_weight=0
  Released-no-pretraining: Released --rounds 1 2 3 4 --set pretrain_epochs=0
  Released-gcn: Released --rounds 1 2 3 4 --set model_name=MaskedGCN
  Released-gcn-selector: Released --rounds 1 2 3 4 --set selector=gcn
  Released-budget-0.5: Released --rounds 1 2 3 4 --set edge_budget=0.5
  Released-budget-0.75: Released --rounds 1 2 3 4 --set edge_budget=0.75
  Released-percent-50: Released --rounds 1 2 3 4 --set spurious_percent=50
  Released-percent-70: Released --rounds 1 2 3 4 --set spurious_percent=70
  Released-sum-readout: Released --rounds 1 2 3 4 --set global_pool=sum
  Released-unit-readout: Released --rounds 1 2 3 4 --set global_pool=unit
  Released-width-128: Released --rounds 1 2 3 4 --set dim_hidden=128
  Released-plain-schedule: Released --rounds 1 2 3 4 --set weight_average=0 cosine_epochs=0 select_on=score

runs/GOODMotif/size/covariate:
  iSSD: iSSD --rounds 4 5 6 7
  Released: Released --rounds 4 5 6 7
  Printed: Printed --rounds 4 5 6 7
  Control: Control --rounds 4 5 6 7
  Control-no-layer-norm: Control --rounds 4 5 6 7 --set layer_norm=false
  Walks: Walks --rounds 4 5 6 7
  WalksControl: WalksControl --rounds 4 5 6 7

runs/BBBP/scaffold/covariate:
  Reported: Reported --rounds 4 5 6 7
  ReportedControl: ReportedControl --rounds 4 5 6 7
  iSSD: iSSD --rounds 4 5 6 7
  Control: Control --rounds 4 5 6 7
  iSSD-unit-readout: iSSD --rounds 4 5 6 7 --set global_pool=unit
  Control-unit-readout: Control --rounds 4 5 6 7 --set global_pool=unit
  DropEdge: DropEdge --rounds 4 5 6 7
  LiSA: LiSA --rounds 4 5 6 7 --set inner_steps=2
  IRM: ReportedControl --rounds 4 5 6 7 --ood_alg IRM --ood_param 0.1
  VREx: ReportedControl --rounds 4 5 6 7 --ood_alg VREx --ood_param 10
  GroupDRO: ReportedControl --rounds 4 5 6 7 --ood_alg GroupDRO --ood_param 0.01
  GSAT: ReportedControl --rounds 4 5 6 7 --ood_alg GSAT --model_name GSATvGIN --ood_param 1 --extra_param true 5 0.5
  DIR: ReportedControl --rounds 4 5 6 7 --ood_alg DIR --model_name DIRvGIN --ood_param 0.8 --extra_param 0.01
  CIGA: ReportedControl --rounds 4 5 6 7 --ood_alg CIGA --model_name CIGAvGIN --ood_param 0.8 --extra_param 2

runs/GOODHIV/scaffold/covariate:
  Long: Long --rounds 4 5 6 7
  LongControl: LongControl --rounds 4 5 6 7
  Reported: Reported --rounds 4 5 6 7
  ReportedControl: ReportedControl --rounds 4 5 6 7

runs/GOODHIV/size/covariate:
  Long: Long --rounds 4 5 6 7
  LongControl: LongControl --rounds 4 5 6 7
  Reported: Reported --rounds 4 5 6 7
  ReportedControl: ReportedControl --rounds 4 5 6 7

runs/GOODHIV/size/concept:
  Long: Long --rounds 4 5 6 7
  LongControl: LongControl --rounds 4 5 6 7
  Reported: Reported --rounds 4 5
  ReportedControl: ReportedControl --rounds 4 5

runs/SpuriousMotif/bias40/concept:
  Long: Long --rounds 4 5 6 7
  LongControl: LongControl --rounds 4 5 6 7
  Reported: Reported --rounds 4 5
  ReportedControl: ReportedControl --rounds 4 5

runs/SpuriousMotif/bias60/concept:
  Recipe: Long --rounds 4 5 6 7 --set objective=printed unselected=randomised spurious_percent=50 budget_weight=2 diversity_weight=0.1 selector_layers=3 edge_budget=0.33
  Long: Long --rounds 4 5 6 7
  LongControl: LongControl --rounds 4 5 6 7
  Reported: Reported --rounds 4 5
  ReportedControl: ReportedControl --rounds 4 5

runs/SpuriousMotif/bias40x2/concept:
  Long: Long --rounds 4 5 6 7
  LongControl: LongControl --rounds 4 5 6 7
  Reported: Reported --rounds 4 5
  ReportedControl: ReportedControl --rounds 4 5

runs/SpuriousMotif/bias60x2/concept:
  Long: Long --rounds 4 5 6 7
  LongControl: LongControl --rounds 4 5 6 7
  Reported: Reported --rounds 4 5
  ReportedControl: ReportedControl --rounds 4 5

runs/SpuriousMotif/bias90x2/concept:
  Long: Long --rounds 4 5 6 7
  LongControl: LongControl --rounds 4 5 6 7
  Reported: Reported --rounds 4 5
  ReportedControl: ReportedControl --rounds 4 5

runs/BBBP/size/covariate:
  Reported: Reported --rounds 4 5 6 7
  ReportedControl: ReportedControl --rounds 4 5 6 7
  iSSD-unit-readout: iSSD --rounds 4 5 6 7 --set global_pool=unit
  Control-unit-readout: Control --rounds 4 5 6 7 --set global_pool=unit

runs/EC50/assay/covariate:
  Long: Long --rounds 4 5 6 7
  LongControl: LongControl --rounds 4 5 6 7
  Reported: Reported --rounds 4 5 6 7
  ReportedControl: ReportedControl --rounds 4 5 6 7

runs/EC50/scaffold/covariate:
  Long: Long --rounds 4 5 6 7
  LongControl: LongControl --rounds 4 5 6 7
  Reported: Reported --rounds 4 5 6 7
  ReportedControl: ReportedControl --rounds 4 5 6 7

runs/EC50/size/covariate:
  Long: Long --rounds 4 5 6 7
  LongControl: LongControl --rounds 4 5 6 7
  Reported: Reported --rounds 4 5 6 7
  ReportedControl: ReportedControl --rounds 4 5 6 7

runs/MUTAG/size/covariate:
  LiSA: LiSA --rounds 4 5 6 7 --set inner_steps=3
  Control: Control --rounds 4 5 6 7

runs/TwitchExplicit/language/covariate:
  LiSA-K1: LiSA --rounds 4 5 6 7 --set inner_steps=3 generators=1
  LiSA-K3: LiSA --rounds 4 5 6 7 --set inner_steps=3 generators=3
  LiSA-K5: LiSA --rounds 4 5 6 7 --set inner_steps=3 generators=5
  Control: Control --rounds 4 5 6 7

tuning/BBBP/scaffold/covariate:
  LiSA-variance: LiSA --rounds 1 2 --set max_epoch=10 inner_steps=2 diversity=variance
  LiSA-energy: LiSA --rounds 1 2 --set max_epoch=10 inner_steps=2 diversity=energy
  Control-sum-0: Control --rounds 1 2 --set global_pool=sum dropout_rate=0
  Control-sum-0.5: Control --rounds 1 2 --set global_pool=sum dropout_rate=0.5
  Control-mean-0: Control --rounds 1 2 --set global_pool=mean dropout_rate=0
  Control-mean-0.5: Control --rounds 1 2 --set global_pool=mean dropout_rate=0.5
  iSSD-0.75-0.001: iSSD --rounds 1 2 --set global_pool=mean dropout_rate=0.5 edge_budget=0.75 diversity_weight=0.001
  iSSD-0.75-0.01: iSSD --rounds 1 2 --set global_pool=mean dropout_rate=0.5 edge_budget=0.75 diversity_weight=0.01
  iSSD-0.85-0.001: iSSD --rounds 1 2 --set global_pool=mean dropout_rate=0.5 edge_budget=0.85 diversity_weight=0.001
  iSSD-0.85-0.01: iSSD --rounds 1 2 --set global_pool=mean dropout_rate=0.5 edge_budget=0.85 diversity_weight=0.01

tuning/BBBP/size/covariate:
  Control-sum-0: Control --rounds 1 2 --set global_pool=sum dropout_rate=0
  Control-sum-0.5: Control --rounds 1 2 --set global_pool=sum dropout_rate=0.5
  Control-mean-0: Control --rounds 1 2 --set global_pool=mean dropout_rate=0
  Control-mean-0.5: Control --rounds 1 2 --set global_pool=mean dropout_rate=0.5

tuning/EC50/assay/covariate:
  Control-sum-0: Control --rounds 1 --set dim_hidden=64 max_epoch=10 cosine_epochs=5 patience=0 global_pool=sum dropout_rate=0
  Control-sum-0.3: Control --rounds 1 --set dim_hidden=64 max_epoch=10 cosine_epochs=5 patience=0 global_pool=sum dropout_rate=0.3
  Control-mean-0: Control --rounds 1 --set dim_hidden=64 max_epoch=10 cosine_epochs=5 patience=0 global_pool=mean dropout_rate=0
  Control-mean-0.3: Control --rounds 1 --set dim_hidden=64 max_epoch=10 cosine_epochs=5 patience=0 global_pool=mean dropout_rate=0.3
  iSSD-0.75-0.001: iSSD --rounds 1 --set dim_hidden=64 max_epoch=6 cosine_epochs=3 patience=0 global_pool=mean dropout_rate=0.3 pretrain_epochs=2 edge_budget=0.75 diversity_weight=0.001
  iSSD-0.75-0.01: iSSD --rounds 1 --set dim_hidden=64 max_epoch=6 cosine_epochs=3 patience=0 global_pool=mean dropout_rate=0.3 pretrain_epochs=2 edge_budget=0.75 diversity_weight=0.01
  iSSD-0.85-0.001: iSSD --rounds 1 --set dim_hidden=64 max_epoch=6 cosine_epochs=3 patience=0 global_pool=mean dropout_rate=0.3 pretrain_epochs=2 edge_budget=0.85 diversity_weight=0.001
  iSSD-0.85-0.01: iSSD --rounds 1 --set dim_hidden=64 max_epoch=6 cosine_epochs=3 patience=0 global_pool=mean dropout_rate=0.3 pretrain_epochs=2 edge_budget=0.85 diversity_weight=0.01

tuning/SpuriousMotif/bias60/concept:
  Control-mean: Control --rounds 1 --set max_epoch=20 cosine_epochs=10 patience=0 model_layer=4 global_pool=mean layer_norm=false
  Control-mean-layer-norm: Control --rounds 1 --set max_epoch=20 cosine_epochs=10 patience=0 model_layer=4 global_pool=mean layer_norm=true
  Control-max: Control --rounds 1 --set max_epoch=20 cosine_epochs=10 patience=0 model_layer=4 global_pool=max layer_norm=false
  Control-max-layer-norm: Control --rounds 1 --set max_epoch=20 cosine_epochs=10 patience=0 model_layer=4 global_pool=max layer_norm=true
  Control-unit: Control --rounds 1 --set max_epoch=20 cosine_epochs=10 patience=0 model_layer=4 global_pool=unit layer_norm=false
  Control-unit-layer-norm: Control --rounds 1 --set max_epoch=20 cosine_epochs=10 patience=0 model_layer=4 global_pool=unit layer_norm=true
  Released-0.75: iSSD --rounds 1 --set max_epoch=12 cosine_epochs=6 patience=0 model_layer=4 global_pool=max layer_norm=true pretrain_epochs=4 edge_budget=0.75
  Released-0.85: iSSD --rounds 1 --set max_epoch=12 cosine_epochs=6 patience=0 model_layer=4 global_pool=max layer_norm=true pretrain_epochs=4 edge_budget=0.85
  Recipe-0.2: iSSD --rounds 1 --set max_epoch=12 cosine_epochs=6 patience=0 model_layer=4 global_pool=max layer_norm=true objective=printed unselected=randomised spurious_percent=50 budget_weight=2 diversity_weight=0.1 selector_layers=3 pretrain_epochs=2 edge_budget=0.2
  Recipe-0.33: iSSD --rounds 1 --set max_epoch=12 cosine_epochs=6 patience=0 model_layer=4 global_pool=max layer_norm=true objective=printed unselected=randomised spurious_percent=50 budget_weight=2 diversity_weight=0.1 selector_layers=3 pretrain_epochs=2 edge_budget=0.33
  Released-0.85-long: iSSD --rounds 1 --set max_epoch=20 cosine_epochs=10 patience=0 model_layer=4 global_pool=max layer_norm=true pretrain_epochs=4 edge_budget=0.85
  Recipe-0.33-long: iSSD --rounds 1 --set max_epoch=20 cosine_epochs=10 patience=0 model_layer=4 global_pool=max layer_norm=true objective=printed unselected=randomised spurious_percent=50 budget_weight=2 diversity_weight=0.1 selector_layers=3 pretrain_epochs=4 edge_budget=0.33

tuning/GOODHIV/scaffold/covariate:
  Control-sum: ReportedControl --rounds 1 --set global_pool=sum
  Control-max: ReportedControl --rounds 1 --set global_pool=max
  Control-unit: ReportedControl --rounds 1 --set global_pool=unit

tuning/GOODHIV/size/covariate:
  Control-sum: ReportedControl --rounds 1 --set global_pool=sum
  Control-max: ReportedControl --rounds 1 --set global_pool=max
  Control-unit: ReportedControl --rounds 1 --set global_pool=unit

tuning/GOODHIV/size/concept:
  Control-sum: ReportedControl --rounds 1 --set global_pool=sum
  Control-max: ReportedControl --rounds 1 --set global_pool=max
  Control-unit: ReportedControl --rounds 1 --set global_pool=unit
