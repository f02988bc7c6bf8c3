"""Each example against the same steps in PyTorch, with nothing falling back to the host."""

import os
import subprocess
import sys

import cltensor as clt
import pytest
from draws import assert_same

from bench import contenders, rows


@pytest.mark.parametrize("name", ["centernet", "yolo", "superpoint"])
def test_an_example_gives_pytorchs_bits(name, device):
    (row,) = (row for row in rows.rows(seed=0) if row.op == name)
    row.operands = row.draw()
    fallbacks = clt.stats(device)["fallbacks"]
    ours, theirs = contenders.cltensor_on(device, row), contenders.pytorch_on("cpu", row)
    ours.call()
    got, expected = (r if isinstance(r, tuple) else [r] for r in (ours.result(), theirs.result()))
    assert len(got) == len(expected)
    for actual, wanted in zip(got, expected, strict=True):
        assert wanted.numel() >= 100
        assert_same(actual, wanted, name)
    assert clt.stats(device)["fallbacks"] == fallbacks


def test_centernet_reads_back_only_its_boxes():
    device = os.environ.get("CLT_TEST_DEVICE", "opencl")
    report = subprocess.check_output([contenders.BUILD / "centernet_demo", device], text=True)
    assert report.count(f"0 fallbacks, {100 * 5 * 4} bytes read back") == 2


@pytest.mark.parametrize(
    ("name", "said"), [("yolo", "(1, 512, 20, 20)"), ("superpoint", "keypoints")]
)
def test_a_python_example_runs_as_a_program(name, said):
    assert said in subprocess.check_output([sys.executable, f"examples/{name}.py"], text=True)
