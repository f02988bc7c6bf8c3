"""Random calls of any op, as (args, options), chosen by the roles of the op's parameters."""

import itertools

import torch
from attention_calls import attention_calls
from draws import ARITHMETIC, DTYPES, FLOATS
from oracle import OPS, REFUSALS, adds_elements, torch_op
from product_calls import convolution_calls, product_calls

CALLS_PER_OP = 700


def param_with_role(op, role):
    return next((param for param in op.params if param.role == role), None)


def draw_option(draws, param):
    """For a flag, a dtype or a text. A text is sometimes one that the op must refuse."""
    if "bool" in param.kinds:
        return draws.chance(0.5)
    if "dtype" in param.kinds:
        return getattr(torch, draws.choice(ARITHMETIC))
    return draws.choice([*param.choices * 9, "unheard of"])


def draw_elementwise_option(draws, param):
    if param.role == "factor" and isinstance(param.default, float):
        return draws.uniform(-2, 2)
    if param.role == "factor":
        return draws.number(draws.choice([int, int, float, bool]))
    if param.role == "decimals":
        return draws.randint(-2, 3)
    return draw_option(draws, param)


def operand_types(param):
    """The name of a dtype stands for a tensor, a type for a number, and None for the default."""
    if param.role == "mask":
        return ["bool"] * 8 + ["uint8", "int32"]
    numbers = [bool, int, float] if "number" in param.kinds else []
    defaults = [] if param.required else [None] * 4
    return ARITHMETIC + numbers + defaults


def draw_operand(draws, op, param, kind, shape):
    if kind is None:
        return None
    if param.role == "exponent" and kind in (int, float) and draws.chance(0.8):
        return kind(draws.choice([0, 1, 2, 3, 4, 0.5, -0.5, -1, -2, 2.5]))
    if isinstance(kind, type):
        return draws.number(kind)
    shape = draws.shape() if draws.chance(0.03) else draws.part_of(shape)
    if param.role == "fill value" and draws.chance(0.9):
        shape = []
    may_divide = (
        param.role == "operand" and param.required and param != param_with_role(op, "operand")
    )
    return draws.tensor(shape, kind, nonzero=may_divide and draws.chance(0.9))


def elementwise_calls(draws, op):
    """Every combination of dtypes and kinds of scalar, or for three operands a sample of them."""
    operands = [param for param in op.params if "tensor" in param.kinds]
    combinations = list(itertools.product(*map(operand_types, operands)))
    draws.shuffle(combinations)
    count = CALLS_PER_OP // 2 if len(operands) == 1 else CALLS_PER_OP
    for types in itertools.islice(itertools.cycle(combinations), count):
        if any(isinstance(kind, str) for kind in types):
            shape = draws.shape(most_rank=3)
            pairs = zip(operands, types, strict=True)
            args = [draw_operand(draws, op, param, kind, shape) for param, kind in pairs]
            rest = [param for param in op.params[len(operands) :] if draws.chance(0.5)]
            yield args, {param.name: draw_elementwise_option(draws, param) for param in rest}


WINDOW_VALUES = {
    "window size": [1, 2, 2, 3, 3, 5],
    "output size": [0, *[1, 2, 3, 5, 7, 17] * 5],
    "window stride": [0, *[1, 2, 3] * 12],
    "window padding": [0, 0, 0, 1, 1, 1, 2],
    "window dilation": [1, 1, 2, 3],
}


def draw_pool_options(draws, op):
    options = {}
    for param in op.params:
        if "tensor" in param.kinds or (not param.required and draws.chance(0.3)):
            continue
        if param.role in WINDOW_VALUES:
            values = draws.choices(WINDOW_VALUES[param.role], k=op.window_rank)
            options[param.name] = values[0] if draws.chance(0.4) else values
        elif param.role != "divisor":
            options[param.name] = draw_option(draws, param)
        elif op.window_rank > 1 and draws.chance(0.3):  # PyTorch's 1-D pool takes no divisor
            options[param.name] = draws.choice([0, 3, -2])
    return options


def backward_call(draws, op, input, options):
    """The indices, and the shape of the gradient, come from PyTorch's own forward pass."""
    for param in op.params:
        if param.role in WINDOW_VALUES and isinstance(options[param.name], int):
            options[param.name] = [options[param.name]] * op.window_rank
    stand_in = torch.rand(input.shape, generator=torch.manual_seed(draws.getrandbits(32)))
    values, indices = torch_op(op.forward)(stand_in, **options, return_indices=True)
    indices[values == -torch.inf] = -1
    if draws.chance(0.2):  # any position in the plane is an index, whatever its window
        indices = indices.flip(-1)
    gradient = draws.tensor(list(indices.shape), str(input.dtype).removeprefix("torch."))
    tensors = {"gradient": gradient, "operand": input, "saved indices": indices}
    return [tensors.get(param.role, options.get(param.name)) for param in op.params], {}


def pool_calls(draws, op):
    rank = op.window_rank
    takes_any_dtype = any(other.forward == op.name for other in OPS.values())  # the max pools
    for dtype in DTYPES * 40 if takes_any_dtype else [*FLOATS * 4, "int32", "int64"] * 20:
        leading = (
            draws.shape(1, 2)
            if draws.chance(0.1)
            else [2, draws.choice([3, 3, 20])][draws.randint(0, 1) :]
        )
        shape = leading + [draws.randint(1, 14 if rank > 1 else 70) for _ in range(rank)]
        options = draw_pool_options(draws, op)
        input = draws.tensor(shape, dtype, tame=adds_elements(op))
        if draws.chance(0.3):  # channels last
            input = input.movedim(-rank - 1, -1).contiguous().movedim(-1, -rank - 1)
        try:
            yield backward_call(draws, op, input, options) if op.forward else ([input], options)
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


def size_along(shape, dim):
    return shape[dim] if shape and dim < len(shape) else 1


def reduction_calls(draws, op):
    adds = adds_elements(op)
    for dtype in (ARITHMETIC + FLOATS if adds else ARITHMETIC) * 30:
        shape = long_shape(draws)
        dim = draw_dim(draws, shape)
        size = size_along(shape, dim)
        only_required = draws.chance(0.2)
        options = {}
        for param in op.params[1:]:
            if only_required and not param.required:
                continue
            if param.role == "dim" and "ints" in param.kinds and draws.chance(0.6):
                options[param.name] = draws.sample(range(len(shape)), draws.randint(0, len(shape)))
            elif param.role == "dim":
                options[param.name] = dim
            elif param.role == "count":
                options[param.name] = draws.choice([1, 2, 5, size // 3, size, size + 1])
            elif "dtype" not in param.kinds or draws.chance(0.3):
                options[param.name] = draw_option(draws, param)
        yield [draws.tensor(shape, dtype, tame=adds)], options


def draw_norm_argument(draws, param, last_sizes, dtype):
    """One in twenty lists of sizes, and one in twenty weights, does not fit the input."""
    if param.role == "epsilon":
        return draws.choice([1e-12, 1e-6, 1e-3, 0.5])
    if param.role == "option":
        return draw_option(draws, param)
    sizes = [*last_sizes[:-1], 5] if draws.chance(0.05) else last_sizes
    if param.role == "weights":
        return draws.tensor(sizes, dtype, tame=True)
    assert param.role == "last sizes", param
    return sizes[0] if len(sizes) == 1 and "int" in param.kinds and draws.chance(0.5) else sizes


def norm_calls(draws, op):
    if param_with_role(op, "dim"):
        yield from reduction_calls(draws, op)
        return
    for dtype in (ARITHMETIC + FLOATS * 3) * 15:
        shape = long_shape(draws)
        last_sizes = shape[-draws.choice([1, 1, 1, 2, 3]) :]
        given = [param for param in op.params[1:] if param.required or draws.chance(0.6)]
        options = {
            param.name: draw_norm_argument(draws, param, last_sizes, dtype) for param in given
        }
        yield [draws.tensor(shape, dtype, tame=True)], options


def draw_index(draws, sizes, limit):
    """Positions below the limit, though one may be out of range and the dtype may be wrong."""
    index = draws.tensor(sizes, "int64")
    storage = index.as_strided([index.untyped_storage().nbytes() // 8], [1], 0)
    storage %= max(limit, 1)
    if index.numel() and draws.chance(0.1):
        index[(0,) * index.dim()] = draws.choice([-1, limit, 2**40])
    return index.to(draws.choice([torch.int64] * 6 + [torch.int32, torch.int16]))


def draw_tensors_to_join(draws, shape, dtype, dim):
    """In half of the lists the sizes differ along dim, which cat takes and stack refuses."""
    tensors = [draws.tensor(shape, dtype)]
    sizes_differ = draws.chance(0.5)
    for _ in range(draws.randint(0, 3)):
        own = list(shape) if draws.chance(0.9) else draws.choice([[0], draws.shape()])
        if sizes_differ and -len(own) <= dim < len(own):
            own[dim] = draws.randint(0, 4)
        tensors.append(draws.tensor(own, draws.choice([dtype, draws.choice(ARITHMETIC)])))
    return draws.sample(tensors, len(tensors))


def draw_movement_argument(draws, param, shape, dtype, dim):
    match param.role:
        case "operand" if "tensors" in param.kinds:
            return draw_tensors_to_join(draws, shape, dtype, dim)
        case "operand":
            return draws.tensor(shape, dtype)
        case "dim":
            return dim
        case "index":
            sizes = [
                draws.choice([size, size, size // 2, size + draws.chance(0.1)]) for size in shape
            ]
            return draw_index(draws, sizes, size_along(shape, dim))
        case "index list":
            return draw_index(draws, [draws.randint(0, 9)], size_along(shape, dim))
        case "padding":
            return [draws.randint(-2, 3) for _ in range(2 * draws.randint(1, 2))]
        case "fill value":
            return draws.choice([None, 1, 2.5, -3, 1000.0])
    return draw_option(draws, param)


def movement_calls(draws, op):
    for dtype in ARITHMETIC * 40:
        shape = long_shape(draws)
        dim = draw_dim(draws, shape)
        yield [draw_movement_argument(draws, param, shape, dtype, dim) for param in op.params], {}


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


def draw_view_argument(draws, param, shape):
    if param.role == "dim" and "int" in param.kinds and draws.chance(0.5):
        return draw_dim(draws, shape)
    makers = {
        "int": lambda: draws.choice([0, 0, 1, 1, 1, 2, 2, 3, -1, -2, 5, -40, 40]),
        "ints": lambda: draw_list(draws, shape),
        "tensor": lambda: torch.tensor(draws.choice([2, [1, 3], [-1]])),
        "dtype": lambda: getattr(torch, draws.choice(DTYPES)),
    }
    return draws.choice([make for kind, make in makers.items() if kind in param.kinds])()


def view_calls(draws, op):
    for dtype in DTYPES * 60:
        shape = draws.shape()
        required = sum(param.required for param in op.params)
        given = op.params[1 : draws.randint(required, len(op.params))]
        args = [draw_view_argument(draws, param, shape) for param in given if not param.choices]
        formats = {
            param.name: getattr(torch, draws.choice(param.choices))
            for param in given
            if param.choices
        }
        yield [draws.tensor(shape, dtype), *args], formats


def in_place_calls(draws, op):
    for dtype, other in itertools.product(ARITHMETIC, repeat=2):
        # PyTorch skips some of its checks when there are fewer than two elements.
        shape = [2, *(size or 1 for size in draws.shape())]
        values = [draws.number(draws.choice([bool, int, float])) for _ in range(3)]
        if "tensor" in op.params[1].kinds:
            values = [draws.tensor(draws.part_of(shape), other), draws.tensor([5], other)]
        for value in values:
            yield [draws.tensor(shape, dtype, may_repeat=False), value], {}


CALLS_BY_FAMILY = {
    "elementwise": elementwise_calls,
    "pool": pool_calls,
    "split": view_calls,
    "view": view_calls,
    "in place": in_place_calls,
    "reduction": reduction_calls,
    "movement": movement_calls,
    "norm": norm_calls,
    "product": product_calls,
    "convolution": convolution_calls,
    "attention": attention_calls,
}


def calls_of(draws, op):
    return CALLS_BY_FAMILY[op.family](draws, op)
