"""Other libraries' arrays and scalars act as in PyTorch, or are refused."""

import fractions
import operator

import cltensor as clt
import numpy as np
import pytest
import torch
from draws import assert_same, ours

COMPARISONS = ["eq", "ne", "lt", "le", "gt", "ge"]
ARITHMETIC = ["add", "sub", "mul", "truediv", "floordiv", "mod", "pow"]
BITWISE = ["and_", "or_", "xor", "lshift", "rshift"]
LIBRARIES = {
    "numpy": np.array,
    "torch": torch.tensor,
    "cltensor": lambda values: clt.asarray(values, device="host"),
}


def negated(values):
    """A view whose memory holds the values with the other sign."""
    view = (-1j * torch.tensor(values)).conj().imag
    assert view.is_neg()
    return view


@pytest.mark.parametrize("name", COMPARISONS + ARITHMETIC + BITWISE)
@pytest.mark.parametrize("array", [np.array([1, 2]), np.array(2), torch.tensor([1, 2])], ids=repr)
def test_an_operator_refuses_an_array_on_either_side(name, array, device):
    tensor = clt.asarray([1, 2], device=device)
    apply = getattr(operator, name)
    calls = [lambda x: apply(x, array), lambda x: apply(array, x)]
    if name not in COMPARISONS:
        calls.append(lambda x: getattr(operator, "i" + name.strip("_"))(x, array))
    for call in [*calls, *map(clt.fuse, calls)]:
        with pytest.raises(clt.DTypeError, match="convert it with"):
            call(tensor)


@pytest.mark.parametrize("name", COMPARISONS + ARITHMETIC)
@pytest.mark.parametrize(
    "scalar", [np.uint8(2), np.int64(2), np.float16(2), np.float64(2)], ids=repr
)
def test_a_numpy_scalar_is_a_number_on_either_side(name, scalar):
    apply, theirs = getattr(operator, name), torch.tensor([1, 2, 4], dtype=torch.int16)
    tensor = ours(theirs, "host")
    assert_same(apply(tensor, scalar), apply(theirs, scalar.item()), name)
    assert_same(apply(scalar, tensor), apply(scalar.item(), theirs), name)


@pytest.mark.parametrize("number", [1j, np.complex64(1), np.longdouble(1), fractions.Fraction(1)])
def test_equality_with_a_number_that_has_no_dtype_is_refused(number):
    with pytest.raises(clt.DTypeError, match="must be a tensor or a number"):
        operator.eq(clt.ones(2, device="host"), number)


def test_an_object_that_is_no_array_still_has_its_say():
    class Accumulator:
        def __radd__(self, other):
            return "added"

    tensor = clt.ones(2, device="host")
    assert tensor + Accumulator() == "added"
    assert tensor not in [None, "auto"]


def test_a_ufunc_gives_a_tensor_on_the_same_device(device):
    theirs, other = torch.tensor([1.0, 4.0]), np.array([2.0, 3.0])
    tensor = ours(theirs, device)
    for call in (np.sqrt, np.isnan, lambda x: np.add(other, x), lambda x: np.maximum(x, other)):
        got = call(tensor)
        assert got.device == tensor.device
        assert got.dtype.name == call(theirs.numpy()).dtype.name
        assert got.tolist() == call(theirs.numpy()).tolist()
    assert np.allclose(tensor, [1, 4])
    with pytest.raises(clt.ArgumentError, match="masked"):
        np.add(tensor, np.ma.masked_equal([1, 2], 1))


@pytest.mark.parametrize("library", LIBRARIES)
def test_only_a_0_dim_integer_array_is_an_index(library):
    array = LIBRARIES[library]
    grid = clt.arange(4, device="host").reshape(2, 2)
    assert grid[array(1), array(0)].item() == 2
    assert grid[array(1) :].tolist() == [[2, 3]]
    for values in ([1], [[0]], [False], [True, False], False, np.uint8(1)):
        for key in (array(values), (0, array(values))):
            with pytest.raises(clt.RangeError, match="a list or a mask"):
                grid[key]
            with pytest.raises(clt.RangeError, match="a list or a mask"):
                grid[key] = 9
    assert grid.tolist() == [[0, 1], [2, 3]]


@pytest.mark.parametrize("library", ["numpy", "torch"])
@pytest.mark.parametrize(
    "code",
    ["x.max(array(0))", "x.min(array([0]))", "x.tensor_split(array([2]))", "x.hsplit(array([2]))"],
)
def test_an_array_is_no_integer_where_it_has_a_meaning_of_its_own(code, library):
    with pytest.raises(clt.DTypeError, match=r"another library's|must be an integer or a list"):
        eval(code, {"x": clt.arange(6, device="host"), "array": LIBRARIES[library]})


@pytest.mark.parametrize("library", LIBRARIES)
def test_a_0_dim_array_is_a_dim_a_size_or_a_count(library):
    array, line = LIBRARIES[library], clt.arange(6, device="host")
    assert line.reshape(array(2), array(3)).sum(array(1)).tolist() == [3, 12]
    assert [piece.tolist() for piece in line.tensor_split(array(2))] == [[0, 1, 2], [3, 4, 5]]


def test_a_numpy_dtype_is_not_taken_for_no_dtype():
    assert clt.ones(1, device="host").to(dtype=np.dtype("float64")).dtype is clt.float64


@pytest.mark.filterwarnings("ignore:Creating a tensor from a list of numpy")
@pytest.mark.parametrize(
    "data",
    [
        [np.array([0.1, 1e200]), [1, 2.5]],
        ([np.float64(0.1)], [0.2]),
        [np.float32(0.1), 0.2],
        [np.int64(3), np.float16(0.1)],
        [np.int8(3), np.uint8(200), True],
        [np.int8(3), 0.1],
        [torch.tensor(0.1, dtype=torch.float64), 0.2],
        [torch.tensor(0.1, dtype=torch.bfloat16), 3],
        [negated(1.5), 2],
        [[], []],
    ],
    ids=repr,
)
def test_a_list_has_pytorchs_dtype(data):
    assert_same(clt.asarray(data, device="host"), torch.tensor(data), data)


def test_a_list_takes_tensors_of_any_device_and_awkward_arrays(device):
    row = [0.1, 1e200]
    rows = [
        clt.asarray(row, clt.float64, device),
        np.array(row, ">f8"),
        torch.tensor(row, dtype=torch.float64, requires_grad=True),
    ]
    assert clt.asarray(rows, device="host").tolist() == [row] * 3


def test_a_list_that_would_lose_values_is_refused():
    endless = []
    endless += [endless, endless]
    for data, message in [
        ([np.ma.masked_equal([1, 2], 1)], "masked"),
        ([1.0, np.ma.masked], "masked"),
        ([2**63, -1], "too large"),
        ([np.uint64(2**63), -1], "no common dtype"),
        ([1, None], "object"),
        (endless, "nested"),
    ]:
        with pytest.raises(clt.Error, match=message):
            clt.asarray(data, device="host")
    with pytest.raises(clt.ArgumentError, match="masked"):
        clt.compare([np.ma.masked_equal([1, 2], 1)], [[1, 2]])


@pytest.mark.parametrize(
    "item", [300, np.int64(300), np.array([300]), torch.tensor([300.0])], ids=repr
)
def test_an_item_of_a_list_must_fit_an_integer_dtype(item):
    assert clt.asarray([item], clt.int16, "host").item() == 300
    with pytest.raises(clt.ArgumentError, match="300"):
        clt.asarray([item], clt.uint8, "host")


def test_a_lazy_torch_tensor_comes_in_with_its_values(device):
    zeros = torch._efficientzerotensor(5)[3:]
    for lazy, values in [(negated([1.5, -2.0]), [1.5, -2]), (zeros, [0, 0])]:
        assigned = clt.ones(2, device=device)
        assigned[:] = lazy
        for tensor in (clt.from_dlpack(lazy), clt.asarray(lazy, device=device), assigned):
            assert tensor.tolist() == values
        assert clt.compare(lazy, values)


@pytest.mark.filterwarnings("ignore:The PyTorch API of MaskedTensors")
def test_a_torch_tensor_with_no_plain_memory_is_refused():
    ones = torch.ones(2)
    for tensor in (
        (ones * 1j).conj(),
        ones.to_sparse(),
        ones.to("meta"),
        torch.masked.masked_tensor(ones, ones > 0),
    ):
        with pytest.raises(clt.ExchangeError):
            clt.asarray(tensor, device="host")
    with pytest.raises(clt.ExchangeError, match="no memory of its own"):
        torch.func.functionalize(lambda wrapper: clt.asarray(wrapper[1:]))(ones)
    assert clt.asarray(torch.nn.Parameter(ones), device="host").tolist() == [1, 1]
