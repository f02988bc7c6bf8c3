/* Turns statuses into the exceptions of cltensor/_errors.py. */
#include "binding.h"

PyObject *error_types[ERROR_COUNT];

bool init_errors(void) {
    static const char *const names[ERROR_COUNT] = {
        "ArgumentError", "ShapeError",       "DTypeError",       "RangeError",
        "DivisionError", "OutOfMemoryError", "DeviceError",      "ExchangeError",
        "MismatchError", "FusionError",      "UnsupportedError", "DriverWarning"};
    PyObject *module = PyImport_ImportModule("cltensor._errors");
    bool found = module != NULL;
    for (int kind = 0; found && kind < ERROR_COUNT; kind++) {
        error_types[kind] = PyObject_GetAttrString(module, names[kind]);
        found = error_types[kind] != NULL;
    }
    Py_XDECREF(module);
    return found;
}

void raise_status(clt_status status) {
    /* A status that is not listed gets entry 0 of error_kind, which is ARGUMENT_ERROR. */
    static const error_kind kinds[] = {
        [CLT_UNSUPPORTED] = UNSUPPORTED_ERROR, [CLT_MISMATCH] = MISMATCH_ERROR,
        [CLT_BAD_SHAPE] = SHAPE_ERROR,         [CLT_BAD_DTYPE] = DTYPE_ERROR,
        [CLT_BAD_INDEX] = RANGE_ERROR,         [CLT_ZERO_DIVISION] = DIVISION_ERROR,
        [CLT_OUT_OF_MEMORY] = MEMORY_ERROR,    [CLT_NO_DEVICE] = DEVICE_ERROR,
        [CLT_DEVICE_ERROR] = DEVICE_ERROR};
    PyErr_Format(error_types[kinds[status]], "%s", clt_last_error());
}
