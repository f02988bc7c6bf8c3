"""PyTorch's other names for functions and dtypes. An alias of a method is a method too."""

import math as _math

from . import _composed, _convert, _methods, _native, _shapes

absolute = _native.abs
argwhere = _methods.nonzero
as_tensor = _convert.asarray
broadcast_to = _native.expand
clip = _native.clamp
concat = _native.cat
concatenate = _native.cat
divide = _native.div
fix = _native.trunc
greater = _native.gt
greater_equal = _native.ge
inference_mode = _composed.no_grad
less = _native.lt
less_equal = _native.le
moveaxis = _native.movedim
multiply = _native.mul
negative = _native.neg
not_equal = _native.ne
row_stack = _shapes.vstack
subtract = _native.sub
swapaxes = _native.transpose
swapdims = _native.transpose
true_divide = _native.div

half = _native.float16
float = _native.float32
double = _native.float64
short = _native.int16
int = _native.int32
long = _native.int64

e = _math.e
inf = _math.inf
nan = _math.nan
newaxis = None
pi = _math.pi

_FUNCTIONS = {name: each for name, each in globals().items() if name[0] != "_" and callable(each)}


def _attach(alias: str, name: str) -> None:
    for owner in (_native.Tensor, _native._Traced):
        for ending in ("", "_"):
            if name + ending in vars(owner):
                setattr(owner, alias + ending, vars(owner)[name + ending])


for _alias, _function in _FUNCTIONS.items():
    _attach(_alias, _function.__name__)
_attach("ndimension", "dim")
_attach("nelement", "numel")
