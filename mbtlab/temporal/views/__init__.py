"""How verdicts and fixed points look."""
