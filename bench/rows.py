"""The benchmark's rows, by family."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import torch
from torch.nn import functional

from .attention_rows import attention
from .draws import Draws, Row, boxes, channels_last, distinct, floats, item_size, scattered, tensor
from .indexing_rows import indexing
from .product_rows import products
from .vision import vision

TINY, CACHED, LARGE = 64, 2**18, 2**24
F32 = "float32"


def elementwise(draws: Draws, op: str, count: int, *kinds: str | float, **options: Any) -> Row:
    """Each kind is a dtype or a number."""
    input_bytes = sum(item_size(kind) for kind in kinds if isinstance(kind, str))
    shape = draws.enlarged(draws.sizes(count), input_bytes)
    words = ", ".join(map(str, dict.fromkeys([*kinds, *options.values()])))
    return Row(
        f"{op} {words} {shape}",
        op,
        lambda: [tensor(kind, shape) if isinstance(kind, str) else kind for kind in kinds],
        options,
    )


def of_shapes(op: str, *shapes: list[int]) -> Row:
    return Row(f"{op} {', '.join(map(str, shapes))}", op, lambda: [floats(s) for s in shapes])


def changed(row: Row, label: str, change: Callable[..., list[Any]]) -> Row:
    return Row(f"{row.name}, {label}", row.op, lambda: change(*row.draw()), row.options)


def allocating(row: Row) -> Row:
    return Row(f"{row.name}, allocated", row.op, row.draw, row.options, allocates=True)


def core_elementwise(draws: Draws, op: str) -> Iterator[Row]:
    for count in (TINY, CACHED, LARGE):
        yield elementwise(draws, op, count, F32, F32)
    for dtype in ("int8", "int32", "int64", "float16", "bfloat16", "float64"):
        yield elementwise(draws, op, LARGE // 2, dtype, dtype)
    yield elementwise(draws, op, LARGE // 2, "int32", F32)
    if op != "minimum":
        yield elementwise(draws, op, LARGE // 2, F32, 0.7)
        yield elementwise(draws, op, LARGE // 2, "int32", 7)
    plain = elementwise(draws, op, LARGE // 2, F32, F32)
    yield allocating(plain)
    yield changed(plain, "misaligned", lambda a, b: [a[1:-2], b[3:]])
    yield changed(plain, "NaNs and zeros", lambda a, b: [scattered(a, torch.nan), scattered(b, 0)])

    rows, columns = shape = draws.enlarged(draws.sizes(2048, 4096), item_size(F32))
    yield of_shapes(op, shape, [columns])
    yield of_shapes(op, shape, [rows, 1])
    yield of_shapes(op, [rows, 1], [columns])
    yield changed(of_shapes(op, shape, shape[::-1]), "transposed", lambda a, b: [a, b.T])
    yield of_shapes(op, draws.enlarged([8, *draws.sizes(512, 512), 3], item_size(F32)), [3])
    image = draws.batch([8, 64, 112, 112])
    yield of_shapes(op, image, [image[1], 1, 1])
    whole = [*draws.sizes(100_000), 2 * draws.sizes(42)[0]]
    halves = of_shapes(op, draws.enlarged(whole, item_size(F32)))
    yield changed(halves, "its two halves", lambda a: list(a.chunk(2, -1)))


def pool(
    draws: Draws,
    op: str,
    shape: list[int],
    window: tuple[int, int, int],
    dtype: str = F32,
    **more: Any,
) -> Row:
    shape = draws.batch(shape, dtype)
    options = dict(zip(["kernel_size", "stride", "padding"], window, strict=True)) | more
    words = "k{} s{} p{}".format(*window) + "".join(
        f" {key}={value}" for key, value in more.items()
    )
    return Row(f"{op} {words} {dtype} {shape}", op, lambda: [tensor(dtype, shape)], options)


def interleaved(row: Row) -> Row:
    return changed(row, "channels-last", lambda image, *rest: [channels_last(image), *rest])


def max_pools(draws: Draws) -> Iterator[Row]:
    planar = partial(pool, draws, "max_pool2d")
    stem = [8, 64, 112, 112]
    yield planar([1, 4, 8, 8], (2, 2, 0))
    yield planar([1, 64, 56, 56], (3, 2, 1))
    usual = planar(stem, (3, 2, 1))
    yield usual
    yield interleaved(usual)
    yield allocating(usual)
    yield changed(usual, "NaNs", lambda image: [scattered(image, torch.nan)])
    yield changed(usual, "zeros", lambda image: [image.relu()])
    for dtype in ("int8", "float16", "bfloat16", "float64"):
        yield planar(stem, (3, 2, 1), dtype)
    indexed = planar(stem, (3, 2, 1), return_indices=True)
    yield indexed
    yield interleaved(indexed)
    yield planar(stem, (3, 1, 1), dilation=2)
    yield planar([8, 64, 224, 224], (2, 2, 0))
    yield planar([64, 512, 14, 14], (2, 2, 0))
    yield planar([8, 256, 20, 20], (5, 1, 2))
    yield planar([8, 256, 20, 20], (13, 1, 6))
    yield planar([1, 80, 128, 128], (3, 1, 1))
    yield pool(draws, "max_pool1d", [8, 64, 16000], (3, 2, 1))
    yield pool(draws, "max_pool3d", [2, 32, 32, 56, 56], (3, 2, 1))


def core(draws: Draws) -> Iterator[Row]:
    for op in ("sub", "minimum", "floor_divide"):
        yield from core_elementwise(draws, op)
    yield from max_pools(draws)
    piece, columns = draws.sizes(64, 1024)
    shape = [16 * piece, columns]
    yield Row(f"split in 16 {shape}", "split", lambda: [floats(shape), piece], allocates=True)


def arithmetic(draws: Draws) -> Iterator[Row]:
    row = partial(elementwise, draws)
    for count in (TINY, CACHED, LARGE // 2):
        yield row("mul", count, F32, F32)
        yield row("div", count, F32, F32)
        yield row("remainder", count, "int32", "int32")
        yield row("clamp", count, F32, -1, 3)
        yield row("where", count, "bool", F32, F32)
        yield row("lt", count, F32, F32)
        yield row("bitwise_and", count, "bool", "bool")
    yield row("fmod", LARGE // 2, F32, F32)
    yield row("round", LARGE // 2, F32)
    yield row("relu", LARGE // 2, "bfloat16")
    yield row("bitwise_right_shift", LARGE // 2, "int32", 3)


def functions(draws: Draws) -> Iterator[Row]:
    def row(op: str, count: int, *kinds: str | float) -> Row:
        made = elementwise(draws, op, count, *kinds)
        if op in ("log", "sqrt", "pow"):
            signed = made.draw
            made.draw = lambda: [x.abs() if torch.is_tensor(x) else x for x in signed()]
        return made

    for op in ("exp", "log", "sin", "tanh", "erf", "sigmoid", "silu", "gelu", "sqrt"):
        for count in (TINY, LARGE // 2) if op in ("exp", "gelu") else (LARGE // 2,):
            yield row(op, count, F32)
    yield row("exp", CACHED, F32)
    yield row("gelu", CACHED, F32)
    yield row("pow", LARGE // 2, F32, 1.7)
    yield row("exp", LARGE // 2, "float64")
    yield row("gelu", LARGE // 2, "bfloat16")


def along(draws: Draws, op: str, standard: list[int], dtype: str = F32, **options: Any) -> Row:
    shape = draws.enlarged(draws.sizes(*standard), item_size(dtype))
    words = "".join(f" {key}={value}" for key, value in options.items())
    draw = partial(distinct if op in ("topk", "sort") else partial(tensor, dtype), shape)
    return Row(f"{op}{words} {dtype} {shape}", op, lambda: [draw()], options)


def layer_norm(draws: Draws, standard: list[int], dtype: str = F32) -> Row:
    shape = draws.enlarged(draws.sizes(*standard), item_size(dtype))

    def draw() -> list[Any]:
        line = shape[-1:]
        return [tensor(dtype, shape), tuple(line), tensor(dtype, line), tensor(dtype, line)]

    return Row(f"layer_norm {dtype} {shape}", "layer_norm", draw, allocates=True)


def reductions(draws: Draws) -> Iterator[Row]:
    row = partial(along, draws)
    for op in ("sum", "amax", "argmax", "softmax"):
        for shape, dim in [([8, 16], 1), ([256, 1000], 1), ([2048, 4096], 1), ([2048, 4096], 0)]:
            yield row(op, shape, dim=dim)
        yield row(op, [500_000, 10], dim=1)
    yield row("sum", [LARGE], dim=0)
    yield row("sum", [2048, 4096], "bfloat16", dim=1)
    yield row("sum", [2048, 4096], "int32", dim=1)
    yield row("mean", [8, 64, 112, 112], dim=(0, 2, 3))
    yield row("mean", [2_000_000, 3], dim=0)
    yield row("max", [8, 8400, 80], dim=2)
    yield row("softmax", [8, 21, 256, 256], dim=1)
    for shape in [8, 64], [197, 768], [2048, 4096], [100_000, 96]:
        yield layer_norm(draws, shape)
    yield layer_norm(draws, [2048, 4096], "bfloat16")
    yield changed(row("any", [2048, 4096], "bool", dim=1), "all false", lambda x: [x & False])
    for shape, k in [([4, 64], 5), ([1, 1_310_720], 100), ([64, 50_000], 50), ([20_000, 100], 5)]:
        yield row("topk", shape, k=k, dim=1)


def channel_norm(draws: Draws, op: str, standard: list[int], is_last: bool = False) -> Row:
    """The number of channels is never changed, so that 32 groups divide it."""
    batch, channels, *positions = standard
    shape = draws.enlarged([batch, channels, *draws.sizes(*positions)], item_size(F32))

    def draw() -> list[Any]:
        image = channels_last(tensor(F32, shape)) if is_last else tensor(F32, shape)
        mean, variance, weight, bias = (tensor(F32, [channels]) for _ in range(4))
        others: dict[str, list[Any]] = {
            "group_norm": [32],
            "instance_norm": [None, None],
            "batch_norm": [mean, variance.abs()],
        }
        return [image, *others[op], weight, bias]

    return Row(f"{op} {F32} {shape}{' channels-last' * is_last}", op, draw, allocates=True)


def rms_norm(draws: Draws, standard: list[int], dtype: str = F32) -> Row:
    row = layer_norm(draws, standard, dtype)
    name = row.name.replace("layer_norm", "rms_norm")
    return Row(name, "rms_norm", lambda: row.draw()[:3], allocates=True)


def statistics(draws: Draws) -> Iterator[Row]:
    row = partial(along, draws)
    yield rms_norm(draws, [128, 576])
    yield rms_norm(draws, [2048, 4096], "bfloat16")
    for is_last in False, True:
        yield channel_norm(draws, "group_norm", [2, 320, 64, 64], is_last)
        yield channel_norm(draws, "batch_norm", [8, 128, 28, 28], is_last)
    yield channel_norm(draws, "instance_norm", [1, 64, 128, 128])
    for op in "log_softmax", "logsumexp", "cumsum", "sort":
        yield row(op, [32, 50257], dim=1)
    yield row("var", [2048, 768], dim=1)
    yield row("std", [2048, 768], dim=0)
    yield row("norm", [10000, 384], dim=1)


def join(op: str, shape: list[int], dim: int, count: int = 4) -> Row:
    name = f"{op} dim={dim} {count} of {shape}"
    return Row(name, op, lambda: [[floats(shape) for _ in range(count)], dim])


def pad(shape: list[int]) -> Row:
    return Row(f"pad 1 {shape}", "pad", lambda: [floats(shape), (1, 1, 1, 1)], allocates=True)


def movement(draws: Draws) -> Iterator[Row]:
    def index(op: str, shape: list[int], dim: int, picks: list[int]) -> Row:
        name = f"{op} dim={dim} {picks} of {shape}"
        return Row(name, op, lambda: [floats(shape), dim, torch.randint(shape[dim], picks)])

    def nonzero(shape: list[int], share: float) -> Row:
        index_bytes = len(shape) * item_size("int64")
        shape = draws.enlarged(shape, item_size("bool") + share * index_bytes)
        name = f"nonzero {share:.0%} of {shape}"
        return Row(name, "nonzero", lambda: [torch.rand(shape) < share], allocates=True)

    for standard in ([8, 16], [2048, 4096]):
        rows, columns = shape = draws.enlarged(draws.sizes(*standard), item_size(F32))
        yield join("cat", [rows // 4, columns], 0)
        yield join("cat", [rows, columns // 4], 1)
        yield pad(shape)
        yield index("gather", shape, 1, [rows, columns // 2])
        yield index("index_select", shape, 0, [rows])
        yield nonzero(shape, 0.01)
        yield nonzero(shape, 0.5)
    yield join("stack", draws.enlarged(draws.sizes(2**21), 4 * item_size(F32)), 1)
    yield pad(draws.batch([8, 64, 112, 112]))
    table = draws.enlarged(draws.sizes(2048, 4096), item_size(F32))
    yield index("index_select", table, 1, draws.sizes(2048))


def adaptive(draws: Draws, op: str, standard: list[int], size: int) -> Row:
    shape = draws.batch(standard)
    return Row(f"{op} to {size} {shape}", op, lambda: [floats(shape), (size, size)], allocates=True)


def pooling(draws: Draws) -> Iterator[Row]:
    def backward(standard: list[int]) -> Row:
        shape = draws.batch(standard)

        def draw() -> list[Any]:
            image = floats(shape)
            values, indices = functional.max_pool2d(image, 3, 2, 1, return_indices=True)
            return [values, image, (3, 3), (2, 2), (1, 1), (1, 1), False, indices]

        op = "max_pool2d_with_indices_backward"
        return Row(f"{op} k3 s2 p1 {shape}", op, draw)

    for shape in ([1, 4, 10, 10], [8, 64, 112, 112]):
        yield pool(draws, "avg_pool2d", shape, (2, 2, 0))
        yield adaptive(draws, "adaptive_avg_pool2d", shape, 6)
        yield adaptive(draws, "adaptive_max_pool2d", shape, 6)
        yield backward(shape)
    yield interleaved(pool(draws, "avg_pool2d", [8, 64, 112, 112], (3, 2, 1)))
    yield pool(draws, "avg_pool2d", [8, 256, 35, 35], (3, 1, 1))
    yield pool(draws, "avg_pool3d", [2, 32, 32, 56, 56], (2, 2, 0))
    yield adaptive(draws, "adaptive_avg_pool2d", [32, 2048, 7, 7], 1)


def transfers(draws: Draws) -> Iterator[Row]:
    for op in ("upload", "download"):
        for count in (TINY, LARGE):
            yield elementwise(draws, op, count, F32)


def fusion(draws: Draws) -> Iterator[Row]:
    yield allocating(elementwise(draws, "chain", LARGE, F32, F32, F32))
    shape = draws.enlarged([8, *draws.sizes(512, 512), 3], item_size("uint8") + item_size(F32))
    yield Row(
        f"normalise uint8 {shape}",
        "normalise",
        lambda: [tensor("uint8", shape), torch.rand(3), torch.rand(3) + 0.2],
        allocates=True,
    )
    tokens, width = draws.sizes(512, 8192)
    both = draws.enlarged([1, tokens, 2 * width], item_size("bfloat16"))
    yield Row(
        f"swiglu bfloat16 {both}", "swiglu", lambda: [tensor("bfloat16", both)], allocates=True
    )
    m, n = draws.enlarged(draws.sizes(1000, 1000), item_size(F32))
    yield Row(
        f"pairwise_iou {[m, n]}", "pairwise_iou", lambda: [boxes(m), boxes(n)], allocates=True
    )


def examples(draws: Draws) -> Iterator[Row]:
    plane = draws.sizes(128, 128)
    yield Row(
        f"centernet {[1, 80, *plane]}",
        "centernet",
        lambda: [distinct([1, 80, *plane]), *(floats([1, 2, *plane]) for _ in range(2))],
        allocates=True,
    )
    side, anchors, count = draws.sizes(20, 8400, 1000)
    yield Row(
        f"yolo {[1, 128, side, side]}, {[1, anchors, 84]}, {count} boxes",
        "yolo",
        lambda: [floats([1, 128, side, side]), distinct([1, anchors, 84]), boxes(count)],
        allocates=True,
    )
    shape = [1, *draws.sizes(768, 1024)]
    yield Row(f"superpoint {shape}", "superpoint", lambda: [torch.rand(shape) ** 8], allocates=True)


def extremes(draws: Draws) -> Iterator[Row]:
    """Long lines, large windows, sorted data and many inputs, where a plain GPU kernel is slow."""
    row = partial(along, draws)
    yield row("softmax", [32, 128_000], dim=1)
    yield layer_norm(draws, [256, 16384])
    best = row("topk", [32, 128_000], k=50, dim=1)
    yield best
    yield changed(best, "ascending", lambda x: [x.sort().values])
    yield row("argmax", [LARGE], dim=0)
    yield adaptive(draws, "adaptive_max_pool2d", [1, 3, 2048, 2048], 1)
    yield pool(draws, "avg_pool2d", [1, 16, 256, 256], (13, 1, 6))
    yield pool(draws, "max_pool1d", [4, 16, 16000], (300, 1, 0))
    for count, dim in (40, 1), (100, 0):
        piece_rows, columns = draws.sizes(1024, 96)
        piece_rows, _ = draws.enlarged([piece_rows, count * columns], item_size(F32))
        yield join("cat", [piece_rows, columns], dim, count)
    yield pad(draws.batch([64, 512, 14, 14]))

    yield row("softmax", [16384, 197], dim=1)
    yield row("softmax", [4096, 1024], "float16", dim=1)
    yield row("sum", [8192, 1001], "float16", dim=1)
    yield row("amax", [LARGE], "bfloat16", dim=0)
    yield changed(best, "descending", lambda x: [x.sort(descending=True).values])
    yield adaptive(draws, "adaptive_avg_pool2d", [1, 3, 2048, 2048], 1)
    yield interleaved(adaptive(draws, "adaptive_avg_pool2d", [8, 256, 56, 56], 1))
    yield pool(draws, "avg_pool1d", [4, 16, 16000], (300, 1, 0))
    yield pool(draws, "max_pool2d", [1, 16, 256, 256], (13, 1, 6), return_indices=True)
    yield interleaved(pool(draws, "max_pool2d", [4, 64, 64, 64], (13, 1, 6)))


def activations(draws: Draws) -> Iterator[Row]:
    """The feature maps are MobileNetV3's, ArcFace's and a Conformer's."""

    def row(op: str, standard: list[int], dtype: str = F32) -> Row:
        shape = draws.enlarged(draws.sizes(*standard), item_size(dtype))
        return Row(f"{op} {dtype} {shape}", op, lambda: [tensor(dtype, shape)])

    for op in ("hardswish", "elu", "softplus", "mish", "expm1", "atan", "nan_to_num"):
        yield row(op, [1, 72, 56, 56])
    yield row("hardswish", [8, 64, 112, 112])
    yield row("hardsigmoid", [1, 960, 1, 1])
    frames = draws.enlarged([8, *draws.sizes(500), 1024], item_size(F32))
    yield Row(f"glu {F32} {frames}", "glu", lambda: [tensor(F32, frames)])
    image = draws.batch([8, 64, 56, 56])
    yield allocating(of_shapes("prelu", image, image[1:2]))
    yield changed(row("log1p", [8, 80, 3000]), "positive", lambda x: [x.abs()])
    yield elementwise(draws, "atan2", CACHED, F32, F32)
    yield elementwise(draws, "lerp", LARGE // 2, F32, F32, 0.3)


def sampling(draws: Draws) -> Iterator[Row]:
    """A diffusion model's noise, a language model's next token, and a particle filter's draws."""
    for op in ("rand", "randn"):
        shape = tuple(draws.sizes(4, 4, 128, 128))
        yield Row(
            f"{op} {list(shape)}", f"{op}_like", partial(floats_in_list, shape), allocates=True
        )
    for standard, *more in ([1, 128_000], 1), ([32, 50_000], 8), ([1, 100_000], 100_000, True):
        sizes = [standard[0], *draws.sizes(standard[1])]
        name = f"multinomial {more} of {sizes}"
        yield Row(name, "multinomial", partial(chances_and, sizes, more))


def floats_in_list(shape: tuple[int, ...]) -> list[Any]:
    return [floats(list(shape))]


def chances_and(shape: list[int], more: list[Any]) -> list[Any]:
    return [floats(shape).softmax(-1), *more]


# A new family goes last, so that a seed still draws the same sizes for the others.
FAMILIES = [
    core,
    arithmetic,
    functions,
    reductions,
    statistics,
    movement,
    pooling,
    transfers,
    fusion,
    examples,
    extremes,
    activations,
    sampling,
    vision,
    attention,
    indexing,
    products,
]


def rows(seed: int, footprint: int = 0) -> Iterator[Row]:
    """The large rows touch at least `footprint` bytes, apart from the examples and the split."""
    draws = Draws(seed, footprint)
    for family in FAMILIES:
        for row in family(draws):
            row.family = family.__name__
            yield row
