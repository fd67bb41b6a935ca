"""How partitions and designs look."""
