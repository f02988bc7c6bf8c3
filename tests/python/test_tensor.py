"""How tensors feel: operators, conversions, errors and the package's own description."""

import copy
import pickle

import cltensor as clt
import numpy as np
import pytest
import torch
from cltensor._native import _op_table
from draws import DTYPES, assert_same

OPERATORS = "* // % ** & | ^ << >> == != < <= > >="


def test_operators_work_from_either_side_and_in_place(device):
    x = alias = clt.arange(1, 4, device=device)
    assert (10 - x).tolist() == [9, 8, 7]
    assert (-7 // x).tolist() == [-7, -4, -3]
    assert (np.float32(0.5) + x).dtype is clt.float32
    x += np.int8(4)
    x //= clt.asarray(2, device=device)
    x.sub_(x, alpha=2)
    assert x is alias
    assert x.tolist() == [-2, -3, -3]


@pytest.mark.parametrize(
    "code",
    [
        *(f"a {symbol} b, a {symbol} 2, 3 {symbol} b" for symbol in OPERATORS.split()),
        "a / b, a / 2, -a, +a, abs(a), ~a",
        "a.where(a > 0, b), a.max(b), a.min(b), a.float(), a.bool(), a.half().long()",
        "(*a.max(0), a.topk(2).indices, a.min(0).values, *(a > 0).nonzero(as_tuple=True))",
        "a.__imul__(b), a.__ipow__(2), a.__imod__(b + 4), a.clamp_(max=2), a.neg_()",
    ],
)
def test_operators_and_methods_read_as_in_pytorch(code):
    values = {"a": [7, -3, 2], "b": [1, 4, 2]}
    theirs = eval(code, {name: torch.tensor(each) for name, each in values.items()})
    ours = eval(code, {name: clt.asarray(each, device="host") for name, each in values.items()})
    for actual, expected in zip(ours, theirs, strict=True):
        assert_same(actual, expected, code)


def test_an_in_place_op_keeps_its_shape_and_kind(device):
    x = clt.zeros(2, dtype=clt.int32, device=device)
    with pytest.raises(TypeError, match="cannot hold a float32"):
        x += 0.5
    with pytest.raises(TypeError, match="ndarray"):
        x += np.ones(2)
    empty = clt.empty(0, device=device)
    with pytest.raises(ValueError, match="shape"):
        empty += clt.empty(3, 0, device=device)


def test_an_empty_out_takes_any_shape_and_pools_take_two(device):
    image = clt.arange(8.0, device=device).reshape(1, 2, 4)
    outs = clt.empty(0, device=device), clt.empty(0, dtype=clt.int64, device=device)
    results = clt.max_pool2d(image, 2, return_indices=True, out=outs)
    assert results[0] is outs[0]
    assert results[1] is outs[1]
    assert [out.tolist() for out in outs] == [[[[5.0, 7.0]]], [[[5, 7]]]]


def test_assignment_takes_lists_and_arrays(device):
    grid = clt.zeros((2, 3), dtype=clt.int64, device=device)
    grid[0] = [1, 2, 2**62 + 1]
    grid[1, ::2] = np.array([4.5, 6.5])[::-1]
    grid[clt.asarray(1), 1] += 5
    assert [row.tolist() for row in grid] == [[1, 2, 2**62 + 1], [6, 5, 4]]


def test_constructors_choose_pytorchs_dtypes():
    made = [clt.asarray(x) for x in (1, 1.0, True, [[1, 2.5]], [], np.float64(1), np.ones(1))]
    names = [tensor.dtype.name for tensor in made]
    assert names == ["int64", "float32", "bool", "float32", "float32", "float64", "float64"]
    assert [clt.full(1, x).dtype for x in (True, 1, 1.0)] == [clt.bool, clt.int64, clt.float32]
    assert clt.asarray([0.1], clt.float64).item() == 0.1


def test_to_moves_casts_and_otherwise_returns_the_tensor(device):
    x = clt.asarray([1.5], device="host")
    moved = x.to(device, clt.int8)
    assert (moved.dtype, moved.item()) == (clt.int8, 1)
    assert moved.to(device) is moved.to(clt.int8) is moved.to(moved.device) is moved
    assert x.to(moved).device == moved.device
    assert moved.clone().fill_(9).item() != moved.item()


@pytest.mark.parametrize("names_the_device", [True, False])
def test_empty_cache_frees_pooled_buffers_and_no_others(names_the_device, device):
    kept = clt.arange(3, device=device)
    for _ in range(3):
        clt.empty(50_000, device=device)
    assert clt.stats(device)["bytes_pooled"] >= 200_000
    clt.empty_cache(device if names_the_device else None)
    assert clt.stats(device)["bytes_pooled"] == 0
    assert kept.tolist() == [0, 1, 2]


def test_the_repr_shows_values_dtype_and_device():
    assert repr(clt.arange(4, dtype=clt.bfloat16, device="host").reshape(2, 2)) == (
        "cltensor([[0., 1.],\n          [2., 3.]], dtype=bfloat16, device='host')"
    )
    assert "shape=(5000,)" in repr(clt.arange(5000))
    assert f"{clt.asarray(0.25):.3f}" == "0.250"


@pytest.mark.parametrize("name", DTYPES)
def test_pickles_and_copies_hold_a_views_values(name, device):
    original = clt.arange(6, device=device).to(getattr(clt, name)).reshape(2, 3).T
    for twin in (pickle.loads(pickle.dumps(original)), copy.deepcopy(original)):
        assert (twin.dtype, twin.device) == (original.dtype, original.device)
        assert twin.tolist() == original.tolist()


def test_a_pickle_from_version_0_1_loads():
    stored = (
        b"ccltensor._create\nfrom_bytes\n(C\x04\x01\x00\xff\xffccltensor\nint16\n(I2\ntVhost\ntR."
    )
    assert pickle.loads(stored).tolist() == [1, -1]


@pytest.mark.parametrize(
    ("code", "kind", "message"),
    [
        ("x - clt.ones(2)", ValueError, "sub: cannot broadcast [3] with [2]"),
        ("x // 0", ZeroDivisionError, "division by zero"),
        ("x[3]", IndexError, "index 3 is out of range"),
        ("x[0, 0]", IndexError, "too many indices"),
        ("x[[0]]", IndexError, "not list"),
        ("x[True]", IndexError, "not bool"),
        ("x[::-1]", ValueError, "must be positive"),
        ("x[::0]", ValueError, "positive step"),
        ("x + 2**64", ValueError, "does not fit 64 bits"),
        ("x.split(1.5)", TypeError, "must be an integer or a list of integers, not float"),
        ("x.split(1, 0, 0)", TypeError, "at most 3 arguments"),
        ("x.split(1, along=0)", TypeError, "no parameter 'along'"),
        ("x.split(1, split_size=1)", TypeError, "given twice"),
        ("clt.sub(x)", TypeError, "other is missing"),
        ("clt.sub(x, x, 2)", TypeError, "at most 2 arguments"),
        ("clt.sub(x, np.ones(3))", TypeError, "convert it with cltensor.asarray"),
        ("clt.sub(x, x, out=[x])", TypeError, "out must be a tensor"),
        ("clt.sub(x, x, out=(x, x))", ValueError, "takes one out"),
        ("clt.empty(2**50)", MemoryError, "exceeds the largest buffer"),
        ("clt.empty(1, device='opencl:77')", RuntimeError, "there is no opencl:77"),
        ("clt.empty(1, dtype=8)", TypeError, "cltensor.float32"),
        ("clt.asarray([[1], [2, 3]])", ValueError, "inhomogeneous"),
        ("clt.asarray([300], clt.uint8)", ValueError, "300"),
        ("clt.asarray([1j])", TypeError, "complex128"),
        ("clt.asarray(np.ma.masked_equal([1, 2], 1))", ValueError, "masked"),
        ("x.to(clt.bfloat16).numpy()", TypeError, "no bfloat16"),
        ("len(x[0])", TypeError, "0-dim"),
        ("bool(x)", ValueError, "ambiguous"),
        ("clt.cat([x, [1]])", TypeError, "item 1 of tensors"),
        ("x.div(2, rounding_mode='up')", ValueError, "'trunc' or 'floor'"),
        ("x.gather(0, x + 1)", IndexError, "index holds 3"),
    ],
)
def test_an_error_is_ours_and_also_the_built_in_one(code, kind, message):
    with pytest.raises(kind) as caught:
        eval(code, {"clt": clt, "np": np, "x": clt.arange(3)})
    assert isinstance(caught.value, clt.Error)
    assert message in str(caught.value)


def test_an_unsupported_call_is_also_a_shape_error_and_an_argument_error():
    x = clt.arange(3)
    for call in (lambda: clt.pad(x, [1, 1], "reflect"), lambda: x.reshape([3] + [1] * 99)):
        with pytest.raises(clt.UnsupportedError) as caught:
            call()
        for kind in (clt.ShapeError, clt.ArgumentError, ValueError, NotImplementedError):
            assert isinstance(caught.value, kind)
    with pytest.raises(clt.ArgumentError) as caught:
        clt.pad(x, [1, 1], "unheard of")
    assert not isinstance(caught.value, clt.UnsupportedError)


def test_every_op_has_a_docstring_and_can_be_pickled():
    for op in _op_table:
        function = getattr(clt, op.name)
        assert len(function.__doc__) > 20
        assert pickle.loads(pickle.dumps(function)) is function
