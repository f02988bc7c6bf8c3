from ..case import Case


def filled(maker, dtype, count):
    return Case(f"{maker}({count}, dtype={dtype})", most_launches=1, longest=0)


def with_replacement(rows, categories, samples):
    """The host reads three numbers, to check the probabilities."""
    call = f"multinomial(ascending('float32', {rows}, {categories}).abs(), {samples}, True)"
    return Case(call, longest=256, most_bytes_copied=12)


def fixed():
    yield filled("rand", "float32", 4099)
    yield filled("randn", "float16", 4099)
    yield with_replacement(2, 3000, 300)


def drawn(draw):
    yield filled("randn", "float32", draw.randrange(1000, 5000))
