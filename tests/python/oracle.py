"""PyTorch's answer for any op of the table, adjusted for the departures in docs/semantics.md."""

import torch

HALVES = (torch.float16, torch.bfloat16)
REFUSALS = (RuntimeError, TypeError, IndexError, ValueError, ZeroDivisionError, OverflowError)


def torch_op(name):
    for home in (torch.nn.functional if "pool" in name else torch, torch.Tensor, torch.ops.aten):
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


def elementwise(name, *operands, **options):
    op = torch_op(name)
    common = torch.result_type(*operands)
    # A plain alpha of the same kind gets PyTorch's refusals, other than those of its range.
    result = op(*operands, **{key: type(value)(1) for key, value in options.items()})
    if options and common is torch.bool:
        result = op(*operands, **options)
    elif options or common in HALVES:
        # Dense operands make PyTorch fuse alpha, and int64 has the low bits of any narrower type.
        if common.is_floating_point:  # alpha is converted, and only then negated
            options = {key: float(value) for key, value in options.items()}
        result = op(*widened(operands, common), **options).to(result.dtype)
    if name in ("minimum", "maximum") and common.is_floating_point:
        # -0 is below +0.
        a, b = (x.to(common) for x in operands)
        negative = a.signbit() | b.signbit() if name == "minimum" else a.signbit() & b.signbit()
        result = torch.where(
            (a == 0) & (b == 0), torch.where(negative, -0.0, 0.0).to(common), result
        )
    return result


def pool(name, input, **options):
    """Pools ranks, since PyTorch refuses some integer inputs, and then looks the values up."""
    pooled = int(name[-2])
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


def expected(name, family, args, options):
    if family == "elementwise":
        return elementwise(name, *args, **options)
    if family == "pool":
        return pool(name, *args, **options)
    if name == "copy_":
        return args[0].copy_(cast(args[1], args[0].dtype))
    result = cast(*args) if name == "to" else torch_op(name)(*args, **options)
    if torch.is_tensor(result) and min(result.shape, default=0) < 0:
        raise ValueError("PyTorch lets a negative size pass beside a size of 0")
    return result
