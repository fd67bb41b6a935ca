"""Function nets and Petri nets: the model, its formats, its lint, its criteria and its diagram."""
