includes: [Control.yaml, ../../long.yaml]
