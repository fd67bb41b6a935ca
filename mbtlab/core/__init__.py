"""What every notation and engine builds on. It names no notation: `notation.py` is how it knows them."""
