"""The shortest walks that cover a set of items: the fewest steps, and then the fewest walks."""
