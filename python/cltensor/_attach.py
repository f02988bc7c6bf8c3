"""Decorators that make a Python function a method too."""

from collections.abc import Callable
from typing import Any, TypeVar

from ._native import Tensor, _Traced

_Function = TypeVar("_Function", bound=Callable[..., Any])


def method(function: _Function) -> _Function:
    setattr(Tensor, function.__name__, function)
    return function


def fusable_method(function: _Function) -> _Function:
    """The tracers of a fused function get the method as well."""
    setattr(_Traced, function.__name__, function)
    return method(function)
