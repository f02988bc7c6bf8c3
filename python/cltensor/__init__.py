"""Tensor ops on OpenCL devices and on the host, with PyTorch's results."""

import atexit as _atexit

from . import _left_out, _methods, _native
from . import testing as testing
from ._aliases import *  # noqa: F403
from ._compare import *  # noqa: F403
from ._composed import *  # noqa: F403
from ._convert import *  # noqa: F403
from ._create import *  # noqa: F403
from ._dtypes import *  # noqa: F403
from ._errors import *  # noqa: F403
from ._fuse import *  # noqa: F403
from ._layouts import *  # noqa: F403
from ._methods import *  # noqa: F403
from ._native import *  # noqa: F403
from ._random import *  # noqa: F403
from ._shapes import *  # noqa: F403

globals()["nonzero"] = _methods.nonzero  # which adds as_tuple
globals().update(_left_out.ABSENT_NAMES)

__version__: str = _native._version
_atexit.register(_native.synchronize)
