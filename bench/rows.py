"""The benchmark's rows."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass
class Row:
    name: str
    op: str
    operands: list[Array | int]
    options: dict[str, int] = field(default_factory=dict)

    @property
    def arrays(self) -> list[Array]:
        return [operand for operand in self.operands if isinstance(operand, np.ndarray)]


class Draws:
    """Seed 0 keeps the standard sizes. Any other moves each by up to a quarter."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.random = np.random.default_rng(seed)

    def sizes(self, *standard: int) -> list[int]:
        spread = 0.25 / len(standard) ** 0.5 if self.seed else 0
        return [round(size * self.random.uniform(1 - spread, 1 + spread)) for size in standard]

    def array(self, dtype: str, shape: list[int]) -> Array:
        if "float" in dtype:
            return self.random.uniform(-8, 8, shape).astype(dtype)
        values = self.random.integers(-(2**31), 2**31, shape, np.int32)
        values >>= self.random.integers(0, 31, shape, np.int8)
        return np.where(values == 0, 1, values)

    def pair(self, op: str, count: int, left: str, right: str | int) -> Row:
        shape = self.sizes(count)
        other = self.array(right, shape) if isinstance(right, str) else right
        dtypes = left if left == right else f"{left}, {right}"
        return Row(f"{op} {dtypes} {shape}", op, [self.array(left, shape), other])

    def pool(self, shape: list[int], k: int, s: int, p: int, channels_last: bool = False) -> Row:
        n, c, h, w = shape = [shape[0], *self.sizes(*shape[1:])]
        image = self.array("float32", [n, h, w, c] if channels_last else shape)
        return Row(
            f"max_pool2d k{k} s{s} p{p} {shape}{' channels-last' if channels_last else ''}",
            "max_pool2d",
            [image.transpose(0, 3, 1, 2) if channels_last else image],
            {"kernel_size": k, "stride": s, "padding": p},
        )


def rows(seed: int) -> Iterator[Row]:
    draws = Draws(seed)
    for count in (64, 2**18, 2**24):
        yield draws.pair("sub", count, "float32", "float32")
    yield draws.pair("sub", 2**24, "float16", "float16")
    yield draws.pair("sub", 2**24, "int32", "float32")
    shape = [8, *draws.sizes(512, 512), 3]
    yield Row(f"sub {shape}, [3]", "sub", [draws.array("float32", s) for s in (shape, [3])])
    shape = draws.sizes(4096, 4096)
    turned = draws.array("float32", shape[::-1]).T
    yield Row(f"sub {shape}, transposed", "sub", [draws.array("float32", shape), turned])
    yield draws.pair("minimum", 2**24, "float32", "float32")

    for count in (2**18, 2**24):
        yield draws.pair("floor_divide", count, "float32", "float32")
    yield draws.pair("floor_divide", 2**24, "int32", "int32")
    yield draws.pair("floor_divide", 2**24, "int32", 7)

    yield draws.pool([8, 64, 112, 112], 3, 2, 1)
    yield draws.pool([8, 64, 112, 112], 3, 2, 1, channels_last=True)
    yield draws.pool([8, 64, 224, 224], 2, 2, 0)
    yield draws.pool([8, 256, 20, 20], 5, 1, 2)
    yield draws.pool([8, 256, 20, 20], 13, 1, 6)
    yield draws.pool([1, 80, 128, 128], 3, 1, 1)

    piece, columns = draws.sizes(64, 1024)
    shape = [16 * piece, columns]
    yield Row(f"split in 16 {shape}", "split", [draws.array("float32", shape), piece])
