"""cltensor bench, for ops that are not among its built-in rows, and ci/bench as on a GPU."""

import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import torch

from bench.contenders import pytorch_on
from bench.draws import MOST_DISTINCT, distinct
from bench.measure import FEWEST_QUEUED, MOST_QUEUED, tensors_of, time_queued
from bench.rows import rows


def bench(*words):
    command = [sys.executable, "-m", "cltensor", "bench", *words, "--device", "host", "--json"]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("words", "name", "bytes_moved"),
    [
        ("relu", "relu float32 [4096,1024]", 2 * 4 * 4096 * 1024),
        ("topk random:float32:4x64 2", "topk float32 [4,64]", 4 * 4 * 64 + (4 + 8) * 4 * 2),
        ("cat random:int8:3 random:int8:5", "cat", 2 * 8),
        ("transpose random:float32:2x3 0 1", "transpose float32 [2,3]", None),
    ],
)
def test_bench_times_an_op_on_typical_or_given_arguments(words, name, bytes_moved):
    (row,) = json.loads(bench(*words.split()).stdout)["rows"]
    assert (row["name"], row.get("bytes")) == (name, bytes_moved)
    assert row["microseconds"] > 0


@pytest.mark.parametrize(
    ("word", "message"), [("gather", "has no typical index"), ("nonesuch", "is not an op")]
)
def test_bench_says_what_it_cannot_time(word, message):
    done = bench(word)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def tables_of(markdown):
    """Each table's lines as lists of cells, by title. A later table replaces its summary."""
    tables = {}
    for section in markdown.split("### ")[1:]:
        title, _, header, _, *lines = section.strip().splitlines()
        tables[title] = [line[2:-2].split(" | ") for line in [header, *lines]]
    return tables


def test_the_gpu_benchmark_enlarges_rows_queues_calls_and_has_a_compiled_peer(tmp_path):
    device = os.environ.get("CLT_TEST_DEVICE", "opencl")
    options = ["--device", device, "--as-gpu", "--footprint", "6", "--rounds", "1"]
    options += ["--chart", tmp_path / "chart.png", r"pairwise_iou|^core sub float32 \[64\]"]
    # torch.compile then returns the function as it is, which needs no C++ compiler and no minute.
    settings = {"CLT_PROFILE": "gpu", "TORCHDYNAMO_DISABLE": "1"}
    done = subprocess.run(
        [sys.executable, "-m", "bench", *options],
        cwd=Path(__file__).parents[2],
        env=os.environ | settings,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("; queued: opencl") == 2

    tables = tables_of(done.stdout)
    (queued_title,) = [title for title in tables if title.endswith(", queued back to back")]
    for title in queued_title, queued_title.removesuffix(", queued back to back"):
        header, tiny, chain = tables[title]
        assert header[3].startswith("torch.compile")
        assert (tiny[0], chain[0]) == ("sub float32 [64]", "pairwise_iou [1573, 1000]")
        assert tiny[3] == ""
        assert all(chain[1:4])


@pytest.mark.parametrize(("alone", "calls"), [(1e-6, MOST_QUEUED), (10, FEWEST_QUEUED)])
def test_queued_calls_share_one_wait(alone, calls):
    events = []
    time_queued(lambda: events.append("call"), lambda: events.append("wait"), alone)
    assert events == ["call"] * calls + ["wait"]


def bytes_touched(row):
    with torch.device("meta"):
        row = replace(row, operands=row.draw())
    if row.family == "transfers":
        return row.tensors[0].nbytes
    results = tensors_of(pytorch_on("meta", row).result())
    return sum(tensor.nbytes for tensor in [*row.tensors, *results])


# These keep the shapes of real networks.
NEVER_ENLARGED = ("examples", "products", "attention", "indexing")


@pytest.mark.parametrize("seed", [0, 7])
def test_a_footprint_takes_each_large_row_past_a_cache_and_leaves_the_small_ones(seed):
    footprint, largest_small_row = 256 * 2**20, 4 * 2**20
    for standard, row in zip(list(rows(seed)), list(rows(seed, footprint)), strict=True):
        # The size of nonzero's result depends on values, which meta tensors do not have.
        if row.family in NEVER_ENLARGED or row.op in ("split", "nonzero", "nms", "multinomial"):
            continue
        if row.name == standard.name:
            assert not largest_small_row < bytes_touched(row) < footprint, row.name
        else:
            assert footprint <= bytes_touched(row) <= 5 * footprint, row.name


def test_a_line_has_no_ties_in_a_tensor_with_more_elements_than_distinct_values():
    last_line = distinct([MOST_DISTINCT // 100_000 + 1, 100_000])[-1]
    assert len(last_line.unique()) == 100_000
