includes: [iSSD.yaml, ReportedControl.yaml]
ood: {ood_alg: iSSD}
settings: {diversity_weight: 0.001}
