"""cltensor.compare and assert_close."""

import itertools

import cltensor as clt
import numpy as np
import pytest
import torch
from draws import Draws


def test_any_mix_of_libraries_gives_the_same_report(device):
    a, b = np.array([[1, 2], [3, np.nan]], "f4"), np.array([[1, 2.5], [3, 4]], "f4")
    forms = [np.asarray, torch.from_numpy, lambda array: clt.asarray(array, device=device)]
    found = [clt.compare(f(a), g(b)) for f, g in itertools.product(forms, repeat=2)]
    assert len({str(each) for each in found}) == 1
    assert not found[0]
    assert (found[0].differing, found[0].nan_mismatches, found[0].worst.ulp) == (2, 1, None)
    assert found[0].first == ((0, 1), 2, 2.5, 0.5, 0.2, 2**21)
    assert "first at [0,1]: actual 2 (0x40000000), expected 2.5 (0x40200000)" in str(found[0])


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32", "float64", "int8"])
def test_the_count_of_differences_is_that_of_torchs_isclose(dtype):
    draws = Draws("isclose", dtype)
    for size in (1, 1025, 300_000):
        a, b = (draws.tensor([size, 2], dtype) for _ in range(2))
        close = torch.isclose(a.double(), b.double(), rtol=0.5, atol=2, equal_nan=True)
        assert clt.compare(a, b, rtol=0.5, atol=2).differing == (~close).sum()


@pytest.mark.parametrize("special", [1.0, -0.0, np.inf, np.nan])
def test_the_figures_for_noise_everywhere_are_numpys(special):
    random = np.random.default_rng(0)
    b = random.standard_normal(400_000).astype("f4")
    a = b * random.normal(1, 1e-7, b.size).astype("f4")
    a[[10, 300_000]], b[[10, 300_000]] = special, 0
    a[350_000] = b[350_000] = special
    gaps = np.abs(np.delete(a, 350_000).astype("f8") - np.delete(b, 350_000))
    found = clt.compare(a, b)
    assert found.differing == (a.view("i4") != b.view("i4")).sum()
    assert found.nan_mismatches + found.infinity_mismatches == 2 * (not np.isfinite(special))
    assert found.max_absolute == np.nan_to_num(gaps, nan=np.inf, posinf=np.inf).max()
    if special == 0:
        steps = np.where(b == 0, 1, np.abs(a.view("i4").astype("i8") - b.view("i4")))
        assert (found.worst.coordinates, found.worst.ulp) == ((steps.argmax(),), steps.max())


def test_assert_close_has_pytorchs_defaults_and_raises_the_report():
    clt.testing.assert_close(torch.tensor([100.0001]), np.float32([100]))
    clt.testing.assert_close([0.1], np.array([0.1]), ulp=0)
    with pytest.raises(AssertionError, match=r"(?s)rtol=1.3e-06, atol=1e-05.*1 of 1 elements"):
        clt.testing.assert_close(torch.tensor([100.001]), np.float32([100]))
    with pytest.raises(AssertionError, match="the last two dims are swapped"):
        clt.testing.assert_close(np.eye(2, 3), np.eye(3, 2))
    with pytest.raises(AssertionError, match="dtypes differ"):
        clt.testing.assert_close(np.float32([1]), np.float64([1]))
    clt.testing.assert_close(np.float32([1]), np.float64([1]), check_dtype=False)
    with pytest.raises(ValueError, match="not negative"):
        clt.testing.assert_close(1, 1, rtol=-1)
