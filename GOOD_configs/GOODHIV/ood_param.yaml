# ood_param of GOOD's algorithms as GOOD 1.1.1 sets it, where that differs from ../algorithms.
scaffold/covariate: {IRM: 1.0, VREx: 100.0, GroupDRO: 0.1, DANN: 1.0, Mixup: 2.0}
scaffold/concept: {Coral: 0.01}
size/covariate: {IRM: 10.0, DANN: 0.01, Mixup: 2.0}
size/concept: {VREx: 1000.0, GroupDRO: 0.001, Coral: 0.01, DANN: 1.0}
