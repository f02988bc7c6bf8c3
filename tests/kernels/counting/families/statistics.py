from ..case import Case
from .norms import MOST_LOADS, over_rows


def read_once(call):
    return Case(call, most_reads=1.25, needs_wide_loads=True, longest=MOST_LOADS)


def fixed():
    for dtype, rows, length in ("float32", 16, 197), ("bfloat16", 2, 4096):
        yield over_rows(f"log_softmax(random{dtype, rows, length}, 1)", length)
        weight = f"weights{dtype, length}"
        yield over_rows(f"rms_norm(random{dtype, rows, length}, {length}, {weight})", length)
    for op in "var", "vector_norm", "prod":
        yield read_once(f"{op}(random('float32', 3, 3000), dim=1)")
    yield Case("var(random('float32', 1100, 8), 0)", most_reads=2.25, needs_wide_loads=True)
    yield Case("group_norm(random('float32', 1, 8, 8192), 2)", most_reads=3, longest=MOST_LOADS)
    yield Case("cumsum(random('float32', 9000), 0)", most_reads=2.5, longest=32)


def drawn(draw):
    dtype = draw.choice(["float32", "float16", "bfloat16"])
    yield read_once(f"std(random{dtype, draw.randrange(2, 5), draw.randrange(500, 5000)}, 1)")
