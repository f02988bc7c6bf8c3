"""clt.fuse, and what its tracers can do besides the ops."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

from . import _native
from ._dtypes import matching_dtype
from ._errors import FusionError
from ._methods import CAST_DTYPES, where
from ._native import Tensor, _Traced

__all__ = ["fuse"]

_Result = TypeVar("_Result")


def fuse(function: Callable[..., _Result]) -> Callable[..., _Result]:
    """Makes a function of tensors and numbers run as one pass, with the bits of its separate ops.

    It may use operators, elementwise ops, casts, and views of its arguments. It runs on every call,
    on tracers that stand for the tensors, so it always sees the current globals.
    The result takes `out=`.
    """

    @functools.wraps(function)
    def fused(*args: Any, out: Tensor | tuple[Tensor, ...] | None = None, **keywords: Any) -> Any:
        return _native._call_fused(function, args, keywords, out)

    return fused


def _to(self: _Traced, target: object = None, *, dtype: object = None) -> Any:
    target = target if dtype is None else dtype
    if isinstance(target, Tensor | _Traced):
        target = target.dtype
    target = matching_dtype(target)
    if target is None:
        raise FusionError("only a cast to a dtype can be fused, not a move to a device")
    return _native.to(self, target)  # type: ignore[arg-type]


def _cast_to(dtype: _native.dtype) -> Callable[[Any], Any]:
    return lambda self: _native.to(self, dtype)


def _clone(self: _Traced) -> _Traced:
    """It needs no copy, but counts as a read, so that a later write to the tensor is refused."""
    if self._tensor is not None:
        _to(self, self.dtype)
    return self


def _of_argument(name: str) -> Callable[[_Traced], Any]:
    def get(self: _Traced) -> Any:
        if self._tensor is None:
            raise FusionError(f"{name} of a computed value cannot be fused; use an argument's")
        found = getattr(self._tensor, name)
        if callable(found):
            return lambda *args, **keywords: _native._with_tracers(found(*args, **keywords))
        return _native._with_tracers(found)

    return get


def _needs_values(what: str) -> Callable[..., NoReturn]:
    def refuse(*args: object, **keywords: object) -> NoReturn:
        raise FusionError(f"{what} cannot be fused, since it needs a tensor's values")

    return refuse


_ATTRIBUTES: dict[str, object] = {
    "to": _to,
    "where": where,
    "clone": _clone,
    "__pos__": lambda self: self,
    "__array_priority__": 1000,
    "__bool__": _needs_values("a branch on a tensor (use clt.where)"),
    "__setitem__": _needs_values("assignment to elements (use clt.where)"),
    **{name: _cast_to(dtype) for name, dtype in CAST_DTYPES.items()},
}
for _name in [
    "shape",
    "dtype",
    "device",
    "ndim",
    "T",
    "mT",
    "is_floating_point",
    "size",
    "dim",
    "numel",
    "__getitem__",
    "__len__",
]:
    _ATTRIBUTES[_name] = property(_of_argument(_name))
for _name in [
    "item",
    "tolist",
    "numpy",
    "tobytes",
    "__array__",
    "__dlpack__",
    "__float__",
    "__int__",
    "__index__",
]:
    _ATTRIBUTES[_name] = _needs_values(_name.strip("_") + "()")
for _name, _value in _ATTRIBUTES.items():
    setattr(_Traced, _name, _value)
