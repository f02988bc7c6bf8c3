"""What a PyTorch user types in the first ten minutes, and what they are told if we lack it."""

import copy
from pathlib import Path

import cltensor as clt
import numpy as np
import pytest
import torch
from cltensor import _aliases
from draws import DTYPES, assert_same, ours

LINES = (Path(__file__).parent.parent / "data/everyday.txt").read_text().splitlines()
EXPRESSIONS = [line for line in LINES if line and not line.startswith("#")]


def operands():
    return {
        "x": torch.arange(-5, 7).reshape(3, 4) / 4,
        "y": (torch.arange(12).reshape(3, 4) * 5 % 7 - 3) / 2,
        "v": torch.tensor([0.5, -2, 3, 1.25]),
        "ids": torch.tensor([3, 2, 0, 1]),
        "mask": torch.arange(12).reshape(3, 4) % 3 == 0,
        "image": (torch.arange(96).reshape(2, 3, 4, 4) * 11 % 17).float(),
    }


def evaluate(code, library, functional, tensors):
    names = {"t": library, "F": functional, "torch": torch, "np": np, **tensors}
    return eval(code, names | {"array": np.arange(6.0).reshape(2, 3)})


def assert_alike(actual, expected):
    if isinstance(expected, tuple | list):
        assert isinstance(actual, tuple | list)
        for pair in zip(actual, expected, strict=True):
            assert_alike(*pair)
    elif torch.is_tensor(expected):
        assert isinstance(actual, clt.Tensor)
        torch.testing.assert_close(torch.from_dlpack(actual), expected, equal_nan=True)
    else:
        assert type(actual) is type(expected)
        np.testing.assert_array_equal(actual, expected, strict=True)


@pytest.mark.parametrize("code", EXPRESSIONS)
def test_an_everyday_expression_means_what_it_does_in_pytorch(code):
    tensors = {name: ours(each, "host") for name, each in operands().items()}
    expected = evaluate(code, torch, torch.nn.functional, operands())
    assert_alike(evaluate(code, clt, clt, tensors), expected)


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("x.sum().backward()", "train in PyTorch"),
        ("x.grad", "no autograd"),
        ("x.requires_grad_()", "no autograd"),
        ("setattr(x, 'requires_grad', True)", "no autograd"),
        ("t.tensor([1.0], requires_grad=True)", "no autograd"),
        ("t.zeros(2, requires_grad=True)", "no autograd"),
        ("t.ones_like(x, requires_grad=True)", "no autograd"),
        ("t.optim.SGD", "no autograd"),
        ("x.cuda()", 'x.to\\("gpu"\\)'),
        ("t.cuda.is_available()", "cltensor.devices"),
        ("x.to('cuda:0')", "use host .or cpu., opencl, opencl:N, gpu"),
        ("x.to(torch.device('cuda'))", "unknown device 'cuda'"),
        ("x.to(torch.complex64)", "real and imaginary parts"),
        ("t.zeros(2, dtype=t.complex64)", "real and imaginary parts"),
        ("x.sum(dtype=np.complex128)", "real and imaginary parts"),
        ("t.tensor([1j])", "real and imaginary parts"),
        ("t.tensor(torch.ones(2, dtype=torch.cfloat))", "real and imaginary parts"),
        ("x.to(torch.qint8)", "int8 tensor and a scale"),
        ("x.view(torch.float8_e4m3fn)", "int8 tensor and a scale"),
        ("t.nn.functional.relu(x)", "in cltensor itself"),
        ("t.Tensor([1, 2])", "cltensor.tensor"),
        ("t.FloatTensor([1, 2])", "cltensor.tensor"),
        ("t.save(x, 'x.pt')", "pickle"),
        ("t.from_numpy([1])", "use tensor"),
        ("t.zeros_like(array)", "cltensor.asarray"),
        ("t.vstack([array, x])", "cltensor.asarray"),
        ("t.allclose(x, array)", "cltensor.asarray"),
        ("t.allclose(x, x.double())", "cast one"),
        ("x.unsqueeze_(0)", "x = x.unsqueeze"),
        ("x.t().view(-1)", "use reshape"),
        ("image.t()", "use transpose"),
        ("F.dropout(x)", "training=False"),
        ("t.finfo(t.int32)", "use iinfo"),
    ],
)
def test_a_refusal_says_what_to_use(code, advice):
    with pytest.raises(clt.Error, match=advice):
        evaluate(code, clt, clt, {name: ours(each, "host") for name, each in operands().items()})


@pytest.mark.parametrize(
    "code",
    [
        "v.mT",
        "x.view(t.int32, 2)",
        "x.contiguous(memory_format=t.channels_last)",
        "t.zeros(2, size=(2,))",
        "t.eye(-1)",
        "t.eye(2.0)",
        "t.linspace(0, 1, -1)",
        "t.linspace(0, 300, 4, dtype=t.int8)",
        "t.broadcast_tensors(x, x.t())",
        "t.hstack([])",
        "t.meshgrid(x, v, indexing='ij')",
        "t.meshgrid(v, ids, indexing='ij')",
        "t.diag(image)",
        "t.trace(v)",
        "t.isclose(x, y, rtol=-1)",
        "F.pixel_shuffle(image, 2)",
        "F.pixel_unshuffle(image, 3)",
        "t.add(x, y, inplace=True)",
    ],
)
def test_what_pytorch_refuses_is_refused(code):
    with pytest.raises((RuntimeError, TypeError, ValueError)):
        evaluate(code, torch, torch.nn.functional, operands())
    with pytest.raises(clt.Error):
        evaluate(code, clt, clt, {name: ours(each, "host") for name, each in operands().items()})


def test_what_is_left_out_does_not_mislead_duck_typing():
    x = clt.ones(2)
    assert not hasattr(x, "cuda")
    assert getattr(x, "grad_fn", None) is None
    assert repr(copy.copy(clt.cuda)) == repr(clt.cuda)


def test_each_alias_is_one_that_pytorch_has():
    for name, value in vars(_aliases).items():
        if name[0] != "_":
            assert hasattr(torch, name)
            assert hasattr(clt.Tensor, name) <= hasattr(torch.Tensor, name)
            assert not isinstance(value, clt.dtype) or value == getattr(torch, name)


@pytest.mark.parametrize("name", DTYPES)
def test_a_dtype_may_be_named_as_in_another_library(name):
    names = [name, getattr(torch, name)]
    if name != "bfloat16":
        names += [np.dtype(name), np.dtype(name).type]
    for each in names:
        x = clt.zeros(8, dtype=each, device="cpu")
        for made in (x, clt.tensor([1], each), x.bool().to(each), x.astype(each), x.view(each)):
            assert made.dtype is getattr(clt, name)


def test_numpy_functions_keep_their_own_meaning():
    array = np.arange(6.0).reshape(2, 3)
    for function in (np.max, np.min, np.sum, np.mean, np.argmax, np.any):
        for options in ({}, {"axis": 1}, {"axis": 0, "keepdims": True}):
            actual = function(clt.from_numpy(array), **options)
            np.testing.assert_array_equal(actual, function(array, **options), strict=True)


def test_tensor_copies_and_from_numpy_shares():
    array = np.zeros(2)
    copied, shared = clt.tensor(array, device="cpu"), clt.from_numpy(array)
    array[0] = 1
    assert (copied.tolist(), shared.tolist(), shared.device) == ([0, 0], [1, 0], "host")


def test_makers_follow_the_tensors_device(device):
    x = clt.ones(2, 3, device=device)
    for made in (clt.zeros_like(x), x.new_ones(1), x.new_tensor([1]), clt.ones(1).type_as(x)):
        assert made.device == x.device
    assert x.cpu().device == clt.ones_like(x, device="cpu").device == "host"


def test_conveniences_can_be_fused(device):
    def chain(a, b):
        return a.t().detach().clip(0, 1).multiply(b.mT.expand_as(a.t())).to(torch.half).type_as(b)

    a, b = operands()["x"], operands()["v"][None]
    assert_same(clt.fuse(chain)(ours(a, device), ours(b, device)), chain(a, b), "chain")


def test_views_of_one_storage_as_two_dtypes_meet_in_a_call(device):
    """Each reads what the other held before the call."""
    theirs = torch.arange(1, 65, dtype=torch.int32)
    x = ours(theirs, device)
    expected = theirs.view(torch.int16)[3:67] + theirs
    assert_same(clt.add(x.view(clt.int16)[3:67], x, out=x), expected, "add")


def test_any_byte_but_zero_is_true_in_a_view_as_bool(device):
    flags = clt.tensor([0, 1, 2, 128, 255] * 20, clt.uint8, device).view(clt.bool)
    assert flags.sum().item() == 80
    assert (~flags).tolist() == (flags != (flags | True)).tolist() == [True, *[False] * 4] * 20


def test_misaligned_memory_cannot_be_viewed_as_a_wider_dtype():
    shifted = clt.from_numpy(np.zeros(3, np.int32).view(np.uint8)[1:9])
    with pytest.raises(clt.ArgumentError, match="not aligned to 4 bytes"):
        shifted.view(clt.int32)
    assert shifted.clone().view(clt.int32).tolist() == [0, 0]
