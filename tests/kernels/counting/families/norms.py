from ..case import Case

LONGEST_ROW_READ_ONCE = 4096
MOST_LOADS = 2048


def over_rows(call, length):
    most_reads = 1.25 if length <= LONGEST_ROW_READ_ONCE else 3
    return Case(call, most_reads=most_reads, needs_wide_loads=True, longest=MOST_LOADS)


def softmax(dtype, rows, length):
    return over_rows(f"softmax(random{dtype, rows, length}, 1)", length)


def layer_norm(dtype, rows, length):
    weights = f"weights{dtype, length}"
    call = f"layer_norm(random{dtype, rows, length}, {length}, {weights}, {weights})"
    return over_rows(call, length)


def fixed():
    for norm, half in (softmax, "float16"), (layer_norm, "bfloat16"):
        for rows, length in (32, 64), (16, 197), (6, 1000), (2, 4096), (1, 12288):
            yield norm("float32", rows, length)
        for rows, length in (6, 768), (2, 4095):
            yield norm(half, rows, length)
        yield norm("float32", 500, 5)
        yield norm("float32", 1, 50257)
    for shape in (2, 21, 128), (200, 32):
        yield Case(
            f"softmax(random{'float32', *shape}, -2)", most_reads=1.25, needs_wide_loads=True
        )


def drawn(draw):
    for norm in softmax, layer_norm:
        dtype = draw.choice(["float32", "float16", "bfloat16"])
        yield norm(dtype, draw.randrange(2, 5), 8 * draw.randrange(4, 513))
        yield norm(dtype, draw.randrange(2, 5), draw.randrange(33, 4096, 2))
        yield norm(dtype, 1, draw.randrange(4097, 10000))
