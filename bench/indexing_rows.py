"""The benchmark's rows for the ops that index or rearrange, and NumPy's way to run them."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch

from .draws import Draws, Row, floats

# An op, the rest of its row's name, and the function that makes its operands.
Call = tuple[str, str, Callable[[], list[Any]]]


def reads(draws: Draws) -> Iterator[Call]:
    words, tokens, anchors, height, width = draws.sizes(30522, 4096, 8400 * 8, 128, 128)
    yield (
        "embedding",
        f"{tokens} of {[words, 768]}",
        lambda: [torch.randint(words, [tokens]), floats([words, 768])],
    )
    yield (
        "index",
        f"by a mask of 10% of the rows of {[anchors, 84]}",
        lambda: [floats([anchors, 84]), [torch.rand(anchors) < 0.1]],
    )
    yield (
        "index",
        f"{tokens} points of {[256, height, width]}",
        lambda: [
            floats([256, height, width]),
            [None, torch.randint(height, [tokens]), torch.randint(width, [tokens])],
        ],
    )
    yield (
        "masked_select",
        f"half of {[anchors, 80]}",
        lambda: [floats([anchors, 80]), torch.rand(anchors, 80) < 0.5],
    )


def writes(draws: Draws) -> Iterator[Call]:
    """The indices that assign are distinct, since PyTorch's threads race for a repeated one."""
    nodes, edges, words, tokens = draws.sizes(20_000, 100_000, 50_000, 2048)
    yield (
        "index_add",
        f"{edges} rows to {[nodes, 128]}",
        lambda: [floats([nodes, 128]), 0, torch.randint(nodes, [edges]), floats([edges, 128])],
    )
    yield (
        "scatter_add",
        f"dim=1 {[tokens, 1024]} to {[tokens, 256]}",
        lambda: [
            floats([tokens, 256]),
            1,
            torch.randint(256, [tokens, 1024]),
            floats([tokens, 1024]),
        ],
    )
    yield (
        "scatter",
        f"dim=1 a permutation of {[64, words]}",
        lambda: [floats([64, words]), 1, floats([64, words]).argsort(), floats([64, words])],
    )
    yield (
        "index_put",
        f"{tokens} rows of {[4 * tokens, 768]}",
        lambda: [
            floats([4 * tokens, 768]),
            [torch.randperm(4 * tokens)[:tokens]],
            floats([tokens, 768]),
        ],
    )


def rearranged(op: str, shape: list[int], *args: Any) -> Call:
    return op, f"{', '.join(map(str, args))} {shape}", lambda: [floats(shape), *args]


def rearrangements(draws: Draws) -> Iterator[Call]:
    images = draws.batch([8, 64, 112, 112])
    yield rearranged("flip", images, [3])
    yield rearranged("flip", [*draws.sizes(1080, 1920), 3], [2])
    yield rearranged("flip", [*draws.sizes(1080, 1920), 3], [1])
    yield rearranged("roll", draws.batch([16, 56, 56, 96]), [-3, -3], [1, 2])
    yield rearranged("pad", images, [1, 1, 1, 1], "reflect")
    yield rearranged("repeat", [1, *draws.sizes(900, 256)], [16, 1, 1])
    yield rearranged("repeat_interleave", [1, 8, *draws.sizes(2048), 128], 4, 1)
    yield rearranged("triu", draws.sizes(2048, 2048), 1)


def indexing(draws: Draws) -> Iterator[Row]:
    for op, name, draw in [*reads(draws), *writes(draws), *rearrangements(draws)]:
        yield Row(f"{op} {name}", op, draw, allocates=True)


def subscript(indices: list[Any]) -> tuple[Any, ...]:
    return tuple(slice(None) if item is None else item for item in indices)


def put(input: Any, indices: list[Any], values: Any) -> Any:
    result = input.copy()
    result[subscript(indices)] = values
    return result


def scatter(input: Any, dim: int, index: Any, values: Any) -> Any:
    result = input.copy()
    np.put_along_axis(result, index, values, dim)
    return result


# np.add.at is far slower than PyTorch, and so the ops that add are left out.
IN_NUMPY: dict[str, Callable[..., Any]] = {
    "embedding": lambda positions, weight: weight.take(positions, 0),
    "index": lambda input, indices: input[subscript(indices)],
    "masked_select": lambda input, mask: input[mask],
    "index_put": put,
    "scatter": scatter,
    "flip": lambda input, dims: np.flip(input, dims).copy(),
    "roll": np.roll,
    "pad": lambda input, _, mode: np.pad(input, [(0, 0), (0, 0), (1, 1), (1, 1)], mode),
    "repeat": np.tile,
    "repeat_interleave": np.repeat,
    "triu": np.triu,
}
