"""Holds the GPU's forms of top-k against the host, at the boundaries between them."""

import os
import subprocess
import sys

import cltensor as clt
import numpy as np
import pytest

TILE = 2048
# outer, length, columns and k
DIRECT = [
    (300, 1, 1, 1),
    (300, 8, 1, 2),
    (70, 9, 1, 9),
    (33, 64, 1, 8),
    (5, 1000, 1, 5),
    (3, 33, 21, 17),
    (1, TILE, 1, TILE),
    (1, TILE + 1, 1, 512),
    (1, TILE + 1, 1, 513),
    (1, 2 * TILE + 3, 3, 600),
    (2, 5 * TILE + 7, 1, 5 * TILE + 7),
    (1, 6 * TILE, 2, TILE + 1),
    (1, 9 * TILE + 1, 1, 500),
]
# These are repeated until they fill the device, which is when it takes a shortlist of chunks.
SHORTLISTED = [
    (128, 1, 1),
    (1000, 1, 5),
    (50_257, 1, 50),
    (100_000, 1, 1000),
    (300_001, 1, 3),
    (1001, 32, 4),
    (700, 5, 2),
    (40_000, 2, 600),
    (70_001, 1, 2500),
]


def draw_values(random, dtype, shape):
    """Any bits, a few values that tie, one value, or values in order along dim 1."""
    bits = random.integers(0, 256, (*shape, dtype.itemsize), np.uint8).view(dtype)[..., 0]
    if dtype.kind == "f":
        specials = np.array([np.nan, -np.nan, np.inf, -np.inf, 0.0, -0.0], dtype)
    else:
        specials = np.array([np.iinfo(dtype).min, np.iinfo(dtype).max, 0, 1], dtype)
    pattern = random.integers(5)
    if pattern == 0:
        return random.choice(random.choice(specials, 3), shape)
    if pattern == 1:
        return np.full(shape, random.choice(specials))
    if pattern == 2:
        return np.flip(np.sort(bits, 1), 1 if random.integers(2) else 0).copy()
    return bits


def check(random, dtype, outer, length, columns, k):
    start, step, spare = [(0, 1, 0), (0, 1, 0), (3, 1, 2), (1, 2, 0)][random.integers(4)]
    end = start + length * step
    values = draw_values(random, dtype, (outer, end + spare, columns))
    largest = bool(random.integers(2))
    found, expected = (
        clt.asarray(values, device=device)[:, start:end:step].topk(k, 1, largest)
        for device in ["opencl", "host"]
    )
    for ours, theirs in zip(found, expected, strict=True):
        case = (dtype, outer, length, columns, k, start, step, largest)
        assert ours.numpy().tobytes() == theirs.numpy().tobytes(), case


def check_all(dtype, seed):
    random = np.random.default_rng([seed, dtype.itemsize])
    filling = 4 * TILE * max(device["compute_units"] for device in clt.devices())
    for _ in range(4):
        for shape in DIRECT:
            check(random, dtype, *shape)
        for length, columns, k in SHORTLISTED:
            check(random, dtype, filling // (length * columns) + 2, length, columns, k)
        for _ in range(10):
            length = int(2 ** random.uniform(0, 14))
            k = int(length ** random.random())
            check(random, dtype, random.integers(1, 4), length, random.choice([1, 1, 3, 16]), k)


@pytest.mark.parametrize("dtype", ["float32", "float16", "int64", "uint8"])
def test_the_gpu_profile_gives_the_hosts_bits(dtype):
    done = subprocess.run(
        [sys.executable, __file__, dtype],
        env=os.environ | {"CLT_PROFILE": "gpu"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr


if __name__ == "__main__":
    check_all(np.dtype(sys.argv[1]), int(os.environ.get("CLT_TEST_SEED", "0")))
