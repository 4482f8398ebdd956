"""What an exported model holds: a network in verifier.onnx, and in verifier.json the signals that it reads."""

from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np

from hearsay.scoring.signals import Signals
from hearsay.scoring.verdicts import Calibration
from hearsay.stories.layout import Floats, Indices

FORMAT = 2
_ROWS_AT_ONCE = 1024  # bounds the memory of the inputs and of the layers between

Network = Callable[[dict[str, Floats]], dict[str, Floats]]


class Column(msgspec.Struct, frozen=True, array_like=True):
    """A signal as a network reads it: less `centre`, times `scale`."""

    signal: str
    centre: float = 0
    scale: float = 1
    width: int = 1


class Input(msgspec.Struct, frozen=True, dict=True):
    columns: tuple[Column, ...]
    unknown: float = 0  # what stands for a value that is not known, or a signal that this release does not have

    @property
    def width(self) -> int:
        return sum(column.width for column in self.columns)

    def matrix(self, signals: Signals, rows: Indices) -> Floats:
        values, start = np.full((len(rows), self.width), np.nan, np.float32), 0
        for column in self.columns:
            if column.signal in signals:
                values[:, start : start + column.width] = signals[column.signal][rows].reshape(-1, column.width)
            start += column.width
        centres, scales = self._standard
        return np.where(np.isnan(values), self.unknown, (values - centres) * scales)

    @cached_property
    def _standard(self) -> Floats:
        pairs = np.array([(column.centre, column.scale) for column in self.columns], np.float32)
        return np.repeat(pairs, [column.width for column in self.columns], axis=0).T


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    """verifier.json."""

    hearsay: int = FORMAT
    kind: str = "stories"
    heads: tuple[str, ...]  # those that had labels to learn from
    inputs: dict[str, Input]
    smoothing: float  # the share of a claim's detection logits that comes from the claims like it
    calibration: Calibration


def run(network: Network, inputs: Mapping[str, Input], signals: Signals, rows: Indices) -> dict[str, Floats]:
    """Every head's output for these rows."""
    pieces = np.array_split(rows, -(-len(rows) // _ROWS_AT_ONCE))
    outputs = [network({name: each.matrix(signals, piece) for name, each in inputs.items()}) for piece in pieces]
    return {name: np.concatenate([piece[name] for piece in outputs]) for name in outputs[0]}


def open_network(path: Path) -> Network:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the network is too small to share out, and idle threads spin
    options.enable_cpu_mem_arena = False  # an arena would keep what the largest input needed
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    names = [output.name for output in session.get_outputs()]
    return lambda inputs: dict(zip(names, session.run(names, inputs), strict=True))
