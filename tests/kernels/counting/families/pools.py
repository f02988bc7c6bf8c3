from ..case import Case

MAX, AVERAGE, INDEXED = "max", "avg", "max with indices"
KINDS = [MAX, AVERAGE, INDEXED]


def pool_call(kind, rank, image, window, stride, padding):
    op = f"{'avg' if kind == AVERAGE else 'max'}_pool{rank}d"
    indices = ", return_indices=True" if kind == INDEXED else ""
    return f"{op}({image}, {window}, {stride}, {padding}{indices})"


def planar(*shape):
    return f"random{'float32', *shape}"


def channels_last(*shape):
    return f"channels_last{'float32', *shape}"


def windows(kind, image, window, stride):
    return Case(pool_call(kind, 2, image, window, stride, (window - 1) // 2), most_reads=2.5)


def global_pools(image):
    yield Case(f"adaptive_avg_pool2d({image}, 1)", most_reads=2.5)
    yield Case(f"adaptive_max_pool2d({image}, 1, return_indices=True)", most_reads=2.5)


def shared_windows():
    """A window of 25,600 elements must not be left to one work-item."""
    image = planar(1, 1, 160, 160)
    calls = [pool_call(kind, 2, image, 160, 160, 0) for kind in (MAX, AVERAGE)]
    for call in *calls, f"adaptive_max_pool2d({image}, 1)":
        yield Case(call, most_reads=2.5, longest=4096)


def long_window(kind, length, window):
    call = pool_call(kind, 1, planar(1, 1, length), window, 1, 0)
    return Case(call, most_reads=4, longest=64)


def fixed():
    # These are more than a tile high and wide, so that the tiles' overlap is counted.
    for kind in KINDS:
        for window, stride in (3, 1), (3, 2), (13, 1), (13, 2):
            yield windows(kind, planar(1, 1, 66, 72), window, stride)
        for window, stride in (3, 2), (5, 1), (13, 1):
            yield windows(kind, channels_last(1, 4, 34, 36), window, stride)
    yield from global_pools(planar(1, 2, 64, 80))
    yield from global_pools(planar(1, 128, 7, 7))
    yield from global_pools(channels_last(1, 16, 24, 24))
    yield from shared_windows()
    for kind in KINDS:
        yield long_window(kind, 2400, 300)
    # The middles of these windows are long enough to slide too.
    for kind in AVERAGE, INDEXED:
        yield long_window(kind, 6000, 1100)


def drawn(draw):
    for kind in KINDS:
        image = planar(1, draw.randrange(1, 3), draw.randrange(30, 70), draw.randrange(30, 70))
        yield windows(kind, image, draw.randrange(2, 14), draw.randrange(1, 3))
        sides = draw.randrange(15, 30), draw.randrange(15, 30)
        image = channels_last(1, draw.randrange(3, 13), *sides)
        yield windows(kind, image, draw.randrange(2, 14), draw.randrange(1, 3))
    yield from global_pools(planar(1, 3, draw.randrange(20, 70), draw.randrange(20, 70)))
    for kind in MAX, AVERAGE:
        yield long_window(kind, draw.randrange(1500, 2500), draw.randrange(64, 400))
