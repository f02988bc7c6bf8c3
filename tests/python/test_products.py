"""What the parity tests do not show of products and convolutions: accuracy, and `@`."""

import cltensor as clt
import pytest
import torch
from draws import assert_same, ours
from torch.nn import functional

LAYERS = {
    "a deep linear": ("linear", [24, 3072], [40, 3072], {}),
    "a shallow linear": ("linear", [50, 64], [70, 64], {}),
    "a 3 by 3 convolution": ("conv2d", [1, 256, 7, 7], [24, 256, 3, 3], {"padding": 1}),
    "a stem": ("conv2d", [1, 3, 32, 32], [16, 3, 7, 7], {"stride": 2, "padding": 3}),
    "a depthwise convolution": ("conv2d", [1, 32, 14, 14], [32, 1, 3, 3], {"groups": 32}),
    "an upsampling": ("conv_transpose2d", [1, 64, 7, 7], [64, 16, 4, 4], {"stride": 2}),
}


def noise(*shapes):
    generator = torch.manual_seed(0)
    return [torch.randn(shape, generator=generator) for shape in shapes]


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16], ids=str)
@pytest.mark.parametrize("layer", LAYERS)
def test_the_error_is_at_most_twice_pytorchs(layer, dtype):
    name, input_shape, weight_shape, options = LAYERS[layer]
    operands = [x.to(dtype) for x in noise(input_shape, weight_shape)]
    theirs = getattr(functional, name)
    exact = theirs(*(x.double() for x in operands), **options)
    got = torch.from_dlpack(getattr(clt, name)(*(ours(x, "host") for x in operands), **options))
    assert (got - exact).norm() <= 2 * (theirs(*operands, **options) - exact).norm()


@pytest.mark.parametrize("layer", LAYERS)
def test_a_row_of_a_batch_equals_that_row_alone(layer, device):
    name, input_shape, weight_shape, options = LAYERS[layer]
    batch_shape = [max(input_shape[0], 2), *input_shape[1:]]
    batch, weight = (ours(x, device) for x in noise(batch_shape, weight_shape))
    op = getattr(clt, name)
    whole = torch.from_dlpack(op(batch, weight, **options))
    assert_same(op(batch[1], weight, **options), whole[1], layer)


@pytest.mark.parametrize("last_input", [False, True])
@pytest.mark.parametrize("last_weight", [False, True])
@pytest.mark.parametrize("name", ["conv2d", "conv_transpose2d"])
def test_a_result_is_channels_last_when_pytorchs_is(name, last_input, last_weight):
    operands = [
        x.contiguous(memory_format=torch.channels_last) if is_last else x
        for x, is_last in zip(
            noise([2, 4, 5, 6], [4, 4, 3, 3]), [last_input, last_weight], strict=True
        )
    ]
    got = getattr(clt, name)(*(ours(x, "host") for x in operands))
    assert tuple(got.stride()) == getattr(functional, name)(*operands).stride()


def test_the_operator_is_matmul():
    left = original = clt.asarray([[1, 2], [3, 4]], device="host")
    left @= clt.asarray([10, 1], device="host")
    assert left.tolist() == [12, 34]
    assert original.tolist() == [[1, 2], [3, 4]]
    with pytest.raises(TypeError):
        original @ 2
