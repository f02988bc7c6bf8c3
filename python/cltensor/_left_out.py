"""What PyTorch has and cltensor does not. Using any of it is an error that says what to do."""

from __future__ import annotations

from typing import NoReturn

from ._errors import UnsupportedError
from ._native import Tensor

_NO_AUTOGRAD = "there is no autograd; train in PyTorch, and move the weights with cltensor.tensor"
_NO_CUDA = 'name a device "gpu" or "opencl", as in x.to("gpu"); cltensor.devices() lists them'
_NO_COMPLEX = "there are no complex dtypes; keep the real and imaginary parts in two tensors"
_NO_QUANTISED = "there are no quantised or 8-bit float dtypes; use an int8 tensor and a scale"
_NO_MODULES = "the functions of nn.functional, linalg and special are in cltensor itself"

_ADVICE_FOR_FUNCTIONS = {
    "autograd optim enable_grad set_grad_enabled": _NO_AUTOGRAD,
    "cuda backends": _NO_CUDA,
    "complex complex32 complex64 complex128 cfloat cdouble fft view_as_complex": _NO_COMPLEX,
    "qint8 quint8 qint32 quantize_per_tensor float8_e4m3fn float8_e5m2": _NO_QUANTISED,
    "nn linalg special": _NO_MODULES,
    "FloatTensor LongTensor IntTensor BoolTensor": "use cltensor.tensor(data, dtype=...)",
    "einsum": "use matmul, with permute and reshape",
    "median": "use sort, and take the middle element",
    "Size": "a shape is a plain tuple",
    "set_default_device set_num_threads": "set $CLT_DEVICE or $CLT_THREADS before the first op",
    "save load": "use pickle, or numpy.save and numpy.load",
    "sparse_coo_tensor": "there are no sparse tensors; use a dense one",
}
_ADVICE_FOR_METHODS = {
    "backward grad grad_fn retain_grad register_hook": _NO_AUTOGRAD,
    "cuda pin_memory": _NO_CUDA,
    "imag cfloat cdouble": _NO_COMPLEX,
    "dequantize int_repr": _NO_QUANTISED,
    "squeeze_ unsqueeze_ transpose_ t_ resize_": "a tensor keeps its shape; make a view of it, "
    "as in x = x.unsqueeze(0)",
    "to_sparse": "there are no sparse tensors; use a dense one",
}


class _AbsentAttributeError(UnsupportedError, AttributeError):
    """As an AttributeError, it makes hasattr false."""


class _AbsentAttribute:
    """A descriptor, since a __getattr__ on Tensor would slow every method call down."""

    def __init__(self, name: str, advice: str) -> None:
        self._message = f"a cltensor tensor has no {name}: {advice}"

    def __get__(self, *args: object) -> NoReturn:
        raise _AbsentAttributeError(self._message)


class AbsentName:
    """Stands in the package, where a __getattr__ would slow every `clt.NAME` down."""

    def __init__(self, name: str, advice: str) -> None:
        self._message = f"cltensor has no {name}: {advice}"

    def __repr__(self) -> str:
        return self._message

    def __call__(self, *args: object, **keywords: object) -> NoReturn:
        raise UnsupportedError(self._message)

    def __getattr__(self, name: str) -> NoReturn:
        raise _AbsentAttributeError(self.__dict__.get("_message", name))


def advice_for_dtype(name: str) -> str:
    if "complex" in name:
        return _NO_COMPLEX
    if any(part in name for part in ("qint", "quint", "float8", "float4")):
        return _NO_QUANTISED
    return "use one such as cltensor.float32"


def refuse_gradients() -> NoReturn:
    raise UnsupportedError(f"requires_grad must be False: {_NO_AUTOGRAD}")


ABSENT_NAMES = {
    name: AbsentName(name, advice)
    for names, advice in _ADVICE_FOR_FUNCTIONS.items()
    for name in names.split()
}
for _names, _advice in _ADVICE_FOR_METHODS.items():
    for _name in _names.split():
        setattr(Tensor, _name, _AbsentAttribute(_name, _advice))
