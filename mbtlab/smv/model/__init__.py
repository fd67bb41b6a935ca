"""An SMV model, with its modules flattened."""

from mbtlab.smv.model.structure import Smv

__all__ = ["Smv"]
