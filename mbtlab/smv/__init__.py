"""Models in the language of NuSMV: reading and encoding them, and tests from trap properties."""
