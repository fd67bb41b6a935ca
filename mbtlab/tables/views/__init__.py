"""How a table and its results look."""
