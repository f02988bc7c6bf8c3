"""Random calls of the products and convolutions, and PyTorch's answers for them."""

import torch
from draws import ARITHMETIC, FLOATS, Near

FAMILIES = ("product", "convolution")
# Each dtype compiles several kernels on a device, so most calls are of the usual one.
DTYPES = ARITHMETIC + FLOATS * 2 + ["float32"] * 9


def spoiled(draws, shape):
    """One shape in forty does not fit its call."""
    return draws.shape() if draws.chance(0.025) else shape


def draw_factor(draws, shape, dtype):
    """It is sometimes transposed, and seldom of the wrong dtype."""
    shape = spoiled(draws, shape)
    dtype = draws.choice(ARITHMETIC) if draws.chance(0.01) else dtype
    if len(shape) >= 2 and draws.chance(0.4):
        return draws.tensor([*shape[:-2], shape[-1], shape[-2]], dtype, tame=True).mT
    return draws.tensor(shape, dtype, tame=True)


def draw_product(draws, op, dtype):
    rows, columns = (draws.choice([0, *[1, 2, 5, 8, 13, 37, 70, 130] * 4]) for _ in range(2))
    depth = draws.choice([0, *[1, 3, 16, 41, 256, 300, 530] * 4])
    batch = [draws.choice([1, 2, 3]) for _ in range(draws.randint(0, 3))]
    if op.name == "linear":
        shapes = [[*batch, rows, depth][draws.randint(0, len(batch) + 1) :], [columns, depth]]
        shapes += [[columns]] * draws.chance(0.7)
    elif op.name == "matmul":
        left = [depth] if draws.chance(0.15) else [*draws.part_of(batch), rows, depth]
        right = [depth] if draws.chance(0.15) else [*draws.part_of(batch), depth, columns]
        shapes = [left, right]
    else:
        batch = [draws.choice([1, 2, 3])] * ("bmm" in op.name)
        shapes = [draws.part_of([*batch, rows, columns])] * ("add" in op.name)
        shapes += [[*batch, rows, depth], [*batch, depth, columns]]
    factors = [0, 1, 2, -3] + [0.6] * (dtype in FLOATS)
    scales = [param for param in op.params if param.role == "factor" and draws.chance(0.5)]
    options = {param.name: draws.choice(factors) for param in scales}
    return [draw_factor(draws, shape, dtype) for shape in shapes], options


def product_calls(draws, op):
    for dtype in DTYPES * 6:
        yield draw_product(draws, op, dtype)


WINDOW_VALUES = {
    "window stride": [0, *[1, 1, 2, 2, 3] * 12],
    "window padding": [-1, *[0, 0, 1, 1, 2, 4] * 12],
    "window dilation": [1, 1, 1, 2, 3],
    "output padding": [0, 0, 0, 1],
}


def draw_window_options(draws, op):
    options = {}
    for param in op.params:
        if param.choices and draws.chance(0.2):
            options[param.name] = draws.choice(param.choices)
        elif param.role in WINDOW_VALUES and draws.chance(0.6):
            values = draws.choices(WINDOW_VALUES[param.role], k=op.window_rank)
            options[param.name] = values[0] if draws.chance(0.5) else values
    return options


def maybe_channels_last(draws, tensor):
    if tensor.dim() >= 3 and draws.chance(0.35):
        return tensor.movedim(-3, -1).contiguous().movedim(-1, -3)
    return tensor


def draw_convolution(draws, op, dtype):
    rank = op.window_rank
    groups, ins, outs = draws.choice([1, 1, 2]), draws.choice([1, 3, 32]), draws.choice([2, 7, 20])
    if draws.chance(0.3):  # depthwise
        groups, ins, outs = draws.choice([1, 5, 16, 70]), 1, draws.choice([1, 1, 1, 2])
    taps = [1] * rank if draws.chance(0.2) else draws.choices([1, 2, 3, 3, 5], k=rank)
    sizes = [draws.randint(1, 20 if rank > 1 else 150) for _ in range(rank)]
    batch = draws.choice([[], [1], [1], [2], [2], [0]])
    weight = [groups * ins, outs] if "transpose" in op.name else [groups * outs, ins]
    shapes = [[*batch, groups * ins, *sizes], [*weight, *taps]]
    shapes += [[groups * outs]] * draws.chance(0.7)
    tensors = [draws.tensor(spoiled(draws, shape), dtype, tame=True) for shape in shapes]
    if "transpose" in op.name and dtype in FLOATS:  # see the departures in docs/semantics.md
        tensors[1] = tensors[1].nan_to_num(1, 2, 3)
    options = draw_window_options(draws, op) | {"groups": groups}
    return [maybe_channels_last(draws, tensor) for tensor in tensors], options


def convolution_calls(draws, op):
    for dtype in DTYPES * 6:
        yield draw_convolution(draws, op, dtype)


def expected_product(op, args, options):
    """The bound is on the sum of the terms' sizes. Integers are multiplied as int64."""
    args = [arg for arg in args if arg is not None]  # only a bias, the last, may be absent
    dtype = args[0].dtype
    if dtype is torch.bool or any(arg.dtype != dtype for arg in args):
        raise TypeError("PyTorch lets some of these pass, if a tensor is empty")
    if not dtype.is_floating_point:
        return integer_product(op, args, options).to(dtype)
    wide = [arg.double().contiguous() for arg in args]
    if options.get("alpha") == 0:  # see the departures in docs/semantics.md
        wide[1:] = map(torch.zeros_like, wide[1:])
    sizes = {key: abs(value) for key, value in options.items() if key in ("alpha", "beta")}
    size = op(*(arg.abs() for arg in wide), **(options | sizes))
    epsilon = torch.finfo(torch.float64 if dtype is torch.float64 else torch.float32).eps
    return Near(op(*wide, **options), dtype, 32 * epsilon * size + 1e-37)


def integer_product(op, args, options):
    return op(*(arg.long().contiguous() for arg in args), **options)
