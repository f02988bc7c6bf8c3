from ..case import Case

TILE_COLUMNS = 64
BLOCK = 256
SLICE_DEPTH = 16


def with_spare_slice(reads, depth):
    """A work-group fetches a slice ahead, and so fetches its last one twice."""
    return reads * (depth + SLICE_DEPTH) / depth


def few_rows(dtype, rows, depth, columns):
    """The matrix is read once, in either layout. The blocks' sums add a little to that."""
    limits = {
        "most_reads": 1.25,
        "needs_wide_loads": dtype == "float32",
        "most_launches": 2 if dtype == "float32" else 3,
        "longest": (1 + rows) * BLOCK,
    }
    vectors = f"weights{dtype, rows, depth}"
    if dtype != "float32":  # the vectors' widened copy would be counted
        limits["most_reads"] += rows / 2
    yield Case(f"matmul({vectors}, random{dtype, depth, columns})", **limits)
    yield Case(f"linear({vectors}, random{dtype, columns, depth})", **limits)


def square(side, depth):
    """Each factor is read once for each tile across the other."""
    call = f"matmul(random{'float32', side, depth}, random{'float32', depth, side})"
    most_reads = with_spare_slice(-(-side // TILE_COLUMNS), depth)
    return Case(call, most_reads=most_reads, needs_wide_loads=True, most_launches=1)


def convolution(channels, side, filters, taps):
    """No buffer of windows is made: there is one launch, which reads each tap once."""
    weight = f"weights{'float32', filters, channels, taps, taps}"
    call = f"conv2d(random{'float32', 1, channels, side, side}, {weight}, padding={taps // 2})"
    return Case(call, most_reads=with_spare_slice(taps**2, channels * taps**2), most_launches=1)


def fixed():
    yield from few_rows("float32", 1, 768, 64)
    yield from few_rows("float16", 1, 512, 32)
    yield square(128, 16)
    yield convolution(4, 8, 16, 3)
    yield convolution(32, 8, 16, 1)


def drawn(draw):
    yield from few_rows("float32", draw.randrange(1, 5), 4 * draw.randrange(16, 150), 64)
    yield square(4 * draw.randrange(9, 30), 4 * draw.randrange(1, 5))
