"""Files in and out: bytes to text, sheets, XML and YAML, and the guard on writing."""
