includes: [iSSD.yaml, ../../long.yaml]
