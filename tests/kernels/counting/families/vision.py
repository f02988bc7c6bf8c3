from ..case import Case

# The table of positions and weights is the only thing that a resize uploads.
MOST_TABLE_BYTES = 16384


def resize(image, size, mode, longest, launches=1, antialias=False, wide=False):
    return Case(
        f"interpolate({image}, {size}, mode={mode!r}, antialias={antialias})",
        needs_wide_loads=wide,
        most_launches=launches,
        longest=longest,
        most_bytes_copied=MOST_TABLE_BYTES,
    )


def nms(count):
    """A work-item compares a box with a batch of 1024 at most, which have five fields each."""
    call = f"nms(random('float32', {count}, 4), random('float32', {count}), 0.5)"
    return Case(call, longest=1024 * 7, most_bytes_copied=8)


def fixed():
    pixels = "channels_last('float16', 1, 32, 10, 10)"
    planes = "random('float32', 1, 4, 20, 20)"
    yield resize(pixels, 20, "nearest", longest=4, wide=True)
    yield resize(pixels, 20, "bilinear", longest=20, wide=True)
    yield resize(planes, 40, "nearest", longest=10)
    yield resize(planes, 32, "bicubic", longest=180)
    yield resize("random('float32', 1, 1, 128, 128)", 8, "bilinear", 300, 2, antialias=True)
    yield nms(1100)


def drawn(draw):
    height, width = draw.randrange(5, 30), draw.randrange(5, 30)
    size = (draw.randrange(5, 30), draw.randrange(5, 30))
    yield resize(
        f"channels_last('float32', 1, 8, {height}, {width})", size, "bilinear", 20, wide=True
    )
    yield nms(draw.randrange(1, 300))
