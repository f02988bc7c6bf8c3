"""PyTorch's answer for any op of the table, adjusted for the departures in docs/semantics.md."""

import numpy as np
import product_calls
import statistics_oracle
import torch
from attention_calls import expected_attention
from cltensor._native import _op_table
from draws import Near
from indexing_ops import indexing_answer, is_indexing_op
from vision_oracle import VISION_ORACLES

OPS = {op.name: op for op in _op_table}
HALVES = (torch.float16, torch.bfloat16)
REFUSALS = (RuntimeError, TypeError, IndexError, ValueError, ZeroDivisionError, OverflowError)
# The bounds of docs/semantics.md, in ULP of the type that we compute in.
ULPS = {
    "exp": 1,
    "log": 1,
    "sin": 2,
    "cos": 2,
    "tanh": 3,
    "erf": 2,
    "sigmoid": 3,
    "silu": 4,
    "gelu": 2,
    "pow": 1,
}
ULPS |= dict.fromkeys(["exp2", "log1p"], 1)
ULPS |= dict.fromkeys(["expm1", "log2", "log10", "logit", "logaddexp", "elu", "celu"], 2)
ULPS |= dict.fromkeys(["acos", "atan", "atan2", "cosh", "hypot"], 2)
ULPS |= dict.fromkeys(["asin", "sinh", "asinh", "acosh", "atanh", "logsigmoid", "softplus"], 3)
ULPS |= {"tan": 4, "erfc": 4, "selu": 4, "mish": 5}
COMPUTED_WIDE = ["add", "sub", "rsub", "mul", "div", "floor_divide", "remainder", "fmod", "pow"]
COMPUTED_WIDE += ["reciprocal", "sqrt", "rsqrt", "round", "leaky_relu"]
COMPUTED_WIDE += ["hardsigmoid", "hardswish", "softsign", "deg2rad", "rad2deg", "lerp"]
COMPUTED_WIDE += ["addcmul", "addcdiv", "copysign"]
# In PyTorch the sign of a zero that these give depends on its position.
ZEROS_VARY = ["clamp", "clamp_min", "clamp_max", "hardtanh", "relu6", "softshrink"]


class Unjudged(Exception):
    """PyTorch refuses a call that we take, so it has no answer to compare with."""


def adds_elements(op):
    """Whether a result is a sum over many elements, and so depends on the order of the terms."""
    sums = ("sum", "mean", "softmax", *statistics_oracle.SUMS)
    return op.family == "norm" or op.name in sums or "avg_pool" in op.name


def torch_op(name):
    for home in (
        torch.nn.functional if OPS[name].family in ("pool", "norm") else torch,
        torch.Tensor,
        torch.nn.functional,
        torch.linalg,
        torch.ops.aten,
    ):
        if hasattr(home, name):
            return getattr(home, name)
    raise LookupError(name)


def widened(operands, common):
    """Dense tensors of the type that we compute in. Only tensors are rounded to 16 bits first."""
    compute = (
        torch.float32 if common in HALVES else common if common.is_floating_point else torch.int64
    )
    tensors = [
        x.to(common)
        if torch.is_tensor(x)
        else torch.tensor(x, dtype=torch.float64 if type(x) is float else None)
        for x in operands
    ]
    return [x.to(compute).contiguous() for x in torch.broadcast_tensors(*tensors)]


def epsilon(dtype):
    return torch.finfo(torch.float32 if dtype in HALVES else dtype).eps


def scale_of_error(name, x, exact, options):
    """The number whose ULP a function's bound counts."""
    if name == "gelu":
        return x.abs()
    if name in ("logit", "logaddexp"):
        return exact.abs().clamp(min=1)
    if name in ("softplus", "celu") and options:  # exp magnifies the rounding of its argument
        scaled = x * options.get("beta", 1) / options.get("alpha", 1)
        return exact.abs() * (1 + scaled.abs().clamp(max=750))
    return exact.abs()


def with_three_operands(name, dtype, wide, options):
    """PyTorch fuses a product with the sum for some elements, and not for others."""
    plain = torch_op(name)(*wide, **options).double()
    sizes = plain.abs() + wide[0].abs() + (wide[1].abs() if name == "lerp" else 0)
    exact = torch_op(name)(*(x.double() for x in wide), **options)
    # A product that overflows by itself need not overflow a fused sum.
    slack = torch.where(plain.isfinite(), 2 * epsilon(dtype) * sizes, torch.inf)
    return Near(torch.where(plain.isfinite() | (name != "addcmul"), plain, exact), dtype, slack)


def transcendental(name, dtype, operands, options):
    """PyTorch's float64 stands for the exact value, and is itself allowed an ULP or two."""
    if name == "logit" and options.get("eps", -1) >= 0:  # 1 - eps is rounded
        least = torch.tensor(options["eps"], dtype=operands[0].dtype)
        operands, options = [operands[0].clamp(least, 1 - least)], {}
    wide = [x.double() for x in operands]
    exact = torch_op(name)(*wide, **options)
    size = scale_of_error(name, wide[0], exact, options)
    slack = size * (ULPS[name] * epsilon(dtype) + 2 * epsilon(torch.float64))
    if name in (
        "sigmoid",
        "silu",
        "gelu",
        "mish",
        "erfc",
        "softplus",
    ):  # they give 0 where exp(-x) overflows
        slack += 200 * torch.finfo(operands[0].dtype).tiny
    if name == "gelu":  # PyTorch's answer for an infinity depends on the path that it takes
        exact = torch.where(wide[0] == torch.inf, torch.inf, exact)
    return Near(exact, dtype, slack)


def float_arithmetic(name, operands, wide, options):
    """`wide` has the operands in the type that we compute in."""
    if name in ("fmod", "remainder"):  # PyTorch's vectors give NaN when the quotient overflows
        a, b = wide
        with np.errstate(all="ignore"):
            rest = torch.as_tensor(np.fmod(a.numpy(), b.numpy()))
        moves = (rest != 0) & ((rest < 0) != (b < 0)) & (name == "remainder")
        return torch.where(moves, rest + b, rest)
    if name in ("sqrt", "rsqrt"):  # MKL's root is not correctly rounded
        with np.errstate(all="ignore"):
            root = torch.as_tensor(np.sqrt(wide[0].numpy()))
        return root if name == "sqrt" else 1 / root
    if name == "pow" and abs(operands[1]) == 0.5:
        return float_arithmetic("sqrt" if operands[1] > 0 else "rsqrt", operands, wide, {})
    if name == "pow":
        return torch.pow(wide[0], operands[1])
    if "alpha" in options:  # it is converted, and only then negated
        options = {"alpha": float(options["alpha"])}
    return torch_op(name)(*wide, **options)


def integer_arithmetic(name, wide, options):
    """In int64, which has the low bits of any narrower type."""
    a, b = wide
    if options.get("rounding_mode") == "trunc":  # PyTorch dies of MIN / -1
        return torch.where(b == -1, -a, torch.div(a, torch.where(b == -1, 1, b), **options))
    return torch_op(name)(a, b, **options)


def arithmetic(name, result, operands, options):
    dtype = result.dtype
    if dtype is torch.bool:
        return torch_op(name)(*operands, **options)
    wide = widened(operands, dtype)
    if not dtype.is_floating_point:
        if name in ("add", "sub", "rsub") or options.get("rounding_mode") == "trunc":
            wide = [x.to(dtype).long() for x in wide]
            return integer_arithmetic(name, wide, options).to(dtype)
        return result
    special = (
        name == "pow"
        and not torch.is_tensor(operands[1])
        and operands[1] in (0.5, -0.5, 1, -1, 2, -2, 3)
    )
    if name in ULPS and not special:
        return transcendental(name, dtype, wide, options)
    if name in ("lerp", "addcmul", "addcdiv"):
        return with_three_operands(name, dtype, wide, options)
    return float_arithmetic(name, operands, wide, options).to(dtype)


def as_pytorch_takes_it(name, operands):
    """We take a number or a tensor in more places."""
    tensors = [torch.is_tensor(x) for x in operands if x is not None]
    mirrored = {
        "rsub": "sub",
        "eq": "eq",
        "ne": "ne",
        "lt": "gt",
        "le": "ge",
        "gt": "lt",
        "ge": "le",
    }
    if name in mirrored and not tensors[0]:
        return mirrored[name], operands[::-1]
    if name == "fmod" and not tensors[0]:
        common = torch.result_type(*operands)
        if common in HALVES:
            raise Unjudged
        return name, (widened(operands, common)[0].to(common), operands[1].to(common))
    if name == "masked_fill" and tensors[2]:
        return name, (*operands[:2], cast(operands[2], operands[0].dtype))
    if name == "pow" and tensors == [True, False] and operands[0].dtype is torch.float16:
        # PyTorch refuses an exponent that overflows float16, and we compute in float32.
        largest = torch.finfo(torch.float16).max
        if largest < abs(operands[1]) < torch.inf:
            raise Unjudged
    if name == "clamp" and len(set(tensors[1:])) == 2:
        raise Unjudged
    bools = all(getattr(x, "dtype", type(x)) in (torch.bool, bool, type(None)) for x in operands)
    if name in ("pow", "clamp", "clamp_min", "clamp_max") and bools:
        raise Unjudged
    return name, operands


def elementwise(name, *operands, **options):
    # These options get PyTorch's dtype and refusals. Alpha's range is judged below.
    plain = {
        key: type(value)(1) if key == "alpha" else "floor" if value == "trunc" else value
        for key, value in options.items()
    }
    name, operands = as_pytorch_takes_it(name, operands)
    plain = {key: value for key, value in plain.items() if (key, value) != ("decimals", 0)}
    result = torch_op(name)(*operands, **plain)
    if "alpha" in options:  # it is not negated first, and stays float32 beside 16-bit floats
        holder = torch.float32 if result.dtype in HALVES else result.dtype
        torch.add(torch.ones(2, dtype=holder), torch.ones(2, dtype=holder), alpha=options["alpha"])
    if name == "where":  # PyTorch lets a number overflow when the result has under two elements
        for number in (x for x in operands if not torch.is_tensor(x)):
            torch.full([2], number, dtype=result.dtype)
    if name in COMPUTED_WIDE or name in ULPS:
        return arithmetic(name, result, operands, options)
    if name in ZEROS_VARY and result.is_floating_point():
        return Near(result.double(), result.dtype)
    if name in ("minimum", "maximum", "fmin", "fmax") and result.is_floating_point():
        # -0 is below +0.
        a, b = (x.to(result.dtype) for x in operands)
        negative = a.signbit() | b.signbit() if "min" in name else a.signbit() & b.signbit()
        result = torch.where(
            (a == 0) & (b == 0), torch.where(negative, -0.0, 0.0).to(result.dtype), result
        )
    return result


def summed(op, input, dtype):
    """For an op that is linear. The bound is on the sum of the terms' sizes."""
    input = input.double().contiguous()  # PyTorch adds up an expanded tensor far less accurately
    return Near(op(input), dtype, 4 * epsilon(dtype) * op(input.abs()).abs())


def reduction(name, input, **options):
    op = torch_op(name)
    if name == "topk":  # equals keep their order
        op(input.double(), **options)
        if input.dim() == 0 and options["k"] == 0:
            raise ValueError("PyTorch returns memory that it has not written")
        dim = options.get("dim", -1)
        ordered = torch.sort(input, dim=dim, descending=options.get("largest", True), stable=True)
        return [x.narrow(dim, 0, options["k"]) if input.dim() else x for x in ordered]
    if name in ("argmax", "argmin") and input.dtype is torch.bool:
        input = input.to(torch.uint8)
    if "dtype" in options:
        input = cast(input, options["dtype"])
    result = op(input, **options)
    if name == "softmax" and not result.is_floating_point():
        raise TypeError("PyTorch lets integers pass if there are none")
    if isinstance(result, tuple) or not result.is_floating_point():
        return result
    options.pop("dtype", None)
    if name == "softmax":
        exact = op(input.double(), **options)
        spread = (input.double().abs().nan_to_num(0, 0, 0).max() if input.numel() else 0) + 8
        spread += input.numel() ** 0.5 * (result.dtype is torch.float64)  # for its own error
        return Near(exact, result.dtype, exact * spread * epsilon(result.dtype) + 1e-37)
    if name in ("sum", "mean"):
        return summed(lambda x: op(x, **options), input, result.dtype)
    return Near(result.double(), result.dtype)  # the sign of a zero depends on its position


def layer_norm(input, normalized_shape, weight=None, bias=None, eps=1e-5):
    """The mean is off by a few ULP of the row's largest element, and the scale magnifies that."""
    op = torch.nn.functional.layer_norm
    sizes = [normalized_shape] if isinstance(normalized_shape, int) else normalized_shape
    result = op(input, sizes, weight, bias, eps)  # for PyTorch's dtype and refusals
    if not result.is_floating_point():
        raise TypeError(input.dtype)
    if result.numel() == 0:
        return result
    input = input.double()
    weight = torch.ones(sizes).double() if weight is None else weight.double()
    bias = torch.zeros(sizes).double() if bias is None else bias.double()
    dims = tuple(range(-len(sizes), 0))
    scale = (input.var(dims, correction=0, keepdim=True) + eps).rsqrt()
    normalized = op(input, sizes, eps=eps)
    largest = input.abs().amax(dims, keepdim=True)
    size = (largest * scale + normalized.abs()) * weight.abs() + bias.abs()
    return Near(normalized * weight + bias, result.dtype, 16 * epsilon(result.dtype) * size)


def glu(input, dim=-1):
    dtype = torch.nn.functional.glu(input, dim).dtype  # for PyTorch's refusals
    values, gates = input.double().chunk(2, dim)
    # The sigmoid is 0 where exp(-x) overflows.
    lowest = -torch.tensor(torch.finfo(torch.promote_types(dtype, torch.float32)).max).log()
    exact = values * gates.sigmoid().masked_fill(gates < lowest, 0)
    return Near(exact, dtype, 4 * epsilon(dtype) * exact.abs() + 2e-38 * values.abs())


def average(name, input, **options):
    op = torch_op(name)
    if not input.is_floating_point() and (input.dtype is not torch.int64 or "adaptive" in name):
        raise TypeError(input.dtype)
    if name == "avg_pool3d":  # it alone wants the input as large as the kernel
        kernel = torch.tensor(options["kernel_size"]).expand(3)
        if (kernel > torch.tensor(input.shape[-3:])).any():
            raise Unjudged
    if input.is_floating_point():
        return summed(lambda x: op(x.contiguous(), **options), input, input.dtype)
    return op(input.contiguous(), **options)


def backward(name, gradient, input, *rest):
    """Each gradient is added at its index in turn."""
    indices, pooled = rest[-1], OPS[name].window_rank
    if not input.is_floating_point():
        raise TypeError(input.dtype)
    total = torch.zeros(
        *input.shape[:-pooled], 1 + input.shape[-pooled:].numel(), dtype=input.dtype
    )
    places, gradient = indices.flatten(-pooled) + 1, gradient.flatten(-pooled)
    for i in range(places.shape[-1]):
        place = places[..., i : i + 1]
        total.scatter_(-1, place, total.gather(-1, place) + gradient[..., i : i + 1])
    return total[..., 1:].reshape(input.shape)


def pool(name, input, **options):
    """Pools ranks, since PyTorch refuses some integer inputs, and then looks the values up."""
    pooled = OPS[name].window_rank
    if input.dtype is torch.bool:
        raise TypeError("bool")
    stand_in = input.double()
    if not input.is_floating_point() and input.numel():
        order = {value: rank for rank, value in enumerate(sorted(set(input.flatten().tolist())))}
        stand_in = (
            torch.tensor([order[v] for v in input.flatten().tolist()]).double().view(input.shape)
        )
    both = options | {"return_indices": True}
    _, indices = torch_op(name)(stand_in.contiguous(), **both)
    # A dilated window can miss the input: the lowest value, and the index -1.
    hit = torch_op(name)(torch.ones(stand_in.shape), **both)[0] == 1
    indices = torch.where(hit, indices, -1)
    bits = getattr(torch, f"int{8 * input.element_size()}")
    lowest = -torch.inf if input.is_floating_point() else torch.iinfo(input.dtype).min
    padded = torch.cat(
        [
            torch.full((*input.shape[:-pooled], 1), lowest, dtype=input.dtype).view(bits),
            input.view(bits).flatten(-pooled),
        ],
        -1,
    )
    values = padded.gather(-1, indices.flatten(-pooled) + 1).view(indices.shape).view(input.dtype)
    return (values, indices) if options.get("return_indices") else values


def cast(input, dtype):
    if not input.is_floating_point() or dtype.is_floating_point or dtype is torch.bool:
        return input.to(dtype)
    # Out of range, int32, int64 and uint64 saturate, and the rest wrap the int64 result.
    lowest = -(2**31) if dtype is torch.int32 else -(2**63)
    highest = 2**64 - 1 if dtype is torch.uint64 else -lowest - 1
    numbers = input.double().nan_to_num(0).flatten().tolist()
    wide = [(min(max(int(x), lowest), highest) + 2**63) % 2**64 - 2**63 for x in numbers]
    return torch.tensor(wide, dtype=torch.int64).view(input.shape).to(dtype)


def expected(name, args, options):
    family = OPS[name].family
    if family == "vision":
        return VISION_ORACLES[name](*args, **options)
    if is_indexing_op(name):
        return indexing_answer(name, args, options)
    if family == "elementwise":
        return elementwise(name, *args, **options)
    if name == "glu":
        return glu(*args, **options)
    if family == "attention":
        return expected_attention(*args, **options)
    if family in product_calls.FAMILIES:
        return product_calls.expected_product(torch_op(name), args, options)
    if name in statistics_oracle.ANSWERS:
        return statistics_oracle.answer(name, args[0], options, cast, Unjudged)
    if name == "layer_norm":
        return layer_norm(*args, **options)
    if family in ("reduction", "norm"):
        return reduction(name, *args, **options)
    if "adaptive" in name and args[0].shape[-3:].numel() == 0:
        raise ValueError("PyTorch lets no channels pass in some of its pools")
    if name == "gather" and args[2].dtype is torch.int16:
        raise TypeError("PyTorch lets any dtype pass if there are no indices")
    if name == "pad":  # PyTorch looks at the value only if it needs it
        torch.full([2], float(args[3] or 0), dtype=args[0].dtype)
    if name == "index_select" and args[0].numel() == 0:  # nor does it always look at the index
        torch.empty(args[0].shape[args[1]]).index_select(0, args[2])
    if "avg_pool" in name:
        return average(name, *args, **options)
    if OPS[name].forward:
        return backward(name, *args)
    if family == "pool" and "adaptive" not in name:
        return pool(name, *args, **options)
    if name == "copy_":
        return args[0].copy_(cast(args[1], args[0].dtype))
    result = cast(*args) if name == "to" else torch_op(name)(*args, **options)
    if torch.is_tensor(result) and min(result.shape, default=0) < 0:
        raise ValueError("PyTorch lets a negative size pass beside a size of 0")
    return result
