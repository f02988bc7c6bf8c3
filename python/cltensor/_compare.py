"""Comparing any two arrays or tensors."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from . import _native
from ._convert import PYTHON_DATA, asarray, with_plain_arrays
from ._errors import ArgumentError

__all__ = ["Comparison", "Difference", "compare"]


class Difference(NamedTuple):
    """One element that differs. ulp is None if one side is NaN."""

    coordinates: tuple[int, ...]
    actual: float
    expected: float
    absolute: float
    relative: float
    ulp: int | None


@dataclass(frozen=True, repr=False)
class Comparison:
    """True if the two agree. It prints as the report."""

    agree: bool
    same_shape: bool
    layout: str | None  # says so if they differ only by layout
    elements: int
    differing: int
    nan_mismatches: int
    infinity_mismatches: int
    max_absolute: float
    max_relative: float
    report: str
    first: Difference | None
    worst: Difference | None

    def __bool__(self) -> bool:
        return self.agree

    def __repr__(self) -> str:
        return self.report


def as_compared(value: Any) -> _native.Tensor:
    """Python's floats keep all their digits here, and another library's GPU tensor comes over."""
    if isinstance(value, _native.Tensor):
        return value
    if hasattr(value, "cpu"):
        return asarray(value.cpu(), device="host")
    import numpy

    if isinstance(value, PYTHON_DATA):
        value = numpy.asarray(with_plain_arrays(value, set()))
    return asarray(value, device="host")


def compare(
    actual: Any,
    expected: Any,
    *,
    rtol: float | None = None,
    atol: float | None = None,
    ulp: int | None = None,
) -> Comparison:
    """Compare cltensor, NumPy or PyTorch tensors, of any devices and dtypes.

    It is exact by default. Elements also agree if |actual - expected| <= atol + rtol * |expected|,
    or if they are at most `ulp` apart. Two NaNs always agree.
    """
    if ulp is not None and not 0 <= ulp < 2**64:
        raise ArgumentError(f"compare: ulp is {ulp}, and must be from 0 to 2**64 - 1")
    tolerant = rtol is not None or atol is not None
    *fields, first, worst = _native._compare(
        as_compared(actual),
        as_compared(expected),
        tolerant,
        rtol or 0,
        atol or 0,
        ulp is not None,
        ulp or 0,
    )
    fields += [each and Difference(*each) for each in (first, worst)]
    return Comparison(*fields)
