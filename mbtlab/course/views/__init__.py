"""How marks and progress look."""
