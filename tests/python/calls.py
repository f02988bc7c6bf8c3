"""Random calls of any op, as (args, options), drawn from the op's own parameters."""

import itertools
import re

import torch
from draws import ARITHMETIC, DTYPES, FLOATS
from oracle import REFUSALS, torch_op

CALLS_PER_OP = 700


def draw_option(draws, name):
    return {
        "alpha": lambda: draws.number(draws.choice([int, int, float, bool])),
        "negative_slope": lambda: draws.uniform(-2, 2),
        "decimals": lambda: draws.randint(-2, 3),
        "rounding_mode": lambda: draws.choice(["trunc", "floor"] * 9 + ["up"]),
        "approximate": lambda: draws.choice(["none", "tanh"]),
    }[name]()


def operand_types(name, kinds, has_default):
    if name in ("condition", "mask"):
        return ["bool"] * 8 + ["uint8", "int32"]
    return ARITHMETIC + [bool, int, float] * ("number" in kinds) + [None] * 4 * has_default


def draw_operand(draws, name, kind, shape):
    if name == "exponent" and kind in (int, float) and draws.chance(0.8):
        return kind(draws.choice([0, 1, 2, 3, 4, 0.5, -0.5, -1, -2, 2.5]))
    if kind is None or isinstance(kind, type):
        return kind and draws.number(kind)
    shape = draws.shape() if draws.chance(0.03) else draws.part_of(shape)
    if name == "value" and draws.chance(0.9):
        shape = []
    return draws.tensor(shape, kind, nonzero=name == "other" and draws.chance(0.9))


def elementwise_calls(draws, params):
    """Every combination of dtypes and kinds of scalar, or for three operands a sample of them."""
    operands = [param for param in params if "tensor" in param[1]]
    combinations = list(itertools.product(*(operand_types(*param[:3]) for param in operands)))
    draws.shuffle(combinations)
    for types in itertools.islice(
        itertools.cycle(combinations), CALLS_PER_OP // (1 + (len(operands) == 1))
    ):
        if any(isinstance(kind, str) for kind in types):
            shape = draws.shape(most_rank=3)
            pairs = zip(operands, types, strict=True)
            args = [draw_operand(draws, param[0], kind, shape) for param, kind in pairs]
            rest = [name for name, *_ in params[len(operands) :] if draws.chance(0.5)]
            yield args, {name: draw_option(draws, name) for name in rest}


def backward_call(draws, name, input, options):
    """The gradient and the indices are those of PyTorch's own forward pass."""
    pooled = int(re.search(r"\d", name)[0])
    windows = [
        options.get(key, usual)
        for key, usual in [("kernel_size", 0), ("stride", []), ("padding", 0), ("dilation", 1)]
    ]
    windows = [[value] * pooled if isinstance(value, int) else value for value in windows]
    ceil_mode = options.get("ceil_mode", False)
    stand_in = torch.rand(input.shape, generator=torch.manual_seed(draws.getrandbits(32)))
    values, indices = torch_op(f"max_pool{pooled}d")(stand_in, *windows, ceil_mode, True)
    indices[values == -torch.inf] = -1
    if draws.chance(0.2):  # any position in the plane is an index, whatever its window
        indices = indices.flip(-1)
    gradient = draws.tensor(list(indices.shape), str(input.dtype).removeprefix("torch."))
    return [gradient, input, *windows, ceil_mode, indices], {}


def pool_calls(draws, name, params):
    pooled = int(re.search(r"\d", name)[0])

    def per_dim(choices):
        single = draws.chance(0.4)
        return draws.choice(choices) if single else [draws.choice(choices) for _ in range(pooled)]

    for dtype in (
        DTYPES * 40 if re.fullmatch("max_pool.d", name) else [*FLOATS * 4, "int32", "int64"] * 20
    ):
        leading = (
            draws.shape(1, 2)
            if draws.chance(0.1)
            else [2, draws.choice([3, 3, 20])][draws.randint(0, 1) :]
        )
        shape = leading + [draws.randint(1, 14 if pooled > 1 else 70) for _ in range(pooled)]
        options = {
            "kernel_size": per_dim([1, 2, 2, 3, 3, 5]),
            "output_size": per_dim([0, *[1, 2, 3, 5, 7, 17] * 5]),
            "stride": per_dim([0, *[1, 2, 3] * 12]),
            "padding": per_dim([0, 0, 0, 1, 1, 1, 2]),
            "dilation": per_dim([1, 1, 2, 3]),
            "ceil_mode": draws.chance(0.5),
            "return_indices": draws.chance(0.7),
            "count_include_pad": draws.chance(0.5),
            "divisor_override": draws.choice([None] * 8 + [0, 3, -2]) if pooled > 1 else None,
        }
        options = {
            key: options[key]
            for key, _, optional, _ in params
            if key in options and (not optional or draws.chance(0.7)) and options[key] is not None
        }
        input = draws.tensor(shape, dtype, tame="avg" in name)
        if draws.chance(0.3):
            input = input.movedim(-pooled - 1, -1).contiguous().movedim(-1, -pooled - 1)
        try:
            yield (
                backward_call(draws, name, input, options)
                if "backward" in name
                else ([input], options)
            )
        except REFUSALS:
            continue


def long_shape(draws):
    """Sometimes with a dim long enough to be reduced in parts."""
    shape = draws.shape()
    if draws.chance(0.25):
        shape = [draws.choice([1, 2, 5, 40]) for _ in shape[:2]]
        shape.insert(
            draws.randint(0, len(shape)),
            draws.choice([80, 1024, 1025, 3000, 9000]) if len(shape) < 2 else 1100,
        )
    return shape


def draw_dim(draws, shape):
    return draws.randint(-len(shape), max(len(shape) - 1, 0)) if draws.chance(0.95) else 5


def reduction_calls(draws, name, params):
    adds = name in ("sum", "mean", "softmax")
    for dtype in (ARITHMETIC + FLOATS * adds) * 30:
        shape = long_shape(draws)
        dim = draw_dim(draws, shape)
        length = shape[dim] if dim < len(shape) and shape else 1
        options = {
            "dim": dim,
            "keepdim": draws.chance(0.5),
            "dtype": getattr(torch, draws.choice(ARITHMETIC)) if draws.chance(0.3) else None,
            "k": draws.choice([1, 2, 5, length // 3, length, length + 1]),
            "largest": draws.chance(0.5),
        }
        if "list" in params[1][1] and draws.chance(0.6):
            options["dim"] = draws.sample(range(len(shape)), draws.randint(0, len(shape)))
        options = {key: options[key] for key, *_ in params if options.get(key) is not None}
        if name != "softmax" and draws.chance(0.2):
            options = {key: options[key] for key in options.keys() - {"dim", "keepdim"}}
        yield [draws.tensor(shape, dtype, tame=adds)], options


def index_call(draws, name, input):
    shape = list(input.shape)
    dim = draw_dim(draws, shape)
    size = shape[dim] if shape and dim < len(shape) else 1
    sizes = (
        [draws.randint(0, 9)]
        if name == "index_select"
        else [draws.choice([s, s, s // 2, s + draws.chance(0.1)]) for s in shape]
    )
    index = draws.tensor(sizes, "int64")
    whole = index.as_strided([index.untyped_storage().nbytes() // 8], [1], 0)
    whole %= max(size, 1)
    if index.numel() and draws.chance(0.1):
        index[(0,) * index.dim()] = draws.choice([-1, size, 2**40])
    return [input, dim, index.to(draws.choice([torch.int64] * 6 + [torch.int32, torch.int16]))], {}


def movement_calls(draws, name):
    for dtype in ARITHMETIC * 40:
        shape = long_shape(draws)
        input = draws.tensor(shape, dtype)
        dim = draw_dim(draws, shape)
        if name in ("cat", "stack"):
            tensors = [input]
            for _ in range(draws.randint(0, 3)):
                own = list(shape) if draws.chance(0.9) else draws.choice([[0], draws.shape()])
                if name == "cat" and -len(own) <= dim < len(own):
                    own[dim] = draws.randint(0, 4)
                tensors.append(draws.tensor(own, draws.choice([dtype, draws.choice(ARITHMETIC)])))
            yield [draws.sample(tensors, len(tensors)), dim], {}
        elif name == "pad":
            pad = [draws.randint(-2, 3) for _ in range(2 * draws.randint(1, 2))]
            yield [input, pad], {"value": draws.choice([None, 1, 2.5, -3, 1000.0])}
        else:
            yield ([input], {}) if name == "nonzero" else index_call(draws, name, input)


def draw_list(draws, shape):
    """A list that often makes sense for this shape, as sizes, as dims or as cuts."""
    size = draws.choice(shape) if shape else 1
    cut = draws.randint(0, size)
    shuffled = draws.sample(shape, len(shape))
    return draws.choice(
        [
            [cut, size - cut],
            draws.sample(range(len(shape)), len(shape)),
            [-1, *shuffled[draws.randint(1, 2) :]],
            [draws.randint(0, 3), *[draws.choice([-1, s, 3 if s == 1 else s]) for s in shape]],
            [draws.randint(0, 2) for _ in range(2)],
            [draws.randint(-5, 9) for _ in range(draws.randint(0, 3))],
        ]
    )


def draw_parameter(draws, kinds, shape):
    makers = {
        "an integer": lambda: draws.choice([0, 0, 1, 1, 1, 2, 2, 3, -1, -2, 5, -40, 40]),
        "a list of integers": lambda: draw_list(draws, shape),
        "a tensor": lambda: torch.tensor(draws.choice([2, [1, 3], [-1]])),
        "a dtype": lambda: getattr(torch, draws.choice(DTYPES)),
    }
    return draws.choice([make for kind, make in makers.items() if kind in kinds])()


def view_calls(draws, params):
    for dtype in DTYPES * 60:
        shape = draws.shape()
        required = sum(not has_default for _, _, has_default, _ in params)
        given = params[1 : draws.randint(required, len(params))]
        args = [draw_parameter(draws, kinds, shape) for _, kinds, _, _ in given]
        yield [draws.tensor(shape, dtype), *args], {}


def in_place_calls(draws, params):
    for dtype, other in itertools.product(ARITHMETIC, repeat=2):
        shape = [
            2,
            *(size or 1 for size in draws.shape()),
        ]  # PyTorch is lax with under two elements
        values = [draws.number(draws.choice([bool, int, float])) for _ in range(3)]
        if "tensor" in params[1][1]:
            values = [draws.tensor(draws.part_of(shape), other), draws.tensor([5], other)]
        for value in values:
            yield [draws.tensor(shape, dtype, may_repeat=False), value], {}


def calls_of(draws, name, family, params):
    if family == "in place":
        return in_place_calls(draws, params)
    if family == "elementwise":
        return elementwise_calls(draws, params)
    if family == "reduction":
        return reduction_calls(draws, name, params)
    if family == "movement":
        return movement_calls(draws, name)
    return pool_calls(draws, name, params) if family == "pool" else view_calls(draws, params)
