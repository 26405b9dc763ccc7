includes: [Control.yaml, ../../reported.yaml]
