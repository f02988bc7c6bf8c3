from ..case import Case

ORDERS = ["random", "ascending", "descending"]
# No work-item's loads grow with the input or with k, but for a merge's binary search.
LONGEST = 80


def topk(order, dtype, rows, length, k, most_reads=4):
    call = f"topk({order}{dtype, rows, length}, {k})"
    return Case(call, most_reads=most_reads, needs_wide_loads=length % 8 == 0, longest=LONGEST)


def fixed():
    for order in ORDERS:
        yield topk(order, "float32", 1, 12288, 100)
        yield topk(order, "float32", 4, 1000, 5, most_reads=1.25)
    yield topk("random", "float16", 2, 4096, 50)
    yield topk("random", "float32", 32, 101, 5, most_reads=1.25)
    yield topk("random", "float32", 512, 8, 2, most_reads=1.25)
    yield topk("random", "float32", 64, 64, 8, most_reads=1.25)
    yield topk("random", "float32", 1, 40000, 1000)
    # A whole sort reads its lists again at each merge, so only its other counts have limits.
    yield topk("random", "float32", 1, 8192, 8192, most_reads=None)
    for call in [
        "topk(random('float32', 2, 50257), 50)",
        "topk(random('float16', 2048, 16), 2, 0)",
    ]:
        yield Case(call, most_reads=1.25, needs_wide_loads=True, longest=LONGEST)


def drawn(draw):
    length, k = draw.randrange(500, 4000), draw.randrange(1, 64)
    for order in ORDERS:
        yield topk(order, "float32", 2, length, k)
