"""Starts Oclgrind with the counting plugin, and has it count cases."""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from functools import partial
from itertools import chain
from pathlib import Path

from .case import Counts

FOLDER = Path(__file__).resolve().parent
CORES = len(os.sched_getaffinity(0))
# Neighbouring cases share kernels, which each process must compile again.
CASES_PER_PROCESS = 16


def build_plugin(folder):
    plugin = Path(folder) / "count_loads.so"
    flags = ["-std=c++17", "-O1", "-Wall", "-Werror", "-shared", "-fPIC", "-fno-rtti"]
    source = FOLDER / "count_loads.cpp"
    if subprocess.run(["g++", *flags, source, "-o", plugin, "-loclgrind"]).returncode:
        raise RuntimeError("The plugin needs g++ and Debian's liboclgrind-dev.")
    return plugin


def count_in_one_process(plugin, cases):
    with tempfile.TemporaryDirectory() as folder:
        errors = Path(folder) / "errors"
        settings = {
            "CLT_DEVICE": "opencl",
            "CLT_PROFILE": "gpu",
            "CLT_CHECK": "0",
            "CLT_SKIP_PROBES": "1",  # they would take most of the time
            "CLT_CACHE_DIR": "",
            "LAUNCH_LOG": f"{folder}/launches",
            "PYTHONPATH": os.pathsep.join([str(FOLDER.parent), os.environ.get("PYTHONPATH", "")]),
        }
        options = ["--plugins", plugin, "--num-threads", str(CORES), "--log", errors]
        done = subprocess.run(
            ["oclgrind", *options, "--max-errors", "3", sys.executable, "-m", "counting.worker"],
            input=json.dumps([asdict(case) for case in cases]),
            env=os.environ | settings,
            capture_output=True,
            text=True,
        )
        # Oclgrind exits with 0 even if it abandons a kernel, whose counts would then be too low.
        complaints = errors.read_text() if errors.exists() else ""
    counts = [Counts(**json.loads(line)) for line in done.stdout.splitlines()]
    if done.returncode or complaints:
        suspects = cases[len(counts) : len(counts) + 1] or cases
        calls = "\n".join(case.call for case in suspects)
        raise RuntimeError(f"Counting failed in:\n{calls}\n\n{done.stderr}{complaints}")
    return counts


def count_all(cases):
    """Yields the counts of each case, in order."""
    starts = range(0, len(cases), CASES_PER_PROCESS)
    batches = [cases[start : start + CASES_PER_PROCESS] for start in starts]
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(CORES) as pool:
        count_batch = partial(count_in_one_process, build_plugin(folder))
        yield from chain.from_iterable(pool.map(count_batch, batches))
