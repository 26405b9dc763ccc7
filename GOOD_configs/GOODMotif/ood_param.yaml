# ood_param of GOOD's algorithms as GOOD 1.1.1 sets it, where that differs from ../algorithms.
basis/covariate: {VREx: 1000.0, GroupDRO: 0.001, Coral: 1.0, DANN: 0.01, Mixup: 2.0, DIR: 0.25, CIGA: 0.3}
basis/concept: {VREx: 1000.0, GroupDRO: 0.001, DIR: 0.3, CIGA: 0.3}
size/covariate: {VREx: 100.0, GroupDRO: 0.1, Coral: 1.0, Mixup: 1.0, DIR: 0.25, CIGA: 0.25}
size/concept: {Coral: 0.01, DIR: 0.3, CIGA: 0.3}
