"""BPMN processes: the model, its formats, its lint, its criteria and its diagram."""
