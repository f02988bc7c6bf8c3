"""python -m bench: times cltensor beside its peers, prints tables and draws a chart."""

import argparse
import math
import os
import re
import sys
import time
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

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

Device = dict[str, Any]

MEGABYTE = 2**20
GPU_FOOTPRINT_MEGABYTES = 256  # five times an H100's L2 cache


def installed(*peers: str) -> list[str]:
    for peer in peers:
        if not find_spec(PACKAGES[peer]):
            print(f"{peer} is not installed, and is left out", file=sys.stderr)
    return [peer for peer in peers if find_spec(PACKAGES[peer])]


def find_device(name: str) -> Device:
    id = clt.empty(0, device=name).device
    return next(device for device in clt.devices() if device["id"] == id)


def counts_as_gpu(device: Device, as_gpu: bool) -> bool:
    return device["kind"] == "gpu" or (as_gpu and device["id"] != "host")


def line_up(
    devices: list[Device], cpu_only: bool, as_gpu: bool
) -> tuple[list[Match], dict[str, run.Contender]]:
    threads = find_device("host")["compute_units"]
    torch.set_num_threads(threads)
    known: dict[str, run.Contender] = {
        "PyTorch": partial(run.pytorch_on, "cpu"),
        "PyTorch CUDA": partial(run.pytorch_on, "cuda"),
        "NumPy": cpu_peers.numpy,
        "torch.compile": partial(run.pytorch_on, "cpu", compiled=True),
        "torch.compile CUDA": partial(run.pytorch_on, "cuda", compiled=True),
        "numexpr": partial(cpu_peers.numexpr, threads),
        "ONNX Runtime": partial(cpu_peers.onnx_runtime, threads),
        "tinygrad": opencl_peers.tinygrad,
    }
    on_cpu = installed("PyTorch", "NumPy", "ONNX Runtime", "torch.compile", "numexpr")
    matches = []
    for device in devices:
        id, name = device["id"], device["name"]
        known[id] = partial(run.cltensor_on, id)
        if counts_as_gpu(device, as_gpu) and (as_gpu or torch.cuda.is_available()):
            suffix = " CUDA" if torch.cuda.is_available() else ""
            pytorch = [f"PyTorch{suffix}", f"torch.compile{suffix}"]
            matches.append(Match(f"{name} against PyTorch{suffix}", id, pytorch))
            continue
        if device["kind"] == "gpu":
            print(f"This PyTorch has no CUDA, so {name} meets CPU libraries.", file=sys.stderr)
        title = f"The host, {threads} threads," if id == "host" else f"OpenCL on {name}"
        matches.append(Match(f"{title} against CPU libraries", id, on_cpu))
        peers = (
            []
            if id == "host" or cpu_only
            else installed("PyOpenCL", *["tinygrad"] * (len(clt.devices()) == 2))
        )
        if "PyOpenCL" in peers:
            known["PyOpenCL"] = opencl_peers.pyopencl_on(name)
        if peers:
            matches.append(Match(f"{title} against OpenCL libraries", id, peers))
    return matches, {name: known[name] for m in matches for name in [m.device, *m.peers]}


def parse_options() -> argparse.Namespace:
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
    parser.add_argument(
        "--as-gpu",
        action="store_true",
        help="treat any OpenCL device as a GPU: enlarge the rows, time queued calls too, and "
        "compare with PyTorch alone, eager and compiled",
    )
    parser.add_argument(
        "--footprint",
        type=int,
        metavar="MB",
        help="enlarge the large rows until each touches this many megabytes; default: "
        f"{GPU_FOOTPRINT_MEGABYTES} if a device is a GPU, and otherwise 0",
    )
    return parser.parse_args()


def print_tables(matches: list[Match], runs: Runs, queues: bool) -> None:
    eager = [
        Match(f"{m.device} against {m.peers[0]} eager alone", m.device, m.peers[:1])
        for m in matches
        if m.peers[0].startswith("PyTorch")
    ]
    summaries = [summary(match, runs) for match in matches + eager]
    tables = [table(match, runs) for match in matches]
    if queues:
        queued_runs = [[timing.as_queued() for timing in timings] for timings in runs]
        for match in (m for m in matches if m.device != "host"):
            queued_match = replace(match, title=f"{match.title}, queued back to back")
            summaries.append(summary(queued_match, queued_runs))
            tables.append(table(queued_match, queued_runs))
    print("\n".join(summaries + tables))


def save_chart(matches: list[Match], runs: Runs, path: Path) -> None:
    if not find_spec("matplotlib"):
        print("Matplotlib is not installed, so there is no chart.", file=sys.stderr)
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draw_chart(matches, [timing for timings in runs for timing in timings], path)
    print(f"The chart is {path}.", file=sys.stderr)


def main() -> None:
    options = parse_options()
    devices = [find_device(name) for name in options.device or ["host", "opencl"]]
    has_gpu = any(counts_as_gpu(device, options.as_gpu) for device in devices)
    megabytes = options.footprint
    if megabytes is None:
        megabytes = GPU_FOOTPRINT_MEGABYTES if has_gpu else 0
    matches, contenders = line_up(devices, options.no_opencl_peers, options.as_gpu)
    ours = [match.device for match in matches]

    seeds = options.seed or [0]
    deadline = time.monotonic() + options.seconds
    standard_rows = list(rows(0))
    drawn_rows = [rows(seed, megabytes * MEGABYTE) for seed in seeds]
    runs: Runs = [[] for _ in seeds]
    # A row is timed on every seed before the next, so a run that stops early has whole rows.
    for standard, *drawn in zip(standard_rows, *drawn_rows, strict=True):
        if not all(re.search(word, f"{standard.family} {standard.name}") for word in options.words):
            continue
        if runs[0] and time.monotonic() > deadline:
            print(f"The time was up before the row {standard.name}, and those after it.\n")
            break
        for row, timings in zip(drawn, runs, strict=True):
            timings.append(measure(row, contenders, ours, options.rounds, queues=has_gpu))
            print(progress_line(timings[-1]), file=sys.stderr)
    if not runs[0]:
        raise SystemExit("no row matches all of those patterns")

    peers = [
        peer
        for peer in PACKAGES
        if peer != "torch.compile" and any(name.startswith(peer) for name in contenders)
    ]
    versions = ", ".join(f"{peer} {version(PACKAGES[peer])}" for peer in peers)
    sizes = f" Large rows touch {megabytes} MB or more." if megabytes else ""
    print(f"Times are in microseconds. Seeds {seeds}; {versions}.{sizes}\n")
    print_tables(matches, runs, queues=has_gpu)
    save_chart(matches, runs, options.chart)


main()
