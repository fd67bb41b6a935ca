"""The criterion `faults`: a short suite that catches every seeded fault that a test can.

`herd` runs all the mutants beside the model. `walking` grows tests step by step, from the steps that `choices` offers,
toward the faults that are left. `planning` adds what only the solver can find, and proves the rest harmless.
"""
