from ..case import Case

COUNT_BYTES = 8


def join(op, dtype, count, shape, dim, most_launches=1):
    call = f"{op}([random{dtype, *shape} for _ in range({count})], {dim})"
    return Case(call, most_launches=most_launches)


def pad(dtype, shape, widths):
    return Case(f"pad(random{dtype, *shape}, {widths})", most_launches=1)


def arange(*bounds):
    return Case(f"arange({', '.join(map(str, bounds))})", most_bytes_copied=COUNT_BYTES)


def nonzero(dtype, *shape):
    return Case(f"nonzero(random{dtype, *shape})", most_bytes_copied=COUNT_BYTES)


def fixed():
    yield join("cat", "float32", 4, (16, 64), 0)
    yield join("cat", "float16", 8, (16, 33), 1)
    yield join("stack", "float32", 4, (500,), 1)
    yield join("cat", "float32", 100, (4, 8), 1, most_launches=8)
    yield join("stack", "float32", 100, (32,), 0, most_launches=8)
    yield pad("float32", (2, 30, 32), (1, 1, 1, 1))
    yield pad("int8", (5, 9, 40), (3, 0, 0, 2, 1, 1))
    yield arange(3000)
    yield arange(0.5, 300, 0.25)
    yield nonzero("bool", 3, 4000)
    yield nonzero("float32", 5000)


def drawn(draw):
    shape = draw.randrange(2, 20), draw.randrange(2, 60)
    yield join("cat", "float32", draw.randrange(2, 9), shape, draw.randrange(2))
    yield join("stack", "bfloat16", draw.randrange(2, 9), shape, draw.randrange(3))
    yield pad("float32", shape, tuple(draw.randrange(1, 5) for _ in range(4)))
    yield arange(draw.randrange(100, 4000))
    yield nonzero("bool", draw.randrange(2, 5), draw.randrange(1000, 3000))
