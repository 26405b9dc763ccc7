includes: [base.yaml]
model: {model_name: MaskedvGIN}
