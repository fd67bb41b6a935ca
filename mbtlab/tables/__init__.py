"""Decision tables: the model, its formats, its lint, its criteria and its pictures."""
