"""Times the contenders of one row in interleaved rounds."""

import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

import cltensor as clt
import numpy as np

from .contenders import Contender, Prepared, pytorch_on
from .rows import Row

ROUNDS = 5
SECONDS_PER_ROUND = 0.04
PAUSE = 0.04  # lets the last contender's threads stop spinning
SHORTEST_SAMPLE = 50e-6  # or the clock's own cost would show


@dataclass
class Timing:
    name: str
    op: str
    seconds: dict[str, float]  # by contender
    limit: dict[str, float]  # by device: the seconds that a copy of the row's bytes takes


def seconds_per_call(call: Callable[[], object], repeats: int) -> float:
    start = time.perf_counter()
    for _ in range(repeats):
        call()
    return (time.perf_counter() - start) / repeats


def time_round(call: Callable[[], object]) -> float:
    time.sleep(PAUSE)
    estimate = min(seconds_per_call(call, 1) for _ in range(2))
    repeats = max(1, round(SHORTEST_SAMPLE / estimate))
    samples = min(101, round(SECONDS_PER_ROUND / (estimate * repeats)))
    if samples < 1:
        return estimate
    return statistics.median(seconds_per_call(call, repeats) for _ in range(samples))


def measure(row: Row, contenders: dict[str, Contender], devices: list[str]) -> Timing:
    """The contenders that are named in `devices` are cltensor."""
    expected = pytorch_on("cpu", row).result()
    ready: dict[str, Prepared] = {}
    for name, prepare in contenders.items():
        prepared = prepare(row)
        if prepared is None:
            continue
        for _ in range(3):
            prepared.call()
        result = prepared.result()
        if result.dtype == expected.dtype and np.array_equal(result, expected):
            ready[name] = prepared
        elif name in devices:
            raise SystemExit(f"{row.name}: cltensor on {name} differs from PyTorch")
        else:
            print(f"{row.name}: {name} differs from PyTorch, and is left out", file=sys.stderr)

    moved = expected.nbytes + sum(array.nbytes for array in row.arrays)
    seconds: dict[str, list[float]] = {name: [] for name in ready}
    limits: dict[str, list[float]] = {device: [] for device in devices if row.op != "split"}
    for _ in range(ROUNDS):
        for name, prepared in ready.items():
            seconds[name].append(time_round(prepared.call))
            if name in limits:
                limits[name].append(moved / clt.copy_rate(moved, name))
    medians = [{k: statistics.median(v) for k, v in each.items()} for each in (seconds, limits)]
    return Timing(row.name, row.op, *medians)
