"""Han & Ciravegna's Figure 3: one event's counts, with the windows that each detector flags."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.dates import ConciseDateFormatter
from matplotlib.figure import Figure

from hearsay.evaluation.onsets import LENGTH, Series
from hearsay.training.tracking.charts import png

SHOWN_SHARE = 0.95  # of the posts; the rest trickle in for weeks


def compare_detectors(event: str, stream: Series, flagged: Mapping[str, set[int]], onsets: Sequence[int]) -> bytes:
    indices = np.arange(stream.indices[0], stream.indices[-1] + 1)
    counts = np.bincount(stream.indices - indices[0], [window.posts for window in stream.windows])
    end = np.searchsorted(counts.cumsum(), SHOWN_SHARE * counts.sum()) + 1
    indices, counts = indices[:end], counts[:end]
    times = (indices * LENGTH).astype("datetime64[s]")

    figure = Figure((12, 2 * len(flagged) + 1), layout="constrained")
    for axes, (name, windows) in zip(figure.subplots(len(flagged), sharex=True), flagged.items(), strict=True):
        marked = np.isin(indices, list(windows))
        axes.plot(times, counts, color="0.55", linewidth=0.8, label="posts in 5 minutes")
        axes.plot(times[marked], counts[marked], "x", color="tab:red", markersize=5, label="flagged")
        if onsets:
            begun = times[np.isin(indices, onsets)]
            axes.plot(begun, np.zeros(len(begun)), "^", color="tab:blue", markersize=4, label="a rumour first appears")
        axes.set_title(f"{name}: {len(windows)} windows", loc="left", fontsize="medium")
    axes.xaxis.set_major_formatter(ConciseDateFormatter(axes.xaxis.get_major_locator()))
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return png(figure, f"{event}, up to {SHOWN_SHARE:.0%} of its posts")
