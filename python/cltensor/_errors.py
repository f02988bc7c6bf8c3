"""The exceptions. Each is also the built-in type that a Python user would catch."""


class Error(RuntimeError):
    """The base of every error that cltensor raises."""


class ArgumentError(Error, ValueError):
    """A parameter is out of range, or tensors are on different devices."""


class ShapeError(Error, ValueError):
    """Shapes do not fit, or a size overflows."""


class DTypeError(Error, TypeError):
    """An op does not take this dtype, or this kind of argument."""


class RangeError(Error, IndexError):
    """A dim or an index is out of range."""


class DivisionError(Error, ZeroDivisionError):
    """An integer divisor is zero."""


class OutOfMemoryError(Error, MemoryError):
    """The host or the device has too little memory."""


class DeviceError(Error):
    """The device does not exist, or its driver failed."""


class ExchangeError(Error, BufferError):
    """Memory cannot be shared through DLPack."""


class MismatchError(Error, AssertionError):
    """Check mode, or a probe in strict mode, found the device wrong. The message is the report."""


class UnsupportedError(ShapeError, ArgumentError, NotImplementedError):
    """The call is valid but beyond cltensor, such as one with too many dims or an unsupported mode.

    It derives from ShapeError and ArgumentError so that a handler for either one catches it.
    """


class FusionError(Error, TypeError):
    """A fused function does something that cannot be fused."""


class DriverWarning(RuntimeWarning):
    """The driver miscompiled or refused a kernel, so a simpler one or the host does its work."""
