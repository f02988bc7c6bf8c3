from ..case import Case

MOST_LOADS = 1024


def attention(dtype, heads, queries, keys, depth, *, most_reads, options=""):
    query, cache = (f"random{dtype, 1, heads, rows, depth}" for rows in (queries, keys))
    return Case(
        f"scaled_dot_product_attention({query}, {cache}, {cache}{options})",
        most_reads=most_reads,
        needs_wide_loads=True,
        most_launches=2,
        longest=MOST_LOADS,
    )


def fixed():
    """A tile reads its queries again for each block of keys."""
    yield attention("float32", 1, 128, 128, 32, most_reads=2)
    yield attention("float32", 1, 128, 128, 16, most_reads=1.5, options=", is_causal=True")
    yield attention("float32", 2, 1, 320, 64, most_reads=1.25)


def drawn(draw):
    yield attention("float32", 1, 1, draw.randrange(200, 400), 128, most_reads=1.25)
