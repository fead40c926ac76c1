"""Compares a result with the expected one, in order: type, shape, labels, values."""

from polylab.compare.rules import Mismatch, Place, Tolerance, spelling
from polylab.compare.values import agrees, compare

__all__ = ["Mismatch", "Place", "Tolerance", "agrees", "compare", "spelling"]
