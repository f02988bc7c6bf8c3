/* The functions that make tensors. cltensor/_create.py gives them PyTorch's signatures. */
#include "binding.h"

/* The shape may be a maker's *sizes, which holds either one list or separate integers. */
static bool to_shape(integer_list *sizes, PyObject *shape) {
    if (PyTuple_Check(shape) && PyTuple_GET_SIZE(shape) == 1)
        shape = PyTuple_GET_ITEM(shape, 0);
    conversion result = to_integers(sizes, shape);
    if (result == NOT_THAT_KIND)
        result = items_to_integers(sizes, &shape, 1);
    if (result == NOT_THAT_KIND)
        return fail(DTYPE_ERROR, "a shape must be an integer or a tuple of integers, not %R",
                    shape);
    return result == CONVERTED;
}

static int count_converter(PyObject *object, void *count) {
    const conversion result = to_integer(count, object);
    if (result == NOT_THAT_KIND)
        return fail(DTYPE_ERROR, "a size must be an integer, not %s", Py_TYPE(object)->tp_name);
    return result == CONVERTED;
}

static PyObject *empty(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *shape = NULL;
    PyObject *device = NULL;
    clt_dtype dtype = CLT_FLOAT32;
    if (!PyArg_ParseTuple(args, "OO&O", &shape, dtype_converter, &dtype, &device))
        return NULL;
    clt_context *context = context_named(device);
    integer_list sizes;
    if (!context || !to_shape(&sizes, shape))
        return NULL;
    clt_tensor *tensor = NULL;
    clt_status status = CLT_OK;
    CALL_WITHOUT_GIL_IF(
        takes_long(context, 0), status,
        clt_empty(&tensor, context, dtype, (int)Py_MIN(sizes.count, INT_MAX), sizes.values));
    free_integers(&sizes);
    return wrap_result(status, tensor);
}

static PyObject *arange(PyObject *Py_UNUSED(module), PyObject *args) {
    clt_scalar start;
    clt_scalar end;
    clt_scalar step;
    PyObject *device = NULL;
    clt_dtype dtype = CLT_DTYPE_COUNT;
    if (!PyArg_ParseTuple(args, "O&O&O&O&O", scalar_converter, &start, scalar_converter, &end,
                          scalar_converter, &step, dtype_converter, &dtype, &device))
        return NULL;
    if (dtype == CLT_DTYPE_COUNT) {
        const bool floats = start.kind == CLT_SCALAR_FLOAT || end.kind == CLT_SCALAR_FLOAT ||
                            step.kind == CLT_SCALAR_FLOAT;
        dtype = floats ? CLT_FLOAT32 : CLT_INT64;
    }
    clt_context *context = context_named(device);
    if (!context)
        return NULL;
    clt_tensor *tensor = NULL;
    clt_status status = CLT_OK;
    CALL_WITHOUT_GIL_IF(true, status, clt_arange(&tensor, context, dtype, start, end, step));
    return wrap_result(status, tensor);
}

static PyObject *linspace(PyObject *Py_UNUSED(module), PyObject *args) {
    clt_scalar start;
    clt_scalar end;
    int64_t steps = 0;
    PyObject *device = NULL;
    clt_dtype dtype = CLT_FLOAT32;
    if (!PyArg_ParseTuple(args, "O&O&O&O&O", scalar_converter, &start, scalar_converter, &end,
                          count_converter, &steps, dtype_converter, &dtype, &device))
        return NULL;
    clt_context *context = context_named(device);
    if (!context)
        return NULL;
    clt_tensor *tensor = NULL;
    clt_status status = CLT_OK;
    CALL_WITHOUT_GIL_IF(takes_long(context, (double)steps), status,
                        clt_linspace(&tensor, context, dtype, start, end, steps));
    return wrap_result(status, tensor);
}

static PyObject *eye(PyObject *Py_UNUSED(module), PyObject *args) {
    int64_t rows = 0;
    int64_t columns = 0;
    PyObject *device = NULL;
    clt_dtype dtype = CLT_FLOAT32;
    if (!PyArg_ParseTuple(args, "O&O&O&O", count_converter, &rows, count_converter, &columns,
                          dtype_converter, &dtype, &device))
        return NULL;
    clt_context *context = context_named(device);
    if (!context)
        return NULL;
    clt_tensor *tensor = NULL;
    clt_status status = CLT_OK;
    CALL_WITHOUT_GIL_IF(takes_long(context, (double)rows * (double)columns), status,
                        clt_eye(&tensor, context, dtype, rows, columns));
    return wrap_result(status, tensor);
}

static PyObject *upload(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *tensor = NULL;
    Py_buffer data;
    if (!PyArg_ParseTuple(args, "O!y*", tensor_type, &tensor, &data))
        return NULL;
    clt_status status = CLT_OK;
    CALL_WITHOUT_GIL_IF(true, status, clt_upload(tensor_of(tensor), data.buf, (size_t)data.len));
    PyBuffer_Release(&data);
    return succeeded(status) ? Py_NewRef(tensor) : NULL;
}

static PyMethodDef functions[] = {
    {"_empty", empty, METH_VARARGS, NULL},       {"_arange", arange, METH_VARARGS, NULL},
    {"_linspace", linspace, METH_VARARGS, NULL}, {"_eye", eye, METH_VARARGS, NULL},
    {"_upload", upload, METH_VARARGS, NULL},     {0},
};

bool init_constructors(PyObject *module) {
    return PyModule_AddFunctions(module, functions) == 0;
}
