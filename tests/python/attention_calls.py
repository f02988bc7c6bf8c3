"""Random calls of attention, and its definition in float64."""

import math

import torch
from draws import ARITHMETIC, FLOATS, Near
from torch.nn import functional

# Each dtype compiles several kernels on a device, so most calls are of the usual one.
DTYPES = FLOATS + ["float32"] * 6 + ["int32"]


def draw_operand(draws, shape, dtype):
    """Finite, in any layout, and often with its heads transposed. A few do not fit their call."""
    if draws.chance(0.015):
        shape = draws.shape()
    if draws.chance(0.01):
        dtype = draws.choice(ARITHMETIC)
    is_transposed = len(shape) > 2 and draws.chance(0.4)
    stored = [*shape[:-3], shape[-2], shape[-3], shape[-1]] if is_transposed else shape
    tensor = draws.tensor(stored, dtype)
    storage = tensor.as_strided([tensor.untyped_storage().nbytes() // tensor.itemsize], [1], 0)
    storage.copy_(torch.from_numpy(draws.numpy.standard_normal(storage.numel())))
    return tensor.transpose(-2, -3) if is_transposed else tensor


def draw_mask(draws, shape, dtype):
    shape = draws.part_of(shape)
    if draws.chance(0.5):
        return draws.tensor(shape, "bool")
    mask = draw_operand(draws, shape, draws.choice([dtype, "float32"]))
    if mask.is_floating_point():
        hiding = draws.choice([-math.inf, -1e4])
        mask = mask.masked_fill(mask < draws.choice([-9, -1, 1]), hiding)
    return mask


def draw_call(draws, dtype):
    queries = draws.choice([0, *[1, 1, 2, 7, 13, 33, 70, 150] * 4])
    keys = draws.choice([0, *[1, 5, 64, 65, 100, 200] * 5])
    depth, columns = (draws.choice([0, *[1, 8, 16, 23, 64, 80] * 6]) for _ in range(2))
    batch = [draws.choice([1, 2]) for _ in range(draws.choice([0, 1, 2, 2, 2, 3, 5]))]
    options = {}
    batches = [batch if draws.chance(0.8) else draws.part_of(batch) for _ in range(3)]
    if batch and draws.chance(0.3):
        options["enable_gqa"] = draws.chance(0.9)
        shared = draws.choice([1, 2, 3])
        heads = [6, shared, draws.choice([shared, shared, 2])]
        batch = [*batch[-2:-1], 6]
        batches = [[*batch[:-1], count] for count in heads]
    matrices = [[queries, depth], [keys, depth], [keys, columns]]
    args = [draw_operand(draws, a + b, dtype) for a, b in zip(batches, matrices, strict=True)]
    if draws.chance(0.45):
        args.append(draw_mask(draws, [*batch, queries, keys], dtype))
    if draws.chance(0.35):
        options["is_causal"] = True
    if draws.chance(0.3):
        options["scale"] = draws.choice([0.0, 1, -0.4, 0.05])
    return args, options


def attention_calls(draws, op):
    for dtype in DTYPES * 12:
        yield draw_call(draws, dtype)


def check_arguments(query, key, value, mask):
    """Whether PyTorch refuses these depends on which of its kernels it takes."""
    if not query.is_floating_point() or not query.dtype == key.dtype == value.dtype:
        raise TypeError(query.dtype)
    if mask is not None and mask.dtype not in (torch.bool, torch.float32, query.dtype):
        raise TypeError(mask.dtype)
    if query.shape[-1] != key.shape[-1] or key.shape[-2] != value.shape[-2]:
        raise ValueError(key.shape)


def with_heads_repeated(tensor, heads):
    repeated = tensor.repeat_interleave(heads // max(tensor.shape[-3], 1), -3)
    if repeated.shape[-3] != heads:
        raise ValueError(tensor.shape)
    return repeated


def bias_of(mask, is_causal, shape):
    bias = torch.zeros(shape, dtype=torch.float64)
    if mask is not None:
        bias += torch.where(mask, 0, -math.inf) if mask.dtype is torch.bool else mask
    if is_causal:
        bias.masked_fill_(torch.ones(shape[-2:], dtype=torch.bool).triu(1), -math.inf)
    return bias


def expected_attention(query, key, value, attn_mask=None, **options):
    """The error of a score is a share of its terms' sizes, and is that share of its weight."""
    check_arguments(query, key, value, attn_mask)
    dtype = query.dtype
    query, key, value = (tensor.double() for tensor in (query, key, value))
    if options.get("enable_gqa"):
        key, value = (with_heads_repeated(tensor, query.shape[-3]) for tensor in (key, value))
    scale = options.get("scale", max(query.shape[-1], 1) ** -0.5)
    sizes = query.abs() @ key.abs().mT * abs(scale)
    bias = bias_of(attn_mask, options.get("is_causal"), sizes.shape)
    size = torch.ones_like(bias) @ value  # it has the result's shape, whatever is empty
    if not (size.numel() and bias.numel()):
        return Near(size, dtype)
    exact, size = (
        functional.scaled_dot_product_attention(query, key, each, bias, scale=scale)
        for each in (value, value.abs())
    )
    highest_bias = bias.amax(-1, keepdim=True).nan_to_num(0, 0, 0).abs()
    spread = 8 + sizes.amax(-1, keepdim=True) + highest_bias
    epsilon = torch.finfo(torch.float64 if dtype is torch.float64 else torch.float32).eps
    return Near(exact, dtype, 2 * epsilon * spread * size + 1e-37)
