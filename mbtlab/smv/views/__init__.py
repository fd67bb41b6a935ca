"""How an SMV model and its tests look."""
