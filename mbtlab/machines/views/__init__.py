"""How a machine looks."""
