"""Random calls of the ops that index or rearrange, and PyTorch's answers for them."""

import numpy as np
import torch
from draws import ARITHMETIC
from torch.nn import functional


def draw_shape(draws, least_rank=1):
    """Sometimes with a dim long enough for whole rows to be shared out, or for a GPU to sort."""
    shape = draws.shape(least_rank, 3)
    for dim in range(len(shape))[:2]:
        shape[dim] = draws.choice([shape[dim]] * 4 + [64, 131])
    return shape


def draw_dim(draws, shape):
    return draws.randint(-len(shape), max(len(shape) - 1, 0)) if draws.chance(0.97) else 5


def size_along(shape, dim):
    return shape[dim] if shape and dim < len(shape) else 1


def draw_positions(draws, sizes, limit, lowest=0):
    """They often repeat. One may be out of range."""
    index = draws.tensor(sizes, "int64")
    storage = index.as_strided([index.untyped_storage().nbytes() // 8], [1], 0)
    storage.remainder_(max(limit - lowest, 1)).add_(lowest)
    if index.numel() and draws.chance(0.05):
        index[(0,) * index.dim()] = draws.choice([lowest - 1, limit])
    return index.int() if draws.chance(0.2) else index


def draw_input(draws, shape, dtype):
    return draws.tensor(shape, dtype, may_repeat=False, tame=True)


def draw_indices(draws, shape):
    """Positions that broadcast together, or one mask with at most one position beside it."""
    has_mask = draws.chance(0.35)
    common = [1] if has_mask else draws.choice([draws.shape(0, 2), [70]])
    indices, dim = [], 0
    while dim < len(shape) and (not indices or indices[-1] is None or draws.chance(0.6)):
        taken = 1
        if dim + 1 < len(shape) and draws.chance(0.4):
            indices.append(None)
        elif has_mask:
            taken, has_mask = draws.randint(1, len(shape) - dim), False
            indices.append(draws.tensor(shape[dim : dim + taken], "bool"))
        else:
            lowest = draws.choice([0, -shape[dim]])
            indices.append(draw_positions(draws, draws.part_of(common), shape[dim], lowest))
        dim += taken
    return indices


def draw_index(draws, dtype):
    shape = draw_shape(draws)
    return [draw_input(draws, shape, dtype), draw_indices(draws, shape)], {}


def draw_index_put(draws, dtype):
    (input, indices), _ = draw_index(draws, dtype)
    try:
        picked = list(torch.ops.aten.index(input, indices).shape)
    except (IndexError, RuntimeError):
        picked = []
    values = draws.tensor(draws.part_of(picked) if draws.chance(0.95) else [5], dtype, tame=True)
    return [input, indices, values, draws.chance(0.5)], {}


def draw_masked_select(draws, dtype):
    shape = draw_shape(draws, 0)
    return [draws.tensor(draws.part_of(shape), kind) for kind in (dtype, "bool")], {}


def draw_embedding(draws, dtype):
    rows = draws.randint(1, 40)
    weight = draws.tensor([rows, draws.choice([1, 5, 64])], dtype)
    return [draw_positions(draws, draws.shape(0, 3), rows), weight], {}


def draw_take_along_dim(draws, dtype):
    shape = [size or 1 for size in draw_shape(draws)]
    input = draws.tensor(shape, dtype)
    dim = draws.choice([None, *range(-1, len(shape))])
    sizes = [draws.choice([size, size, 1]) for size in shape]
    sizes[dim or 0] = draws.randint(1, 9)
    limit = input.numel() if dim is None else shape[dim]
    lowest = 0 if dim is None else -limit
    positions = draw_positions(draws, sizes, limit, lowest).clamp(lowest, limit - 1)
    return [input, positions.long(), dim], {}


def draw_one_hot(draws, _):
    classes = draws.randint(1, 40)
    return [draw_positions(draws, draws.shape(0, 3), classes), draws.choice([-1, classes])], {}


def draw_scatter_add(draws, dtype):
    shape = draw_shape(draws, 0)
    dim = draw_dim(draws, shape)
    sizes = [draws.choice([size, size, size // 2, size + draws.chance(0.1)]) for size in shape]
    if shape and dim < len(shape):
        sizes[dim] = draws.choice([1, 3, 70])
    index = draw_positions(draws, sizes, size_along(shape, dim))
    source = draws.tensor([size + draws.chance(0.2) for size in sizes], dtype, tame=True)
    return [draw_input(draws, shape, dtype), dim, index, source], {}


def draw_scatter(draws, dtype):
    args, _ = draw_scatter_add(draws, dtype)
    if draws.chance(0.3):
        args[3] = draws.choice([1, 2.5, -3, 1000])
    return args, {"reduce": draws.choice(["add", "multiply"])} if draws.chance(0.3) else {}


def draw_index_add(draws, dtype):
    shape = draw_shape(draws)
    dim = draws.randrange(len(shape))
    count = draws.choice([0, 1, 3, 70])
    sizes = [*shape[:dim], count + draws.chance(0.05), *shape[dim + 1 :]]
    source = draws.tensor(sizes, dtype, tame=True)
    args = [
        draw_input(draws, shape, dtype),
        dim,
        draw_positions(draws, [count], shape[dim]),
        source,
    ]
    return args, {"alpha": draws.choice([1, 0, 2])} if draws.chance(0.3) else {}


def draw_flip(draws, dtype):
    shape = draw_shape(draws, 0) if draws.chance(0.8) else [2, draws.choice([9, 6000]), 3]
    dims = [draw_dim(draws, shape) for _ in range(draws.randint(0, len(shape)))]
    return [draws.tensor(shape, dtype), dims], {}


def draw_roll(draws, dtype):
    shape = [size or 1 for size in draw_shape(draws)]
    dims = [draw_dim(draws, shape) for _ in range(draws.randint(0, 3))]
    shifts = [draws.randint(-50, 50) for _ in range(len(dims) or draws.choice([1, 1, 1, 2]))]
    return [draws.tensor(shape, dtype), shifts, dims], {}


def draw_repeat(draws, dtype):
    repeats = [draws.choice([0, *[1, 2, 3] * 5]) for _ in range(draws.randint(1, 4))]
    return [draws.tensor(draws.shape(0, 3), dtype), repeats], {}


def draw_repeat_interleave(draws, dtype):
    shape = draw_shape(draws)
    dim = draws.choice([None, draw_dim(draws, shape)])
    return [draws.tensor(shape, dtype), draws.choice([-1, 0, 1, 2, 2, 3, 9]), dim], {}


def draw_triangle(draws, dtype):
    diagonal = draws.choice([0, 1, -1, draws.randint(-40, 40), 2**40])
    return [draw_input(draws, draw_shape(draws), dtype), diagonal], {}


def draw_pad(draws, dtype):
    padded = draws.randint(1, 3)
    shape = [2, draws.choice([1, 3, 8])][draws.chance(0.3) :]
    shape += [draws.choice([1, 3, 4, 9, 70 // padded]) for _ in range(padded)]
    mode = draws.choice(["constant", "reflect", "replicate", "circular"])
    lowest = -1 if min(shape[-padded:]) > 3 and draws.chance(0.3) else 0
    widths = [draws.randint(lowest, 2) for _ in range(2 * padded)]
    if draws.chance(0.3) and not lowest:
        widths[draws.randint(0, 1)] = shape[-1] - draws.randint(0, 1)
    input = draws.tensor(shape, dtype if dtype != "bool" else "float32")
    if draws.chance(0.3):
        input = input.movedim(-padded - 1, -1).contiguous().movedim(-1, -padded - 1)
    return [input, widths, mode, None], {}


DRAWS_BY_NAME = {
    "index": draw_index,
    "index_put": draw_index_put,
    "masked_select": draw_masked_select,
    "embedding": draw_embedding,
    "take_along_dim": draw_take_along_dim,
    "one_hot": draw_one_hot,
    "scatter": draw_scatter,
    "scatter_add": draw_scatter_add,
    "index_add": draw_index_add,
    "flip": draw_flip,
    "roll": draw_roll,
    "repeat": draw_repeat,
    "tile": draw_repeat,
    "repeat_interleave": draw_repeat_interleave,
    "tril": draw_triangle,
    "triu": draw_triangle,
}


def is_indexing_op(name):
    return name.removesuffix("_") in DRAWS_BY_NAME


def indexing_calls(draws, name):
    draw = draw_pad if name == "pad" else DRAWS_BY_NAME[name.removesuffix("_")]
    return (draw(draws, dtype) for dtype in ARITHMETIC * 18)


def in_turn(input, places, values, combine):
    """`places` has the row-major number of the element that each of the values goes to."""
    result = input.flatten().clone()
    places, values = places.flatten().numpy(), values.flatten()
    waiting = np.arange(len(places))
    while len(waiting):
        now = waiting[np.unique(places[waiting], return_index=True)[1]]
        result[places[now]] = combine(result[places[now]], values[now])
        waiting = np.setdiff1d(waiting, now, assume_unique=True)
    return result.view(input.shape)


def numbered(input):
    return torch.arange(input.numel()).view(input.shape)


def assigned(_, new):
    return new


def index(input, indices):
    """PyTorch may skip its check of the positions if the result is empty, and we always do."""
    dims = np.cumsum([0, *(x.dim() if is_mask(x) else 1 for x in indices)])
    zeros = [x if x is None or is_mask(x) else x * 0 for x in indices]
    sizes = list(input.shape)
    for item, dim in zip(indices, dims, strict=False):
        sizes[dim] += item is not None and not is_mask(item) and sizes[dim] == 0
    shaped = torch.ops.aten.index(input.new_empty(sizes), zeros)
    return torch.ops.aten.index(input, indices) if shaped.numel() else shaped


def is_mask(item):
    return item is not None and item.dtype is torch.bool


def index_put(input, indices, values, accumulate):
    places = index(numbered(input), indices)
    return in_turn(
        input, places, values.expand(places.shape), torch.add if accumulate else assigned
    )


def scatter(input, dim, index, src, reduce=None):
    if not torch.is_tensor(src):
        src = torch.full([2], src, dtype=input.dtype)[0].expand(index.shape)
    result = torch.scatter(input, dim, index, src)  # for PyTorch's refusals
    if index.numel() == 0:
        return result
    places = numbered(input).gather(dim, index)
    combine = {None: assigned, "add": torch.add, "multiply": torch.mul}[reduce]
    return in_turn(input, places, src[tuple(map(slice, index.shape))], combine)


def index_add(input, dim, index, source, alpha=1):
    torch.empty(input.shape[dim]).index_select(0, index)  # PyTorch does not always look at it
    torch.index_add(input, dim, index, source)  # for its other refusals
    scaled = source * bool(alpha) if source.dtype is torch.bool else source * alpha
    return in_turn(input, numbered(input).index_select(dim, index), scaled, torch.add)


ANSWERS_BY_NAME = {
    "index": index,
    "index_put": index_put,
    "embedding": functional.embedding,
    "take_along_dim": lambda x, at, dim: x.contiguous().take_along_dim(at.contiguous(), dim),
    "one_hot": functional.one_hot,
    "scatter": scatter,
    "scatter_add": lambda *args: scatter(*args, reduce="add"),
    "index_add": index_add,
}


def indexing_answer(name, args, options):
    """PyTorch leaves the order of repeated indices open, so those are applied here in turn."""
    name = name.removesuffix("_")
    return (ANSWERS_BY_NAME.get(name) or getattr(torch.Tensor, name))(*args, **options)
