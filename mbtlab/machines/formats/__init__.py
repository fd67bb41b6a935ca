"""State machines in other tools' formats. A valid file always loads, and what has no meaning here is named."""
