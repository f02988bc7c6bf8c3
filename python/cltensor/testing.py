"""Assertions for tests."""

from typing import Any

from ._compare import as_compared, compare

# (rtol, atol), as torch.testing.assert_close has them. Other dtypes must be equal.
DEFAULT_TOLERANCES = {
    "float16": (1e-3, 1e-5),
    "bfloat16": (1.6e-2, 1e-5),
    "float32": (1.3e-6, 1e-5),
    "float64": (1e-7, 1e-7),
}


def assert_close(
    actual: Any,
    expected: Any,
    *,
    rtol: float | None = None,
    atol: float | None = None,
    ulp: int | None = None,
    check_dtype: bool = True,
    msg: str | None = None,
) -> None:
    """Raise AssertionError, with cltensor.compare's report, unless the two are close.

    With no tolerance given it takes PyTorch's for the dtype, or the looser of two. Unlike PyTorch's
    function, it lets devices differ and takes NaN as equal to NaN.
    """
    __tracebackhide__ = True  # pytest shows the caller instead
    tensors = as_compared(actual), as_compared(expected)
    names = [tensor.dtype.name for tensor in tensors]
    if rtol is None and atol is None and ulp is None:
        rtol, atol = max(DEFAULT_TOLERANCES.get(name, (0.0, 0.0)) for name in names)
    comparison = compare(*tensors, rtol=rtol, atol=atol, ulp=ulp)
    if check_dtype and names[0] != names[1]:
        problem = "The dtypes differ; pass check_dtype=False to allow that"
    elif not comparison:
        limits = {"rtol": rtol, "atol": atol, "ulp": ulp}
        given = ", ".join(f"{name}={value}" for name, value in limits.items() if value is not None)
        problem = f"Not close, with {given}"
    else:
        return
    raise AssertionError(f"{msg or problem}.\n{comparison}")
