"""Runs an op of every family on the default device and on the host, and prints what happened.

The arguments, if there are any, name the calls to make.
"""

import json
import sys
import warnings

import cltensor as clt
import numpy as np


@clt.fuse
def below(a, b):
    """Its roundings seldom show in its result."""
    return clt.exp(a) * b + 1 < a / b


def pool_backward(image):
    values, indices = clt.max_pool2d(image, 3, 2, 1, return_indices=True)
    return clt.max_pool2d_with_indices_backward(values, image, 3, 2, 1, 1, False, indices)


def floats(*shape, dtype="f4"):
    values = np.random.default_rng(shape).standard_normal(shape).astype(dtype)
    values.flat[[1, 2, -1]] = np.nan, -0.0, np.inf
    return values


WIDE, TALL, IMAGE = floats(250, 300), floats(300, 250), floats(2, 3, 120, 110)
POSITIONS = np.arange(300)[::-7].copy()
CALLS = {
    "sub with alpha": (lambda a: clt.sub(a, a * a, alpha=0.3), WIDE),
    "small maximum": (lambda a: clt.maximum(a[:5], a[5:]), floats(10, 3)),
    "floor_divide": (lambda a, b: a // b.reshape(250, 300), WIDE, TALL),
    "transposed add": (lambda a, b: a + b.permute(1, 0), WIDE, TALL),
    "float16 gelu": (clt.gelu, floats(70000, dtype="f2")),
    "fused comparison": (lambda a, b: below(a, b.reshape(250, 300)), WIDE, TALL),
    "sum": (lambda a: clt.sum(a, 1), WIDE),
    "argmax": (lambda a: clt.argmax(a, 1), WIDE),
    "topk": (lambda a: clt.topk(a, 5)[1], floats(3, 2500)),
    "softmax": (lambda a: clt.softmax(a, 1), WIDE),
    "layer norm": (lambda a: clt.layer_norm(a, 300), WIDE),
    "group norm": (lambda a: clt.group_norm(a, 1), IMAGE),
    "running sum": (lambda a: clt.cumsum(a, 1), WIDE),
    "max pool": (lambda a: clt.max_pool2d(a, 3, 2, 1), IMAGE),
    "strided average pool": (lambda a: clt.avg_pool2d(a[..., ::2], 3, 2, 1), IMAGE),
    "pool backward": (pool_backward, floats(2, 9, 11)),
    "index_select": (lambda a, index: clt.index_select(a, 1, index), WIDE, POSITIONS),
    "nonzero": (clt.nonzero, WIDE > 1),
    "interpolate": (lambda a: clt.interpolate(a, (50, 64), mode="bilinear"), IMAGE),
    "cat": (lambda a: clt.cat([a, a[:7], a]), WIDE),
    "pad": (lambda a: clt.pad(a, [1, 2, 3, 4]), WIDE),
    "matmul": (clt.matmul, WIDE, TALL),
    "convolution": (clt.conv2d, IMAGE, floats(16, 3, 3, 3)[1:-1]),
    "attention": (lambda a: clt.scaled_dot_product_attention(a, a, a), floats(4, 70, 32)),
    "index_add": (lambda a, index: a.index_add(1, index, a[:, : len(index)]), WIDE, POSITIONS),
    "randn": (lambda a: clt.randn_like(a, generator=clt.Generator()), WIDE),
}


def bits_on(device, call, *arrays):
    result = call(*(clt.asarray(array, device=device) for array in arrays)).numpy()
    return np.where(result != result, np.nan, result).tobytes()


if __name__ == "__main__":
    with warnings.catch_warnings(record=True) as issued:
        warnings.simplefilter("always")
        wrong = [
            name
            for name in sys.argv[1:] or CALLS
            if bits_on(None, *CALLS[name]) != bits_on("host", *CALLS[name])
        ]
    said = [str(each.message) for each in issued if each.category is clt.DriverWarning]
    print(json.dumps({"wrong": wrong, "warnings": said, **clt.stats()}))
