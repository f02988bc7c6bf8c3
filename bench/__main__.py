"""python -m bench: times cltensor beside its peers, prints tables and draws a chart."""

import argparse
import math
import os
import re
import sys
import time
from functools import partial
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

# By default LLVM's and Intel's OpenMP spin for 200 ms, longer than the pause between contenders.
os.environ.setdefault("KMP_BLOCKTIME", "20")
# As the cltensor command does, and for the OpenCL peers too: see docs/performance.md.
os.environ.setdefault("POCL_AFFINITY", "1")

import cltensor as clt
import torch

from . import contenders as run
from . import cpu_peers, opencl_peers
from .measure import measure
from .report import Match, Runs, draw_chart, progress_line, summary, table
from .rows import rows

PACKAGES = {
    "PyTorch": "torch",
    "NumPy": "numpy",
    "ONNX Runtime": "onnxruntime",
    "torch.compile": "torch",
    "numexpr": "numexpr",
    "PyOpenCL": "pyopencl",
    "tinygrad": "tinygrad",
}


def installed(*peers: str) -> list[str]:
    for peer in peers:
        if not find_spec(PACKAGES[peer]):
            print(f"{peer} is not installed, and is left out", file=sys.stderr)
    return [peer for peer in peers if find_spec(PACKAGES[peer])]


def line_up(names: list[str], cpu_only: bool) -> tuple[list[Match], dict[str, run.Contender]]:
    devices = {device["id"]: device for device in clt.devices()}
    threads = devices["host"]["compute_units"]
    torch.set_num_threads(threads)
    known: dict[str, run.Contender] = {
        "PyTorch": partial(run.pytorch_on, "cpu"),
        "PyTorch CUDA": partial(run.pytorch_on, "cuda"),
        "NumPy": cpu_peers.numpy,
        "torch.compile": partial(run.pytorch_on, "cpu", compiled=True),
        "numexpr": partial(cpu_peers.numexpr, threads),
        "ONNX Runtime": partial(cpu_peers.onnx_runtime, threads),
        "tinygrad": opencl_peers.tinygrad,
    }
    on_cpu = installed("PyTorch", "NumPy", "ONNX Runtime", "torch.compile", "numexpr")
    matches = []
    for device in (devices[clt.empty(0, device=name).device] for name in names):
        id, name = device["id"], device["name"]
        known[id] = partial(run.cltensor_on, id)
        if device["kind"] == "gpu" and torch.cuda.is_available():
            matches.append(Match(f"{name} against PyTorch CUDA", id, ["PyTorch CUDA"]))
            continue
        title = f"The host, {threads} threads," if id == "host" else f"OpenCL on {name}"
        matches.append(Match(f"{title} against CPU libraries", id, on_cpu))
        peers = (
            []
            if id == "host" or cpu_only
            else installed("PyOpenCL", *["tinygrad"] * (len(devices) == 2))
        )
        if "PyOpenCL" in peers:
            known["PyOpenCL"] = opencl_peers.pyopencl_on(name)
        if peers:
            matches.append(Match(f"{title} against OpenCL libraries", id, peers))
    return matches, {name: known[name] for m in matches for name in [m.device, *m.peers]}


def main() -> None:
    parser = argparse.ArgumentParser(prog="ci/bench", description=__doc__)
    parser.add_argument(
        "words", nargs="*", help="run the rows whose family and name match all of these patterns"
    )
    parser.add_argument("--device", action="append", help="repeatable; default: host and opencl")
    parser.add_argument(
        "--seed", type=int, action="append", help="repeatable; any but 0 redraws the sizes"
    )
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=math.inf, help="start no row after this")
    parser.add_argument("--no-opencl-peers", action="store_true", help="they take long to compile")
    parser.add_argument("--chart", type=Path, default=Path("build/performance.png"))
    options = parser.parse_args()

    matches, contenders = line_up(options.device or ["host", "opencl"], options.no_opencl_peers)
    seeds = options.seed or [0]
    deadline = time.monotonic() + options.seconds
    standard_rows = list(rows(0))
    runs: Runs = [[] for _ in seeds]
    # A row is timed on every seed before the next, so a run that stops early has whole rows.
    for standard, *drawn in zip(standard_rows, *map(rows, seeds), strict=True):
        if not all(re.search(word, f"{standard.family} {standard.name}") for word in options.words):
            continue
        if runs[0] and time.monotonic() > deadline:
            print(f"The time was up before the row {standard.name}, and those after it.\n")
            break
        for row, timings in zip(drawn, runs, strict=True):
            timings.append(measure(row, contenders, [m.device for m in matches], options.rounds))
            print(progress_line(timings[-1]), file=sys.stderr)
    if not runs[0]:
        raise SystemExit("no row matches all of those patterns")

    peers = [
        peer
        for peer in PACKAGES
        if peer != "torch.compile" and any(name.startswith(peer) for name in contenders)
    ]
    versions = ", ".join(f"{peer} {version(PACKAGES[peer])}" for peer in peers)
    print(f"Times are in microseconds. Seeds {seeds}; {versions}.\n")
    eager = [
        Match(f"{m.device} against PyTorch eager alone", m.device, ["PyTorch"])
        for m in matches
        if "PyTorch" in m.peers
    ]
    print("\n".join(summary(match, runs) for match in matches + eager))
    print("\n".join(table(match, runs) for match in matches))
    options.chart.parent.mkdir(parents=True, exist_ok=True)
    draw_chart(matches, [timing for timings in runs for timing in timings], options.chart)
    print(f"The chart is {options.chart}.", file=sys.stderr)


main()
