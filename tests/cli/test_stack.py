"""The deepest calls fit the stack that docs/embedding.md states, on the workers too."""

import resource
import struct

import pytest

STACK_BYTES = 256 << 10


def limit_stack():
    resource.setrlimit(resource.RLIMIT_STACK, (STACK_BYTES, STACK_BYTES))


IMAGE = "random:float32:4x8x300x300"
CALLS = {
    "the longest formula": ["fused", "x: x" + " + x" * 1000, IMAGE],
    "the deepest formula": ["fused", "x: " + "abs(" * 199 + "x" + ")" * 199, IMAGE],
    "a pool": ["max_pool2d", IMAGE, "5"],
    "top-k": ["topk", IMAGE, "7"],
    "softmax": ["softmax", IMAGE, "1"],
}


@pytest.mark.parametrize("call", CALLS)
def test_ops_fit(cltensor, call):
    cltensor("run", *CALLS[call], "-o", "out.safetensors", preexec_fn=limit_stack)


def test_a_comparison_in_the_deepest_folder_fits(cltensor, tmp_path):
    for seed, side in enumerate("ab"):
        folder = tmp_path / side / ("f/" * 64)
        folder.mkdir(parents=True)
        cltensor("run", "neg", IMAGE, "--seed", seed, "-o", folder / "x.npy")
    cltensor("diff", "a", "b", "--html", "page.html", status=1, preexec_fn=limit_stack)
    (folder / "f").mkdir()
    assert "at most 64 deep" in cltensor.error("diff", "a", "b", preexec_fn=limit_stack)


def test_the_deepest_json_fits(cltensor, tmp_path):
    (tmp_path / "a.safetensors").write_bytes(struct.pack("<Q", 10**5) + b"[" * 10**5)
    words = ["diff", "a.safetensors", "a.safetensors"]
    assert "depth" in cltensor.error(*words, preexec_fn=limit_stack)
