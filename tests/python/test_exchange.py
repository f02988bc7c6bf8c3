"""Sharing memory with NumPy and PyTorch."""

import gc
import weakref

import cltensor as clt
import numpy as np
import pytest
import torch
from draws import DTYPES


@pytest.mark.parametrize("name", DTYPES)
def test_torch_and_the_host_share_strided_memory_both_ways(name):
    theirs = torch.arange(12).to(getattr(torch, name)).reshape(3, 4).T[1:, ::2]
    mine = clt.from_dlpack(theirs)
    back = torch.from_dlpack(mine)
    assert (mine.dtype.name, mine.stride(), mine.tolist()) == (name, (1, 8), theirs.tolist())
    assert (back.dtype, back.stride(), back.data_ptr()) == (theirs.dtype, (1, 8), theirs.data_ptr())


def test_numpy_and_the_host_share_memory_unless_asked_to_copy():
    array = np.zeros((2, 3), "i2")
    shared = clt.asarray(array.T, device="host")
    copied = clt.asarray(array, device="host", copy=True)
    shared[2] += 5
    assert array.tolist() == [[0, 0, 5], [0, 0, 5]]
    assert not copied.numpy().any()
    assert np.shares_memory(shared.numpy(), array)
    assert np.shares_memory(np.asarray(shared), array)
    assert not np.shares_memory(np.array(shared), array)


def test_a_device_tensor_leaves_as_a_copy(device):
    tensor = clt.arange(6, device=device).reshape(2, 3)[:, 1:]
    assert (
        np.asarray(tensor, "f4").tolist() == torch.from_dlpack(tensor).tolist() == [[1, 2], [4, 5]]
    )
    if device != "host":
        with pytest.raises(BufferError):
            np.from_dlpack(tensor, copy=False)


def test_the_device_that_is_reported_is_the_one_that_is_exported(device):
    tensor = clt.arange(3, device=device)
    reported = tensor.__dlpack_device__()
    for capsule in (tensor.__dlpack__(), tensor.__dlpack__(dl_device=reported)):
        imported = torch.from_dlpack(capsule)
        assert (imported.__dlpack_device__(), imported.tolist()) == (reported, [0, 1, 2])


@pytest.mark.parametrize("copy", [None, True, False, np.True_, np.False_, 1, 0], ids=repr)
def test_copy_is_read_for_its_truth(copy, device):
    tensor = clt.zeros(1, device=device)
    if device != "host" and copy is not None and not copy:
        with pytest.raises(BufferError, match="only as a copy"):
            tensor.__dlpack__(copy=copy)
    else:
        torch.from_dlpack(tensor.__dlpack__(copy=copy)).fill_(1)
        assert tensor.item() == (device == "host" and not copy)


@pytest.mark.parametrize(
    ("keyword", "value", "kind"),
    [
        ("stream", 1, clt.ArgumentError),
        ("stream", -1, clt.ArgumentError),
        ("dl_device", (2, 0), clt.ExchangeError),
        ("dl_device", (4, 0), clt.ExchangeError),
        ("dl_device", (1, 3), clt.ExchangeError),
        ("dl_device", "cpu", clt.DTypeError),
        ("max_version", 1, clt.DTypeError),
        ("copy", "no", clt.DTypeError),
    ],
)
def test_an_export_that_cannot_be_made_as_asked_is_refused(keyword, value, kind, device):
    with pytest.raises(kind, match=keyword):
        clt.zeros(1, device=device).__dlpack__(**{keyword: value})


GRID = np.arange(12.0).reshape(3, 4)
MISALIGNED = np.frombuffer(b"x" + GRID.tobytes(), offset=1).reshape(3, 4)
AWKWARD = {
    "byte-swapped": GRID.astype(">f8"),
    "reversed": GRID[::-1, ::-2],
    "misaligned": MISALIGNED,
    "a field of records": np.array([(1, 2.5), (3, 4.5)], [("a", "i1"), ("b", "f8")])["b"],
    "broadcast": np.broadcast_to(GRID[0], (2, 4)),
    "read-only": np.frombuffer(GRID.tobytes()),
    "empty": GRID[:0],
    "0-dim": np.array(2.5),
}


@pytest.mark.parametrize("form", AWKWARD)
def test_an_awkward_array_comes_in_correctly(form, device):
    array = AWKWARD[form]
    for tensor in (clt.asarray(array, device=device), clt.from_dlpack(array)):
        np.testing.assert_array_equal((tensor - 1).numpy(), array - 1, strict=True)


@pytest.mark.parametrize("array", [GRID[::-1, ::-2], MISALIGNED], ids=["reversed", "misaligned"])
def test_an_awkward_capsule_from_any_producer_is_copied(array):
    assert clt.from_dlpack(array.__dlpack__(max_version=(1, 0))).tolist() == array.tolist()


def test_read_only_memory_is_never_written():
    data = bytes(8)
    tensor = clt.from_dlpack(np.frombuffer(data, "i4"))
    with pytest.raises(ValueError, match="read-only"):
        tensor[0] = 1
    with pytest.raises(ValueError, match="read-only"):
        tensor += 1
    assert not tensor.numpy().flags.writeable
    torch.from_dlpack(tensor.__dlpack__()).fill_(1)
    assert data == bytes(8)


def test_shared_memory_lives_as_long_as_any_user_and_no_longer():
    array = np.arange(4)
    alive = weakref.ref(array)
    exported = torch.from_dlpack(clt.from_dlpack(array)[2:])
    unused_capsule = clt.from_dlpack(array).__dlpack__()
    del array
    gc.collect()
    assert alive() is not None
    assert exported.tolist() == [2, 3]
    del exported, unused_capsule
    assert alive() is None


def test_a_capsule_is_used_once():
    capsule = GRID.__dlpack__()
    clt.from_dlpack(capsule)
    with pytest.raises(BufferError, match="has not been used"):
        clt.from_dlpack(capsule)


def test_parameters_and_ml_dtypes_bfloat16_come_in():
    import ml_dtypes  # onnx depends on it

    assert clt.asarray(torch.ones(1, requires_grad=True)).item() == 1
    tensor = clt.asarray(np.array([1.5, -2], ml_dtypes.bfloat16))
    assert (tensor.dtype, tensor.tolist()) == (clt.bfloat16, [1.5, -2])
