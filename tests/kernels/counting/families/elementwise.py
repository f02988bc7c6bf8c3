"""A call has at least 65,536 elements, so that it gets its tuned kernel at once."""

from ..case import Case


def dense(op, dtype, *shape, operands=2):
    operand = f"random{dtype, *shape}"
    call = f"{op}({', '.join([operand] * operands)})"
    return Case(call, most_reads=1.05, needs_wide_loads=True, most_launches=1)


def fixed():
    yield dense("sub", "float32", 65536)
    yield dense("minimum", "int8", 65536)
    yield dense("relu", "bfloat16", 256, 256, operands=1)


def drawn(draw):
    yield dense("mul", "float32", draw.randrange(65536, 70000))
