"""Giving freed memory back to the system."""

import ctypes
import sys


def trim() -> None:
    """Loading a model, and tokenising, leave holes in the heap that are too small for the arrays that follow."""
    if sys.platform == "linux":
        ctypes.CDLL(None).malloc_trim(0)
