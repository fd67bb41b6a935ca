"""How models, and the results that the core finds, look."""
