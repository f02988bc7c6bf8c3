"""python -m bench.costs: what a call and a start cost, and how cltensor takes size and crowding."""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import cltensor as clt
import numpy as np

BUILD = Path(os.environ.get("CLT_TEST_BUILD", "build")).absolute()
Figures = Iterator[tuple[str, str]]

# Each takes a tensor of [planes, 128, 128].
JOBS: dict[str, Callable[[clt.Tensor], object]] = {
    "sub": lambda x: x - x,
    "floor_divide": lambda x: x // 0.7,
    "max_pool2d": lambda x: clt.max_pool2d(x, 3, 2, 1),
    "softmax": lambda x: clt.softmax(x, 2),
    "sum": lambda x: clt.sum(x, 0),
    "topk": lambda x: clt.topk(clt.flatten(x), 100),
}
CACHED, USUAL = 16, 1024


def planes(count: int) -> clt.Tensor:
    return clt.asarray(np.random.default_rng(0).random((count, 128, 128), "f4"), device="host")


def mean_seconds(call: Callable[[], object]) -> float:
    """A mean, since a median would hide stalls."""
    call()
    start, calls = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - start) < 0.5:
        call()
        calls += 1
    return elapsed / calls


def calls() -> Figures:
    environment = os.environ | {"POCL_AFFINITY": "1"}
    output = subprocess.check_output([BUILD / "overhead"], env=environment)
    host, opencl, bare = map(float, output.split())
    yield "A 64-element sub from C, host", f"{host * 1e9:.0f} ns"
    yield "The same on OpenCL, queued", f"{opencl * 1e6:.2f} µs; a bare enqueue {bare * 1e6:.2f} µs"


def cold_and_warm(words: list[str | Path], has_cache: bool = True) -> str:
    """The median times of a command's first run, with empty caches, and of its second."""

    def run(folder: str) -> float:
        caches = {"POCL_CACHE_DIR": folder, "CLT_CACHE_DIR": folder if has_cache else ""}
        start = time.perf_counter()
        subprocess.check_output(words, cwd=folder, env=os.environ | caches)
        return time.perf_counter() - start

    rounds = []
    for _ in range(5):
        with tempfile.TemporaryDirectory() as folder:
            rounds.append([run(folder), run(folder)])
    cold, warm = (statistics.median(times) * 1e3 for times in zip(*rounds, strict=True))
    return f"{cold:,.0f} ms cold, {warm:,.0f} ms warm"


def starts() -> Figures:
    sub: list[str | Path] = [BUILD / "cltensor", "run", "sub", *["random:float32:1000"] * 2]
    for device in ("host", "opencl"):
        times = cold_and_warm([*sub, "-o", "x.npy", "--device", device])
        yield f"`cltensor run` from start to exit, on {device}", times
    yield "A C program of eight ops on OpenCL", cold_and_warm([BUILD / "start"])
    yield "The same without probes", cold_and_warm([BUILD / "start", "unprobed"])
    yield "The same with only the driver's cache", cold_and_warm([BUILD / "start"], has_cache=False)


def worst(ratios: dict[str, float]) -> str:
    name = max(ratios, key=ratios.__getitem__)
    return f"at most {ratios[name]:.1f}x ({name})"


def growth() -> Figures:
    def cost(job: Callable[[clt.Tensor], object], x: clt.Tensor) -> float:
        return mean_seconds(partial(job, x))

    usual, larger = planes(USUAL), planes(10 * USUAL)
    ratios = {name: cost(job, larger) / cost(job, usual) for name, job in JOBS.items()}
    yield "Time at ten times 2^24 elements", worst(ratios)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    yield "Peak memory for those", f"{peak / (4 * larger.numel()):.1f}x the larger input"
    mean_seconds(partial(JOBS["sub"], planes(CACHED)))
    for name, seconds in ("CPU time in the 0.1 s after a burst", 0.1), ("In the next second", 1):
        start = time.process_time()
        time.sleep(seconds)
        yield name, f"{(time.process_time() - start) * 1e3:.1f} ms"


def crowding() -> Figures:
    def times(threads: int, copies: int = 1, pinned: bool = False) -> dict[str, float]:
        command = [sys.executable, "-m", "bench.costs", "pinned" if pinned else "free"]
        environment = os.environ | {"CLT_THREADS": str(threads)}
        children = [
            subprocess.Popen(command, env=environment, stdout=subprocess.PIPE)
            for _ in range(copies)
        ]
        found = [json.loads(child.communicate()[0]) for child in children]
        return {name: max(each[name] for each in found) for name in found[0]}

    cores = len(os.sched_getaffinity(0))
    alone = times(1)
    for name, crowded in [
        ("All threads pinned to one core", times(cores, pinned=True)),
        ("Beside a second copy", times(cores, copies=2)),
    ]:
        yield f"{name}, over one thread's time", worst({k: crowded[k] / alone[k] for k in alone})


def time_jobs(pinned: bool) -> None:
    if pinned:
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    inputs = {count: planes(count) for count in (CACHED, USUAL)}
    times = {
        f"{name} of {x.numel():,}": mean_seconds(partial(job, x))
        for x in inputs.values()
        for name, job in JOBS.items()
    }
    print(json.dumps(times))


def main() -> None:
    if sys.argv[1:]:
        time_jobs(sys.argv[1] == "pinned")
        return
    print("| Cost | Figure |\n| --- | --- |")
    for figures in (calls, starts, growth, crowding):
        for name, figure in figures():
            print(f"| {name} | {figure} |", flush=True)


main()
