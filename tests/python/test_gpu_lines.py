"""The GPU's reductions and norms have the host's bits, on both sides of each change of form."""

import os
import subprocess
import sys

import cltensor as clt
import numpy as np

SPECIALS = [0.0, -0.0, np.inf, -np.inf, np.nan, 60000.0]
WORTH_A_KERNEL = 1 << 16  # with fewer elements, a call takes a general form


def dense(rows, length):
    return (rows, length), lambda stored: stored, 1


def shifted(rows, length):
    """It starts in the middle of a packet."""
    return (rows * length + 3,), lambda stored: stored[3:].reshape(rows, length), 1


def with_gaps(rows, length, gap):
    return (rows, length + gap), lambda stored: stored[:, gap:], 1


def expanded(rows, length):
    return (1, length), lambda stored: stored.expand(rows, length), 1


def side_by_side(length, columns, gap=0):
    outer = WORTH_A_KERNEL // (length * columns) + 2
    return (outer, length, columns + gap), lambda stored: stored[:, :, gap:], 1


def rows_of(*lengths):
    """Enough rows for several work-groups, in each of the layouts that are moved as packets."""
    for length in lengths:
        rows = WORTH_A_KERNEL // length + 2
        yield dense(rows, length)
        if length % 8 == 0:
            yield with_gaps(rows, length, 8)
            yield expanded(rows, length)


def layer_norm(values, dim):
    length = values.shape[dim]
    weight, bias = (values[row] for row in (0, -1))
    return clt.layer_norm(values, length, weight if length % 3 else None, bias)


# Each kernel takes long to compile, so the ops share out the classes of length.
CASES = {
    "short sums": (clt.sum, "float32", [*rows_of(1, 4, 5, 8), shifted(9500, 7)]),
    "long sums": (clt.sum, "bfloat16", [*rows_of(4097, 8192, 8193), shifted(8, 8200)]),
    "sums with gaps": (clt.sum, "float32", [with_gaps(520, n, 1) for n in (129, 1024, 1100)]),
    "column sums": (clt.sum, "float16", [side_by_side(n, 72, 8) for n in (256, 257, 1061)]),
    "integer sums": (clt.sum, "int8", [*rows_of(129, 208, 256), shifted(340, 197)]),
    "amax": (clt.amax, "float32", [side_by_side(n, 37) for n in (9, 128)]),
    "argmax": (clt.argmax, "float16", [*rows_of(513, 1000, 1024), shifted(70, 1001)]),
    "column argmin": (clt.argmin, "int64", [side_by_side(n, 300) for n in (17, 32)]),
    "small sums": (clt.sum, "float32", [dense(7, 3), dense(2, 1100)]),
    "small softmax": (clt.softmax, "float32", [dense(7, 3), dense(1, 33000)]),
    "short softmax": (clt.softmax, "float16", [*rows_of(9, 16)]),
    "softmax of two parts": (clt.softmax, "float32", [*rows_of(1025, 2040, 2048)]),
    "column softmax": (clt.softmax, "float32", [side_by_side(n, 44) for n in (33, 64)]),
    "streamed softmax": (clt.softmax, "float32", [*rows_of(8193, 50257, 65536)]),
    "softmax in sweeps": (clt.softmax, "float32", [dense(2, 65537), dense(1, 100000)]),
    "layer norm": (layer_norm, "bfloat16", [*rows_of(129, 197, 256)]),
    "shifted layer norm": (layer_norm, "float32", [shifted(3900, n) for n in (17, 32)]),
    "layer norm in sweeps": (layer_norm, "float32", [dense(2, 65537), dense(1, (1 << 20) + 1025)]),
}


def draw_values(random, shape, dtype):
    """There are ties, and a few lines have a special value."""
    values = random.standard_normal(shape) * 4
    values = np.where(random.random(shape) < 0.3, values.round(), values)
    if "int" not in dtype and values.size > 4 * shape[-1]:
        values.flat[random.integers(values.size, size=2)] = random.choice(SPECIALS, 2)
    return clt.asarray(values, device="host").to(getattr(clt, dtype))


def bits_of(tensor):
    """One NaN is as good as another."""
    values = clt.asarray(tensor, device="host").to(clt.float64).numpy()
    return np.where(np.isnan(values), np.nan, values).tobytes()


def compare_with_host(name, device):
    op, dtype, layouts = CASES[name]
    random = np.random.default_rng(list(CASES).index(name))
    for shape, view_of, dim in layouts:
        stored = draw_values(random, shape, dtype)
        on_device = op(view_of(clt.asarray(stored, device=device)), dim)
        assert bits_of(on_device) == bits_of(op(view_of(stored), dim)), (name, shape)


def test_the_gpu_profile_has_the_bits_of_the_host():
    environment = os.environ | {"CLT_PROFILE": "gpu"}
    done = subprocess.run(
        [sys.executable, __file__], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


if __name__ == "__main__":
    for name in sys.argv[1:] or CASES:
        compare_with_host(name, os.environ.get("CLT_TEST_DEVICE", "opencl"))
