"""Times the contenders of one row in interleaved rounds."""

import gc
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import cltensor as clt
import torch

from .contenders import Contender, Prepared, pytorch_on
from .draws import Row

SECONDS_PER_ROUND = 0.04
PAUSE = 0.04  # lets the last contender's threads stop spinning
SHORTEST_SAMPLE = 50e-6  # or the clock's own cost would show
FEWEST_QUEUED, MOST_QUEUED = 8, 500  # calls before one wait
ROUNDED_FAMILIES = (
    "products",
    "functions",
    "reductions",
    "pooling",
    "fusion",
    "extremes",
    "attention",
)


@dataclass
class Timing:
    name: str
    op: str
    family: str
    is_large: bool  # a tensor has 4 million elements or more
    seconds: dict[str, float]  # by contender
    limit: dict[str, float]  # by device: the seconds that a copy of the row's bytes takes
    queued_seconds: dict[str, float]  # by contender: a call's share of many that have one wait

    def as_queued(self) -> "Timing":
        """A contender that has no queue keeps its one time."""
        return replace(self, seconds=self.seconds | self.queued_seconds)


def seconds_per_call(call: Callable[[], object], repeats: int) -> float:
    start = time.perf_counter()
    for _ in range(repeats):
        call()
    return (time.perf_counter() - start) / repeats


def time_round(call: Callable[[], object]) -> float:
    time.sleep(PAUSE)
    estimate = seconds_per_call(call, 1)
    if estimate > SECONDS_PER_ROUND:
        return estimate
    estimate = min(estimate, seconds_per_call(call, 1))
    repeats = max(1, round(SHORTEST_SAMPLE / estimate))
    samples = min(101, round(SECONDS_PER_ROUND / (estimate * repeats)))
    return statistics.median(seconds_per_call(call, repeats) for _ in range(samples))


def time_queued(call: Callable[[], object], wait: Callable[[], object], alone: float) -> float:
    """As a model runs its ops: one is launched while the device works on those before it."""
    repeats = min(max(round(SECONDS_PER_ROUND / alone), FEWEST_QUEUED), MOST_QUEUED)
    start = time.perf_counter()
    for _ in range(repeats):
        call()
    wait()
    return (time.perf_counter() - start) / repeats


def tensors_of(result: Any) -> list[Any]:
    several = result if isinstance(result, tuple | list) else [result]
    return [(x if hasattr(x, "__dlpack__") else torch.tensor(x)) for x in several]


def agrees(row: Row, result: Any, expected: list[Any]) -> bool:
    """Exactly, or for the families whose results are rounded many times, closely."""
    got = [torch.from_dlpack(x).cpu() for x in tensors_of(result)]
    if [(x.dtype, x.shape) for x in got] != [(x.dtype, x.shape) for x in expected]:
        return False
    for actual, wanted in zip(got, expected, strict=True):
        slack = 0.0
        if wanted.is_floating_point() and row.family in ROUNDED_FAMILIES:
            slack = max(torch.finfo(wanted.dtype).eps, 1e-4 if row.op in ("sum", "mean") else 1e-5)
        scale = float(wanted.nan_to_num(0).abs().max()) if slack else 0
        if not torch.allclose(actual, wanted, slack, slack * max(scale, 1e-2), equal_nan=True):
            return False
    return True


def expected_results(row: Row) -> list[Any]:
    reference = row
    if row.op == "floor_divide" and row.tensors[0].element_size() == 2:
        # PyTorch rounds each step to 16 bits, and cltensor only the last: see docs/semantics.md.
        reference = replace(row, operands=[x.float() for x in row.operands])
    prepared = pytorch_on("cpu", reference)
    assert prepared
    results = tensors_of(prepared.result())
    return results if reference is row else [results[0].to(row.tensors[0].dtype)]


def measure(
    row: Row, contenders: dict[str, Contender], devices: list[str], rounds: int, queues: bool
) -> Timing:
    """The contenders that are named in `devices` are cltensor."""
    gc.collect()  # peers hold the last row's tensors in cycles
    row = replace(row, operands=row.draw())
    expected = expected_results(row)
    ready: dict[str, Prepared] = {}
    for name, prepare in contenders.items():
        try:
            prepared = prepare(row)
            if prepared is None:
                continue
            # Tiny steps get OpenCL kernels of their own after 64 calls.
            for _ in range(70 if name in devices and row.op == "yolo" else 2):
                prepared.call_and_wait()
        except Exception as error:
            if name in devices:
                raise
            print(f"{row.name}: {name} fails, and is left out: {error!r:.200}", file=sys.stderr)
            continue
        if name == "PyTorch" or agrees(row, prepared.result(), expected):
            ready[name] = prepared
        elif name in devices:
            raise SystemExit(f"{row.name}: cltensor on {name} differs from PyTorch")
        else:
            print(f"{row.name}: {name} differs from PyTorch, and is left out", file=sys.stderr)

    for prepared in ready.values():
        if prepared.wait:
            prepared.wait()  # the check of its result may have left work in the queue

    tensors = [*expected, *row.tensors]
    moved = sum(tensor.nbytes for tensor in tensors)
    moves_once = row.op != "split" and row.family != "examples"
    seconds: dict[str, list[float]] = {name: [] for name in ready}
    limits: dict[str, list[float]] = {device: [] for device in devices if moves_once}
    queued: dict[str, list[float]] = {name: [] for name in ready if queues and ready[name].wait}
    for _ in range(rounds):
        for name, prepared in ready.items():
            time_itself = prepared.time_itself
            alone = time_itself() if time_itself else time_round(prepared.call_and_wait)
            seconds[name].append(alone)
            if queues and prepared.wait:
                queued[name].append(time_queued(prepared.call, prepared.wait, alone))
            if name in limits and len(limits[name]) < 2:
                limits[name].append(moved / clt.copy_rate(moved, name))
    medians = [
        {k: statistics.median(v) for k, v in each.items()} for each in (seconds, limits, queued)
    ]
    op = "max_pool" if row.family == "core" and "pool" in row.op else row.op
    return Timing(
        row.name, op, row.family, max(tensor.numel() for tensor in tensors) >= 4e6, *medians
    )
