"""A row of the benchmark, and the seeded sizes and tensors that rows are made of."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import torch

# Rows with fewer elements measure the cost of a call, or the cache, and are never enlarged.
FEWEST_ENLARGED = 400_000
MOST_DISTINCT = 2**24  # float32 tells no more of these numbers apart


@dataclass
class Row:
    name: str
    op: str
    draw: Callable[[], list[Any]]  # the operands, which are made only if the row is run
    options: dict[str, Any] = field(default_factory=dict)
    allocates: bool = False  # its result, in every library
    family: str = ""
    operands: list[Any] = field(default_factory=list)

    @property
    def tensors(self) -> list[Any]:
        flat = [x for each in self.operands for x in (each if isinstance(each, list) else [each])]
        return [x for x in flat if isinstance(x, torch.Tensor)]


class Draws:
    """Seed 0 keeps the standard sizes. Any other moves each by up to a quarter."""

    def __init__(self, seed: int, footprint: int = 0) -> None:
        self.seed = seed
        self.footprint = footprint
        self.for_sizes = torch.Generator().manual_seed(seed)
        torch.manual_seed(seed)

    def sizes(self, *standard: int) -> list[int]:
        spread = 0.25 / len(standard) ** 0.5 if self.seed else 0
        moves = torch.rand(len(standard), generator=self.for_sizes).tolist()
        return [
            round(size * (1 + spread * (2 * move - 1)))
            for size, move in zip(standard, moves, strict=True)
        ]

    def enlarged(self, shape: list[int], bytes_per_element: float) -> list[int]:
        """Grows a large shape's first dim, until its row touches `footprint` bytes or more."""
        if math.prod(shape) < FEWEST_ENLARGED:
            return shape
        needed = math.ceil(self.footprint / (math.prod(shape[1:]) * bytes_per_element))
        return [max(shape[0], needed), *shape[1:]]

    def batch(self, standard: list[int], dtype: str = "float32") -> list[int]:
        """The shape of some images. A seed does not change their number."""
        return self.enlarged([standard[0], *self.sizes(*standard[1:])], item_size(dtype))


def item_size(dtype: str) -> int:
    return int(getattr(torch, dtype).itemsize)


def tensor(dtype: str, shape: list[int]) -> Any:
    """Floats are from -8 to 8. Integers are of every magnitude, and never 0."""
    kind = getattr(torch, dtype)
    if kind.is_floating_point:
        return (
            torch.empty(shape, dtype=torch.float64 if "64" in dtype else None)
            .uniform_(-8, 8)
            .to(kind)
        )
    if kind is torch.bool:
        return torch.rand(shape) < 0.5
    limits = torch.iinfo(kind)
    values = torch.randint(limits.min, limits.max, shape, dtype=kind)
    values >>= torch.randint(0, limits.bits - 1, shape, dtype=kind)
    return values.masked_fill_(values == 0, 1)


def floats(shape: list[int]) -> Any:
    return tensor("float32", shape)


def distinct(shape: list[int]) -> Any:
    """From 0 to 1 with no ties in a line, since libraries settle their order differently."""
    count = math.prod(shape)
    period = min(count, MOST_DISTINCT)
    values = (torch.randperm(period) + 1) / 2 ** (period.bit_length())
    return values.repeat(math.ceil(count / period))[:count].clone().view(shape)


def scattered(values: Any, special: float) -> Any:
    return values.masked_fill_(torch.rand(values.shape) < 0.01, special)


def channels_last(values: Any) -> Any:
    return values.movedim(1, -1).contiguous().movedim(-1, 1)


def boxes(count: int) -> Any:
    corners = torch.rand(count, 2) * 600
    return torch.cat([corners, corners + torch.rand(count, 2) * 200 + 1], 1)
