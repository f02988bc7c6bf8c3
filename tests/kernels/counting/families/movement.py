from ..case import Case

COUNT_BYTES = 8
TURNS = 8  # the most packets that a work-item moves


def join(op, dtype, count, shape, dim, most_launches=1, **limits):
    call = f"{op}([random{dtype, *shape} for _ in range({count})], {dim})"
    return Case(call, most_launches=most_launches, longest=TURNS, **limits)


def pad(dtype, shape, widths, **limits):
    return Case(f"pad(random{dtype, *shape}, {widths})", most_launches=1, longest=TURNS, **limits)


def embedding(dtype, rows, width, count):
    call = f"index_select(random{dtype, rows, width}, 0, weights('int64', {count}))"
    return Case(call, most_launches=1, longest=2 * TURNS, needs_wide_loads=True)


def moved(op, dtype, shape, *args, **limits):
    call = f"{op}(random{dtype, *shape}, *{args})"
    return Case(call, most_launches=1, longest=TURNS, **limits)


def put_rows(dtype, rows, width):
    """No index repeats, so only the sort's searches give a work-item more than a few loads."""
    call = f"index_add_(random{dtype, rows, width}, 0, arange({rows}), random{dtype, rows, width})"
    return Case(call, needs_wide_loads=True, most_launches=5, longest=32, most_reads=2.25)


def arange(*bounds):
    return Case(f"arange({', '.join(map(str, bounds))})", most_launches=1)


def nonzero(dtype, *shape):
    call = f"nonzero(random{dtype, *shape})"
    is_mask = dtype == "bool"  # any other is first cast to one
    return Case(
        call,
        needs_wide_loads=is_mask,
        most_launches=3 if is_mask else 4,
        longest=32,
        most_bytes_copied=COUNT_BYTES,
    )


def fixed():
    yield join("cat", "float32", 4, (16, 64), 0, needs_wide_loads=True, most_reads=1.25)
    yield join("cat", "int8", 3, (40, 48), 1, needs_wide_loads=True, most_reads=1.25)
    yield join("cat", "float16", 8, (16, 33), 1)
    yield join("stack", "float32", 4, (500,), 1)
    yield join("cat", "float32", 100, (4, 8), 1, most_launches=8)
    yield join("stack", "float32", 100, (32,), 0, most_launches=8)
    yield Case("stack([channels_last('float32', 1, 32, 8, 8) for _ in range(5)])", most_launches=1)
    yield pad("float32", (2, 30, 32), (1, 1, 1, 1))
    yield pad("int8", (5, 9, 40), (3, 0, 0, 2, 1, 1))
    yield pad("float16", (2, 30, 64), (8, 0, 1, 1), needs_wide_loads=True)
    yield embedding("float16", 10, 128, 50)
    yield moved("pad", "float32", (2, 30, 32), (2, 2, 2, 2), "reflect")
    yield moved("flip", "float32", (20, 64), [0], needs_wide_loads=True, most_reads=1.25)
    yield moved("roll", "float16", (14, 14, 32), [-3, -3], [0, 1], needs_wide_loads=True)
    yield put_rows("float32", 100, 64)
    yield arange(3000)
    yield arange(0.5, 300, 0.25)
    yield nonzero("bool", 3, 4000)
    yield nonzero("float32", 5000)


def drawn(draw):
    shape = draw.randrange(2, 20), draw.randrange(2, 60)
    yield join("cat", "float32", draw.randrange(2, 9), shape, draw.randrange(2))
    yield join("stack", "bfloat16", draw.randrange(2, 9), shape, draw.randrange(3))
    yield pad("float32", shape, tuple(draw.randrange(1, 5) for _ in range(4)))
    yield embedding("float32", 3, 4 * draw.randrange(1, 60), draw.randrange(1, 50))
    yield arange(draw.randrange(100, 4000))
    yield nonzero("bool", draw.randrange(2, 5), draw.randrange(1000, 3000))
