"""Bar charts as SVG paths."""

import numpy as np
from numpy.typing import NDArray


def bars(counts: NDArray[np.int64]) -> str:
    """One bar for each count, a unit apart, rising from y = 0 towards negative y. The SVG's viewBox scales them."""
    return "".join(f"M{place} 0v-{count}h.85V0" for place, count in enumerate(counts.tolist()) if count)
