"""What pictures and HTML are made with."""
