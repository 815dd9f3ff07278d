"""Small tools that every part shares: checks on input, size limits and progress."""

from simbook.support import matrices

__all__ = ["matrices"]
