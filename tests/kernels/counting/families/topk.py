from ..case import Case

ORDERS = ["random", "ascending", "descending"]


def topk(order, dtype, rows, length, k):
    call = f"topk({order}{dtype, rows, length}, {k})"
    return Case(call, most_reads=4, needs_wide_loads=length % 8 == 0)


def fixed():
    for order in ORDERS:
        yield topk(order, "float32", 1, 12288, 100)
        yield topk(order, "float32", 4, 1000, 5)
    yield topk("random", "float16", 2, 4096, 50)
    yield topk("random", "float32", 32, 101, 5)


def drawn(draw):
    length, k = draw.randrange(500, 4000), draw.randrange(1, 64)
    for order in ORDERS:
        yield topk(order, "float32", 2, length, k)
