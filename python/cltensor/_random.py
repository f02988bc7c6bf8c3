"""Random numbers. The ops take a seed and an offset, which a Generator keeps for them."""

from __future__ import annotations

import operator
import secrets
import threading
from collections.abc import Callable, Sequence
from typing import Any

from . import _native
from ._attach import method
from ._create import Shape
from ._dtypes import DTypeLike
from ._errors import ArgumentError, DTypeError
from ._left_out import refuse_gradients
from ._native import Tensor

__all__ = ["Generator", "default_generator", "initial_seed", "manual_seed"]
__all__ += ["rand", "randint", "randn", "seed"]
# These take the place of the ops of the same names.
__all__ += ["multinomial", "rand_like", "randint_like", "randn_like"]

_LISTS = (tuple, list)

# One lock serves all generators, which can then be copied and pickled.
_lock = threading.Lock()


def _as_64_bits(number: int, name: str) -> int:
    """As in PyTorch, a negative number stands for its two's complement."""
    if not hasattr(number, "__index__"):
        raise DTypeError(f"{name} must be an integer, not {type(number).__name__}")
    if not -(2**63) <= operator.index(number) < 2**64:
        raise ArgumentError(f"{name} is {number}, which does not fit 64 bits")
    return operator.index(number) % 2**64


class Generator:
    """A seed, and an offset that counts the calls since it was set. It starts with the seed 0.

    It gives the same numbers on every device, so `device` is ignored.
    """

    def __init__(self, device: str | None = None) -> None:
        self.manual_seed(0)

    def manual_seed(self, seed: int) -> Generator:
        """Starts again from this seed, and returns the generator."""
        return self.set_state((seed, 0))

    def seed(self) -> int:
        """Starts again from a seed that the operating system draws, and returns that."""
        return self.manual_seed(secrets.randbits(64)).initial_seed()

    def initial_seed(self) -> int:
        return self._state[0]

    def get_state(self) -> tuple[int, int]:
        """The seed and the offset."""
        return self._state

    def set_state(self, state: tuple[int, int]) -> Generator:
        seed, offset = state
        with _lock:
            self._state = _as_64_bits(seed, "the seed"), _as_64_bits(offset, "the offset")
        return self

    def _next_call(self) -> tuple[int, int]:
        """The seed and the offset, as the signed integers that an op takes."""
        with _lock:
            seed, offset = self._state
            self._state = seed, (offset + 1) % 2**64
        return (seed ^ 2**63) - 2**63, (offset ^ 2**63) - 2**63


default_generator = Generator()
default_generator.seed()
manual_seed = default_generator.manual_seed
seed = default_generator.seed
initial_seed = default_generator.initial_seed


def _draw(name: str, generator: Generator | None, *args: Any, **more: Any) -> Tensor:
    if generator is not None and not isinstance(generator, Generator):
        raise DTypeError(f"generator must be a cltensor.Generator, not {type(generator)}")
    seed, offset = (generator or default_generator)._next_call()
    op: Callable[..., Tensor] = getattr(_native, name)
    return op(*args, seed=seed, offset=offset, **more)


def _shape(sizes: tuple[Any, ...], size: Sequence[int] | None) -> Any:
    """A shape is given as separate sizes, as one sequence, or by name."""
    if bool(sizes) == (size is not None):
        raise DTypeError("give the size once, by position or by name")
    if len(sizes) == 1 and isinstance(sizes[0], _LISTS):
        return sizes[0]
    return sizes or size


def _model(shape: Any, dtype: DTypeLike | None, device: str | None, out: object) -> Tensor:
    """A tensor that gives an op its shape, its dtype and its device. It holds one element."""
    if isinstance(out, Tensor):
        dtype, device = dtype or out.dtype, device or out.device
    if not isinstance(shape, _LISTS):
        raise DTypeError(f"size must be a tuple of integers, not {shape!r}")
    return _native._empty((), dtype, device).as_strided(shape, (0,) * len(shape))


def _moved(input: Tensor, device: str | None) -> Tensor:
    return input if device is None else _model(input.shape, input.dtype, device, None)


def rand(
    *sizes: Shape,
    size: Sequence[int] | None = None,
    generator: Generator | None = None,
    out: Tensor | None = None,
    dtype: DTypeLike | None = None,
    device: str | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """Uniform from 0 up to but not including 1; float32 by default."""
    if requires_grad:
        refuse_gradients()
    return rand_like(_model(_shape(sizes, size), dtype, device, out), generator=generator, out=out)


def randn(
    *sizes: Shape,
    size: Sequence[int] | None = None,
    generator: Generator | None = None,
    out: Tensor | None = None,
    dtype: DTypeLike | None = None,
    device: str | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """Normal with mean 0 and variance 1; float32 by default."""
    if requires_grad:
        refuse_gradients()
    return randn_like(_model(_shape(sizes, size), dtype, device, out), generator=generator, out=out)


def randint(
    low: int = 0,
    high: int | Shape | None = None,
    size: Shape | None = None,
    *,
    generator: Generator | None = None,
    out: Tensor | None = None,
    dtype: DTypeLike | None = None,
    device: str | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """Integers from low up to but not including high; int64 by default.

    randint(high, size) counts from 0.
    """
    if requires_grad:
        refuse_gradients()
    if size is None and isinstance(high, _LISTS):
        high, size = None, high
    if size is None:
        raise DTypeError("randint: size is missing; give it as a tuple")
    model = _model(size, dtype or (_native.int64 if out is None else None), device, out)
    return randint_like(model, low, high, generator=generator, out=out)  # type: ignore[arg-type]


def rand_like(
    input: Tensor,
    *,
    generator: Generator | None = None,
    out: Tensor | None = None,
    dtype: DTypeLike | None = None,
    device: str | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """As rand, with the input's shape and layout, and by default its dtype and device."""
    if requires_grad:
        refuse_gradients()
    return _draw("rand_like", generator, _moved(input, device), dtype=dtype, out=out)


def randn_like(
    input: Tensor,
    *,
    generator: Generator | None = None,
    out: Tensor | None = None,
    dtype: DTypeLike | None = None,
    device: str | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """As randn, with the input's shape and layout, and by default its dtype and device."""
    if requires_grad:
        refuse_gradients()
    return _draw("randn_like", generator, _moved(input, device), dtype=dtype, out=out)


def randint_like(
    input: Tensor,
    low: int = 0,
    high: int | None = None,
    *,
    generator: Generator | None = None,
    out: Tensor | None = None,
    dtype: DTypeLike | None = None,
    device: str | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """As randint, with the input's shape and layout, and by default its dtype and device."""
    if requires_grad:
        refuse_gradients()
    bounds = (0, low) if high is None else (low, high)
    model = _moved(input, device)
    return _draw("randint_like", generator, model, *bounds, dtype=dtype, out=out)


@method
def multinomial(
    input: Tensor,
    num_samples: int,
    replacement: bool = False,
    *,
    generator: Generator | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """Positions drawn from each row of probabilities, which need not add up to 1."""
    return _draw("multinomial", generator, input, num_samples, replacement, out=out)
