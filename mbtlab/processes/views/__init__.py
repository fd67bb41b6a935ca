"""How a process looks."""
