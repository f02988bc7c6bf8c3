from ..case import Case

OPS = ["sum", "amax", "argmax"]
HALVES = ["float16", "bfloat16"]


def reduction(op, dtype, shape, dim, aligned=False):
    """A dim of None reduces everything."""
    along = "" if dim is None else f", {dim}"
    return Case(f"{op}(random{dtype, *shape}{along})", most_reads=1.25, needs_wide_loads=aligned)


def fixed():
    for op, half in zip(OPS, ["bfloat16", "float16", "bfloat16"], strict=True):
        for dtype in "float32", half:
            yield reduction(op, dtype, (8, 1024), 1, aligned=True)
            yield reduction(op, dtype, (9, 1001), 1, aligned=True)
            yield reduction(op, dtype, (256, 64), 0, aligned=True)
            yield reduction(op, dtype, (40, 512), None, aligned=True)
        yield reduction(op, "float32", (256, 16), 1, aligned=True)
        yield reduction(op, "float32", (301, 33), 0)


def drawn(draw):
    for op in OPS:
        dtype = draw.choice(["float32", *HALVES])
        rows = draw.randrange(2, 9)
        yield reduction(op, dtype, (rows, 8 * draw.randrange(16, 400)), 1, aligned=True)
        yield reduction(op, dtype, (rows, draw.randrange(129, 3000, 2)), 1)
        yield reduction(op, dtype, (draw.randrange(100, 300), draw.randrange(9, 70)), 0)
