"""What drives the system under test.

These modules need only the standard library and `gettext`, since an exported pytest file carries a copy of them.
"""
