"""The commands: one thin module a verb. Nothing heavy is imported until a verb runs."""
