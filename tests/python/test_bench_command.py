"""cltensor bench, for ops that are not among its built-in rows."""

import json
import subprocess
import sys

import pytest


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
