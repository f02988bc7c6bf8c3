"""The functions with which a counted expression makes its tensors."""

import cltensor as clt
import numpy as np


class Inputs:
    """Makes each tensor on the expression's first run, and gives the same ones to later runs."""

    def __init__(self):
        self.tensors = []
        self.weight_tensors = []
        self.generator = np.random.default_rng(0)
        self.rewind()

    def rewind(self):
        """Returns the functions, by name, for one run of the expression."""
        self.earlier_tensors = iter(list(self.tensors))
        self.earlier_weights = iter(list(self.weight_tensors))
        makers = self.random, self.ascending, self.descending, self.channels_last, self.weights
        return {maker.__name__: maker for maker in makers}

    def random(self, dtype, *shape):
        values = self.generator.uniform(-8, 8, shape)
        return self.input_of(dtype, values > 0 if dtype == "bool" else values)

    def ascending(self, dtype, *shape):
        return self.input_of(dtype, np.broadcast_to(np.linspace(-8, 8, shape[-1]), shape))

    def descending(self, dtype, *shape):
        return self.input_of(dtype, np.broadcast_to(np.linspace(8, -8, shape[-1]), shape))

    def channels_last(self, dtype, batch, channels, height, width):
        return self.random(dtype, batch, height, width, channels).permute(0, 3, 1, 2)

    def weights(self, dtype, *shape):
        """Neither its size nor its loads are counted."""
        return reuse_or_upload(self.earlier_weights, self.weight_tensors, dtype, np.ones(shape))

    def input_of(self, dtype, values):
        return reuse_or_upload(self.earlier_tensors, self.tensors, dtype, values)


def reuse_or_upload(earlier, made, dtype, values):
    tensor = next(earlier, None)
    if tensor is None:
        on_host = clt.asarray(values.copy(), device="host").to(getattr(clt, dtype))
        tensor = clt.asarray(on_host, device="opencl")
        made.append(tensor)
    return tensor
