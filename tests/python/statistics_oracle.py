"""PyTorch's answers for the statistics, the sorts, and the norms other than layer_norm.

Each function calls PyTorch as it was called, for the dtype and the refusals, and then in float64.
"""

import math
import warnings

import torch
from draws import Near
from torch.nn import functional


def epsilon(dtype):
    return torch.finfo(torch.promote_types(dtype, torch.float32)).eps


def finite(tensor):
    return tensor.nan_to_num(0, 0, 0)


def dims_of(input, dim):
    """An empty list means every dim."""
    return list(range(input.dim())) if dim is None or dim in ([], ()) else dim


def log_softmax(input, dim):
    result = torch.log_softmax(input, dim)
    if not result.is_floating_point():
        raise TypeError("PyTorch lets integers pass if there are none")
    exact = torch.log_softmax(input.double(), dim)
    spread = 8 + input.numel() ** 0.5 * (result.dtype is torch.float64)  # for its own error
    return Near(exact, result.dtype, (2 * finite(exact).abs() + spread) * epsilon(result.dtype))


def logsumexp(input, dim, keepdim=False):
    dtype = input.dtype if input.is_floating_point() else torch.float32
    exact = torch.logsumexp(input.double(), dims_of(input, dim), keepdim)
    return Near(exact, dtype, (2 * finite(exact).abs() + 16) * epsilon(dtype))


def spread_of(op):
    def spread(input, dim=None, unbiased=None, keepdim=False, correction=None):
        if isinstance(dim, bool):
            dim, unbiased = None, dim
        if unbiased is not None and correction is not None:
            raise TypeError("PyTorch has no overload with both")
        options = {"keepdim": keepdim, "correction": correction if unbiased is None else +unbiased}
        dtype = op(input, dim, **options).dtype
        exact = op(input.double().contiguous(), dim, **options)
        own_error = (200 + input.numel() ** 0.5) * (dtype is torch.float64)
        return Near(exact, dtype, (8 + own_error) * epsilon(dtype) * finite(exact) + 1e-19)

    return spread


def vector_norm(input, ord=2, dim=None, keepdim=False, dtype=None):
    op = torch.linalg.vector_norm
    dtype = op(input, ord, dim, keepdim, dtype=dtype).dtype
    exact = op(input.double().contiguous(), ord, dim, keepdim)
    # A root magnifies the error of the sum, and its exponent is rounded. Tiny powers underflow.
    error = 16 + finite(exact.log()).abs() + 200 * (dtype is torch.float64)
    return Near(exact, dtype, error * epsilon(dtype) * finite(exact) + 1e-8)


def norm(input, p="fro", dim=None, keepdim=False, dtype=None):
    return vector_norm(input, 2 if p == "fro" else p, dim, keepdim, dtype)


def prod(input, dim=None, keepdim=False):
    """PyTorch takes one dim at a time. Returns None if the order decides whether it overflows."""
    dims = dims_of(input, dim)
    input.sum(dims)  # for the refusals

    def multiply(values):
        for one in [dims] if isinstance(dims, int) else dims:
            values = values.prod(one, keepdim=True)
        return values if keepdim else values.squeeze(dims)

    if not input.is_floating_point():
        return multiply(input.long())
    sizes = finite(input.double()).abs()
    reach = multiply(torch.where(sizes == 0, 1, torch.maximum(sizes, 1 / sizes)))
    if (reach > 1e37).any():
        return None
    exact = multiply(input.double())
    count = input.numel() / max(exact.numel(), 1)
    return Near(exact, input.dtype, count * epsilon(input.dtype) * finite(exact).abs())


def cumsum(input, dim):
    if not input.is_floating_point():
        return torch.cumsum(input, dim)
    sizes = torch.cumsum(finite(input.double()).abs(), dim)
    own_error = input.numel() ** 0.5 * (input.dtype is torch.float64)
    slack = (8 + own_error) * epsilon(input.dtype) * sizes
    return Near(torch.cumsum(input.double(), dim), input.dtype, slack)


def sort(input, dim=-1, descending=False, stable=False):
    return torch.sort(input, dim=dim, descending=descending, stable=True)


def argsort(input, **options):
    return sort(input, **options).indices


def rms_norm(input, normalized_shape, weight=None, eps=None):
    sizes = [normalized_shape] if isinstance(normalized_shape, int) else normalized_shape
    if not functional.rms_norm(input, sizes, weight, eps).is_floating_point():
        raise TypeError(input.dtype)
    exact = functional.rms_norm(
        input.double(),
        sizes,
        None if weight is None else weight.double(),
        epsilon(input.dtype) if eps is None else eps,
    )
    return Near(exact, input.dtype, 16 * epsilon(input.dtype) * finite(exact).abs() + 1e-37)


def standardised(input, mean, variance, weight, bias, eps):
    """The mean and the variance broadcast to the input."""
    weight, bias = per_channel(weight, input, 1), per_channel(bias, input, 0)
    scale = weight / (variance + eps).sqrt()
    scaled = (input.double() - mean) * scale
    size = scaled.abs() + bias.abs() + (variance.abs().sqrt() * scale).abs()
    if input.dtype is torch.float64:  # for the rounding of this mean
        size = size + (mean * scale).abs()
    return Near(scaled + bias, input.dtype, 16 * epsilon(input.dtype) * finite(size) + 1e-37)


def per_channel(values, input, default):
    if not input.is_floating_point():
        raise TypeError(input.dtype)
    if values is None:
        return torch.tensor(default).double()
    return values.double().reshape(input.shape[1], *[1] * (input.dim() - 2))


def group_norm(input, num_groups, weight=None, bias=None, eps=1e-5):
    if num_groups < 1 or input.shape[1] % num_groups:
        raise ValueError(num_groups)
    size = math.prod(input.shape[1:]) // num_groups
    groups = input.double().reshape(input.shape[0], num_groups, size)
    variance, mean = (
        statistic.expand_as(groups).reshape(input.shape)
        for statistic in torch.var_mean(groups, 2, correction=0, keepdim=True)
    )
    return standardised(input, mean, variance, weight, bias, eps)


def batch_norm(input, running_mean, running_var, weight=None, bias=None, eps=1e-5, **_):
    mean, variance = per_channel(running_mean, input, 0), per_channel(running_var, input, 1)
    return standardised(input, mean, variance, weight, bias, eps)


def instance_norm(input, use_input_stats=True, weight=None, bias=None, eps=1e-5, **running):
    if not use_input_stats:
        return batch_norm(input, weight=weight, bias=bias, eps=eps, **running)
    if math.prod(input.shape[2:]) == 1:
        raise ValueError("PyTorch wants more than one element in a channel")
    return group_norm(input, input.shape[1], weight, bias, eps)


SUMS = {
    "log_softmax": log_softmax,
    "logsumexp": logsumexp,
    "var": spread_of(torch.var),
    "std": spread_of(torch.std),
    "norm": norm,
    "vector_norm": vector_norm,
    "prod": prod,
    "cumsum": cumsum,
}
ANSWERS = SUMS | {
    "count_nonzero": lambda input, dim=None: (input != 0).sum(dims_of(input, dim)),
    "sort": sort,
    "argsort": argsort,
    "rms_norm": rms_norm,
    "group_norm": group_norm,
    "batch_norm": batch_norm,
    "instance_norm": instance_norm,
}


def answer(name, input, options, cast, unjudged):
    """`cast` converts a tensor as cltensor does, and `unjudged` is raised if there is no answer."""
    dtype = options.pop("dtype", None) if name in ("log_softmax", "prod", "cumsum") else None
    if (name, dtype) == ("cumsum", torch.bool):
        raise TypeError("PyTorch lets bool pass if there is nothing to add")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of a variance with no degrees of freedom
        result = ANSWERS[name](input if dtype is None else cast(input, dtype), **options)
    if result is None:
        raise unjudged
    return result.to(dtype) if dtype is not None and torch.is_tensor(result) else result
