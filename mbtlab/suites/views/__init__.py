"""How suites and their results look."""
