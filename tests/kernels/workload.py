"""Calls that reach every kernel file. Run as a program, it makes those named, or CHOSEN.

Each must need a kernel that no earlier call had. A tuned one takes about 65,000 elements.
"""

import os
import sys

import cltensor as clt
import numpy as np


def tensor(dtype, *shape):
    return clt.asarray((np.arange(np.prod(shape)) % 97 + 1).astype(dtype).reshape(shape))


def channels_last(dtype, channels, height, width):
    return tensor(dtype, 1, height, width, channels).permute(0, 3, 1, 2)


@clt.fuse
def chain(a, b):
    return clt.relu(a - b * 0.5) * 2, a < b


def pool_backward(image):
    values, indices = clt.max_pool2d(image, 3, 2, 1, return_indices=True)
    return clt.max_pool2d_with_indices_backward(values, image, 3, 2, 1, 1, False, indices)


def attention(dtype, queries, keys, depth, **options):
    cache = tensor(dtype, keys, depth)
    query = tensor(dtype, queries, depth)
    return clt.scaled_dot_product_attention(query, cache, cache, scale=1e-4, **options)


def topk_of_chunks(dtype, length, columns):
    """Top-k takes a shortlist once each compute unit has more than 8,192 elements."""
    units = max(device["compute_units"] for device in clt.devices()[1:])
    return clt.topk(tensor(dtype, units * 8192 // (length * columns) + 1, length, columns), 3, 1)


# Their kernels must load 16 bytes at a time on a GPU.
CONTIGUOUS = {
    "sub with alpha": lambda: clt.sub(tensor("f4", 65539), tensor("f4", 65539), alpha=2),
    "float16 minimum": lambda: clt.minimum(tensor("f2", 65539), tensor("f2", 65539)),
    "int32 floor_divide": lambda: tensor("i4", 65539) // tensor("i4", 65539),
    "float32 floor_divide by a row": lambda: tensor("f4", 257, 256) // tensor("f4", 256),
    "mul by a column": lambda: tensor("f4", 257, 256) * tensor("f4", 257, 1),
    "fused chain": lambda: chain(tensor("f4", 65539), tensor("f4", 65539)),
    "gelu": lambda: clt.gelu(tensor("f4", 65539)),
    "softplus": lambda: clt.softplus(tensor("f4", 65539)),
    "tan": lambda: clt.tan(tensor("f4", 65539)),
    "overlapping pool": lambda: clt.max_pool2d(tensor("f4", 2, 44, 48), 5, 1, 2),
    "channels-last pool": lambda: clt.max_pool2d(channels_last("f4", 32, 61, 63), 3, 2, 1),
}

OTHERS = {
    "small work": lambda: tensor("i2", 3, 5) - tensor("f8", 5),
    "transposed add": lambda: tensor("f4", 259, 257) + tensor("f4", 257, 259).permute(1, 0),
    "pool with indices": lambda: clt.max_pool2d(
        tensor("f4", 3, 101, 103), 3, 1, 1, return_indices=True
    ),
    "small pool": lambda: clt.max_pool3d(tensor("i2", 2, 5, 5, 5), 2),
}

BEYOND_ELEMENTWISE = {
    "long sum": lambda: clt.sum(tensor("f4", 60, 1100), 1),
    "short sum": lambda: clt.sum(tensor("f2", 13200, 5), 1),
    "long amax": lambda: clt.amax(tensor("f4", 700, 95), 0),
    "short amin": lambda: clt.amin(tensor("i2", 13200, 5), 1),
    "long argmax": lambda: clt.argmax(tensor("f4", 60, 1100), 1),
    "short min": lambda: clt.min(tensor("i8", 13200, 5), 1),
    "column sum": lambda: clt.sum(tensor("f2", 300, 224), 0),
    "column argmax": lambda: clt.argmax(tensor("f2", 300, 224), 0),
    "sum of rows with gaps": lambda: clt.sum(tensor("f4", 340, 200)[:, 3:], 1),
    "long topk": lambda: clt.topk(tensor("f4", 2, 2100), 7),
    "short topk": lambda: clt.topk(tensor("f2", 30, 9), 3),
    "topk with a merge": lambda: clt.topk(tensor("i8", 2100), 2100),
    "topk of the best chunks": lambda: topk_of_chunks("f4", 2731, 1),
    "topk of the best chunks of bytes": lambda: topk_of_chunks("u1", 2731, 1),
    "topk of aligned columns": lambda: topk_of_chunks("f2", 515, 16),
    "topk of other columns": lambda: topk_of_chunks("f4", 911, 3),
    "softmax": lambda: clt.softmax(tensor("f4", 60, 1100), 1),
    "short softmax": lambda: clt.softmax(tensor("f2", 340, 197), 1),
    "column softmax": lambda: clt.softmax(tensor("f4", 70, 940), 0),
    "streamed softmax": lambda: clt.softmax(tensor("f4", 8, 8200), 1),
    "softmax in sweeps": lambda: clt.softmax(tensor("f2", 1, 65600), 1),
    "long layer norm": lambda: clt.layer_norm(tensor("f4", 60, 1100), 1100, tensor("f4", 1100)),
    "short layer norm": lambda: clt.layer_norm(tensor("f2", 7300, 9), 9),
    "float16 layer norm": lambda: clt.layer_norm(tensor("f2", 86, 768), 768, tensor("f2", 768)),
    "small layer norm": lambda: clt.layer_norm(tensor("f4", 3, 70), 70),
    "streamed layer norm": lambda: clt.layer_norm(tensor("f4", 8, 8200), 8200),
    "layer norm in sweeps": lambda: clt.layer_norm(tensor("f4", 1, 65600), 65600),
    "log softmax": lambda: clt.log_softmax(tensor("f4", 60, 1100), 1),
    "column log softmax": lambda: clt.log_softmax(tensor("f4", 70, 940), 0),
    "rms norm": lambda: clt.rms_norm(tensor("f2", 86, 768), 768, tensor("f2", 768)),
    "group norm": lambda: clt.group_norm(tensor("f4", 2, 30, 1100), 3, tensor("f4", 30)),
    "column variance": lambda: clt.var(tensor("f4", 1100, 60), 0),
    "norm of order 1": lambda: clt.norm(tensor("f4", 70, 940), 1, 0),
    "norm of order 2": lambda: clt.norm(tensor("f2", 66, 1000), 2, 1),
    "product": lambda: clt.prod(tensor("f4", 66, 1000), 1),
    "running sum": lambda: clt.cumsum(tensor("f4", 3, 300), 1),
    "gather": lambda: clt.gather(tensor("f4", 3, 100), 1, tensor("i8", 3, 70)),
    "gather of many dims": lambda: clt.gather(
        tensor("f2", *[3] * 6), 1, clt.zeros([2] * 6, dtype=clt.int64)
    ),
    "attention": lambda: attention("f4", 40, 70, 20, is_causal=True),
    "attention with wide heads": lambda: attention("f2", 40, 20, 72),
    "attention to a cache": lambda: attention("f4", 1, 140, 72),
    "embedding": lambda: clt.index_select(tensor("f4", 100, 64), 0, tensor("i8", 70)),
    "nonzero": lambda: clt.nonzero(tensor("?", 3, 1500)),
    "cat of rows": lambda: clt.cat([tensor("f4", 9, 64), tensor("f4", 40, 64)]),
    "stack of many": lambda: clt.stack([channels_last("i1", 3, 5, 7)] * 16, 2),
    "stack of transposes": lambda: clt.stack([tensor("f4", 35, 70).permute(1, 0)] * 5),
    "pad": lambda: clt.pad(tensor("f4", 3, 30, 33), (1, 1, 1, 1)),
    "channels-last pad": lambda: clt.pad(channels_last("f2", 16, 9, 11), (1, 1, 1, 1)),
    "reflected pad": lambda: clt.pad(tensor("i8", 3, 9, 11), (1, 2, 2, 1), "reflect"),
    "added rows": lambda: tensor("f2", 98, 64).index_add(
        0, tensor("i8", 200), tensor("f2", 200, 64)
    ),
    "scatter": lambda: tensor("f4", 3, 98).scatter(1, tensor("i8", 3, 200), tensor("f4", 3, 200)),
    "short scatter_add": lambda: clt.scatter_add(
        tensor("f4", 70, 98), 1, tensor("i8", 70, 3), tensor("f4", 70, 3)
    ),
    "arange of floats": lambda: clt.arange(-3, 200, 0.1, dtype=clt.float16),
    "arange of integers": lambda: clt.arange(1001),
    "randn": lambda: clt.randn(1101),
    "multinomial": lambda: clt.multinomial(tensor("f4", 3, 100), 70, True),
    "nearest resize": lambda: clt.interpolate(channels_last("f4", 8, 5, 7), (9, 12)),
    "odd nearest resize": lambda: clt.interpolate(tensor("u1", 1, 2, 5, 7), (9, 11)),
    "bilinear resize": lambda: clt.interpolate(tensor("f4", 1, 2, 5, 7), (9, 12), mode="bilinear"),
    "uint8 resize": lambda: clt.interpolate(channels_last("u1", 3, 9, 21), (5, 16), mode="bicubic"),
    "odd resize": lambda: clt.interpolate(tensor("f2", 1, 2, 7), 11, mode="linear"),
    "nms": lambda: clt.nms(tensor("f4", 1100, 4), tensor("f4", 1100), 0.5),
    "average pool": lambda: clt.avg_pool2d(tensor("f4", 2, 9, 11), 3, 2, 1),
    "adaptive max pool": lambda: clt.adaptive_max_pool2d(tensor("f4", 2, 9, 11), (4, 3)),
    "float16 average pool": lambda: clt.avg_pool2d(channels_last("f2", 8, 24, 23), 7, 1, 3),
    "3-D pool with indices": lambda: clt.max_pool3d(
        tensor("f4", 2, 11, 12, 16), 3, 1, 1, return_indices=True
    ),
    "global max pool": lambda: clt.adaptive_max_pool2d(tensor("f2", 2, 70, 80), 1),
    "long max pool": lambda: clt.max_pool1d(tensor("f4", 2, 2100), 100, 1, return_indices=True),
    "long average pool": lambda: clt.avg_pool1d(tensor("f4", 2, 900), 100, 1),
    "long dilated pool": lambda: clt.max_pool1d(tensor("i4", 2, 900), 40, 1, 0, 3),
    "pool backward": lambda: pool_backward(tensor("f4", 2, 9, 11)),
}

PRODUCTS = {
    "tall product": lambda: tensor("f4", 8, 128, 4) @ tensor("f4", 8, 4, 64),
    "wide product": lambda: tensor("f4", 8, 128, 8) @ tensor("f4", 8, 8, 128),
    "float16 linear": lambda: clt.linear(tensor("f2", 70, 24), tensor("f2", 68, 24)),
    "split product": lambda: clt.linear(tensor("f4", 9, 260), tensor("f4", 12, 260)),
    "vector by matrix": lambda: tensor("f4", 20) @ tensor("f4", 20, 70),
    "matrix by vector": lambda: tensor("f4", 70, 20) @ tensor("f4", 20),
    "convolution": lambda: clt.conv2d(tensor("f4", 8, 2, 8, 8), tensor("f4", 128, 2, 3, 3)),
    "depthwise": lambda: clt.conv2d(tensor("f4", 4, 7, 7), tensor("f4", 4, 1, 3, 3), groups=4),
}

CALLS = CONTIGUOUS | OTHERS | BEYOND_ELEMENTWISE | PRODUCTS

# Where each kernel is slow to compile, a quick run makes only these calls.
SAMPLE = [
    "sub with alpha",
    "float16 minimum",
    "mul by a column",
    "overlapping pool",
    "transposed add",
    "long sum",
    "long topk",
    "short softmax",
    "short layer norm",
    "attention",
    "cat of rows",
    "wide product",
]
CHOSEN = list(CALLS) if os.environ.get("CLT_TEST_ALL") == "1" else SAMPLE

if __name__ == "__main__":
    for name in sys.argv[1:] or CHOSEN:
        CALLS[name]()
    clt.synchronize()
