/* The C half of cltensor/opencl.py. Python passes and receives OpenCL handles as integers. */
#include "opencl.h"

static int handle_converter(PyObject *object, void *handle) {
    *(void **)handle = PyLong_AsVoidPtr(object);
    return !PyErr_Occurred();
}

static int context_converter(PyObject *name, void *context) {
    clt_context *found = context_named(name);
    *(clt_context **)context = found;
    return found != NULL;
}

static PyObject *adopt(PyObject *Py_UNUSED(module), PyObject *handle) {
    struct _cl_command_queue *queue = NULL;
    if (!handle_converter(handle, &queue))
        return NULL;
    const clt_context *context = context_on_queue(queue);
    return context ? PyUnicode_FromString(clt_context_device(context)->id) : NULL;
}

static PyObject *queue_of(PyObject *Py_UNUSED(module), PyObject *device) {
    const clt_context *context = context_named(device);
    clt_opencl_handles handles;
    if (!context || !succeeded(clt_opencl_handles_of(&handles, context)))
        return NULL;
    return PyLong_FromVoidPtr(handles.queue);
}

static bool read_integers(integer_list *list, PyObject *object, const char *name) {
    const conversion result = to_integers(list, object);
    if (result == NOT_THAT_KIND)
        return fail(DTYPE_ERROR, "wrap: %s must be a tuple of integers, not %R", name, object);
    return result == CONVERTED;
}

static PyObject *wrap_memory(clt_context *context, clt_dtype dtype, const integer_list *sizes,
                             const clt_opencl_memory *memory) {
    const int rank = (int)Py_MIN(sizes->count, INT_MAX);
    clt_tensor *tensor = NULL;
    clt_status status = CLT_OK;
    CALL_WITHOUT_GIL_IF(true, status,
                        clt_opencl_wrap(&tensor, context, dtype, rank, sizes->values, memory));
    return wrap_result(status, tensor);
}

static PyObject *wrap_strided(clt_context *context, clt_dtype dtype, const integer_list *sizes,
                              PyObject *strides_object, clt_opencl_memory memory) {
    if (strides_object == Py_None)
        return wrap_memory(context, dtype, sizes, &memory);
    integer_list strides = {0};
    if (!read_integers(&strides, strides_object, "strides"))
        return NULL;
    memory.strides = strides.values;
    PyObject *tensor = NULL;
    if (strides.count == sizes->count)
        tensor = wrap_memory(context, dtype, sizes, &memory);
    else
        (void)fail(ARGUMENT_ERROR, "wrap: shape has %zu entries, but strides has %zu", sizes->count,
                   strides.count);
    free_integers(&strides);
    return tensor;
}

static PyObject *wrap(PyObject *Py_UNUSED(module), PyObject *args) {
    clt_context *context = NULL;
    clt_opencl_memory memory = {0};
    clt_dtype dtype = CLT_DTYPE_COUNT;
    PyObject *shape = NULL;
    PyObject *strides = NULL;
    long long offset = 0;
    int read_only = 0;
    integer_list sizes;
    if (!PyArg_ParseTuple(args, "O&O&OO&LOp", context_converter, &context, handle_converter,
                          &memory.buffer, &shape, dtype_converter, &dtype, &offset, &strides,
                          &read_only) ||
        !read_integers(&sizes, shape, "shape"))
        return NULL;
    memory.offset = offset;
    memory.read_only = read_only;
    PyObject *tensor = wrap_strided(context, dtype, &sizes, strides, memory);
    free_integers(&sizes);
    return tensor;
}

static PyObject *region_of(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *tensor = NULL;
    int is_root = 0;
    if (!PyArg_ParseTuple(args, "O!p", tensor_type, &tensor, &is_root))
        return NULL;
    clt_opencl_region region;
    clt_status status = CLT_OK;
    CALL_WITHOUT_GIL_IF(true, status,
                        is_root ? clt_opencl_root_buffer(&region, tensor_of(tensor))
                                : clt_opencl_sub_buffer(&region, tensor_of(tensor)));
    return succeeded(status)
               ? Py_BuildValue("NL", PyLong_FromVoidPtr(region.buffer), (long long)region.offset)
               : NULL;
}

static PyObject *wait_for(PyObject *Py_UNUSED(module), PyObject *args) {
    clt_context *context = NULL;
    struct _cl_event *event = NULL;
    if (!PyArg_ParseTuple(args, "O&O&", context_converter, &context, handle_converter, &event))
        return NULL;
    clt_status status = CLT_OK;
    CALL_WITHOUT_GIL_IF(true, status, clt_opencl_wait_for(context, 1, &event));
    return succeeded(status) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *record_event(PyObject *Py_UNUSED(module), PyObject *device) {
    clt_context *context = context_named(device);
    if (!context)
        return NULL;
    struct _cl_event *event = NULL;
    clt_status status = CLT_OK;
    CALL_WITHOUT_GIL_IF(true, status, clt_opencl_record_event(&event, context));
    return succeeded(status) ? PyLong_FromVoidPtr(event) : NULL;
}

static PyMethodDef functions[] = {
    {"adopt", adopt, METH_O, NULL},
    {"queue", queue_of, METH_O, NULL},
    {"wrap", wrap, METH_VARARGS, NULL},
    {"region", region_of, METH_VARARGS, NULL},
    {"wait_for", wait_for, METH_VARARGS, NULL},
    {"record_event", record_event, METH_O, NULL},
    {0},
};

bool init_opencl(void) {
    PyObject *module = PyImport_AddModule("cltensor._opencl");
    return module && PyModule_AddFunctions(module, functions) == 0;
}
