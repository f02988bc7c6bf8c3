/* Numbers, lists of integers and other libraries' arrays, to and from Python. */
#include "binding.h"

static conversion long_to_scalar(clt_scalar *scalar, PyObject *number) {
    int overflow = 0;
    *scalar = clt_int(PyLong_AsLongLongAndOverflow(number, &overflow));
    if (overflow > 0)
        *scalar = clt_uint(PyLong_AsUnsignedLongLong(number));
    if (overflow == 0 || (overflow > 0 && !PyErr_Occurred()))
        return CONVERTED;
    PyErr_Clear();
    (void)fail(ARGUMENT_ERROR, "an integer does not fit 64 bits");
    return FAILED;
}

static conversion builtin_to_scalar(clt_scalar *scalar, PyObject *object) {
    if (PyFloat_Check(object))
        *scalar = clt_float(PyFloat_AS_DOUBLE(object));
    else if (PyBool_Check(object))
        *scalar = clt_bool(object == Py_True);
    else if (PyLong_Check(object))
        return long_to_scalar(scalar, object);
    else
        return NOT_THAT_KIND;
    return CONVERTED;
}

static bool is_numpy_scalar(PyObject *object) {
    for (PyTypeObject *type = Py_TYPE(object); type; type = type->tp_base) {
        if (strcmp(type->tp_name, "numpy.generic") == 0)
            return true;
    }
    return false;
}

bool is_array(PyObject *object) {
    return !PyLong_Check(object) && !is_numpy_scalar(object) &&
           (PyObject_HasAttrString(object, "__dlpack__") ||
            PyObject_HasAttrString(object, "__array__"));
}

bool has_type_named(PyObject *object, const char *name) {
    return strcmp(Py_TYPE(object)->tp_name, name) == 0;
}

PyObject *as_host_tensor(PyObject *object, PyObject *dtype) {
    PyObject *package = PyImport_ImportModule("cltensor");
    PyObject *tensor =
        package ? PyObject_CallMethod(package, "asarray", "OOs", object, dtype, "host") : NULL;
    Py_XDECREF(package);
    if (tensor && !is_tensor(tensor)) {
        (void)fail(DTYPE_ERROR, "cltensor.asarray gave %s", Py_TYPE(tensor)->tp_name);
        Py_CLEAR(tensor);
    }
    return tensor;
}

conversion to_scalar(clt_scalar *scalar, PyObject *object) {
    conversion result = builtin_to_scalar(scalar, object);
    if (result != NOT_THAT_KIND || !is_numpy_scalar(object))
        return result;
    PyObject *builtin = PyObject_CallMethod(object, "item", NULL);
    result = builtin ? builtin_to_scalar(scalar, builtin) : FAILED;
    Py_XDECREF(builtin);
    return result;
}

conversion to_number(clt_scalar *scalar, PyObject *object) {
    if (!is_tensor(object) || clt_rank(tensor_of(object)) > 0)
        return to_scalar(scalar, object);
    const clt_tensor *tensor = tensor_of(object);
    clt_status status = CLT_OK;
    CALL_WITHOUT_GIL_IF(takes_long(clt_context_of(tensor), 1), status, clt_item(scalar, tensor));
    return succeeded(status) ? CONVERTED : FAILED;
}

conversion to_flag(bool *flag, PyObject *value) {
    clt_scalar scalar = clt_none();
    const conversion result = to_scalar(&scalar, value);
    *flag = scalar.i != 0;
    return scalar.kind == CLT_SCALAR_FLOAT ? NOT_THAT_KIND : result;
}

conversion to_integer(int64_t *integer, PyObject *object) {
    if (PyBool_Check(object) || !PyIndex_Check(object))
        return NOT_THAT_KIND;
    PyObject *number = PyNumber_Index(object);
    if (!number && PyErr_ExceptionMatches(PyExc_TypeError)) {
        PyErr_Clear(); /* Every array has __index__, even one that holds no single integer. */
        return NOT_THAT_KIND;
    }
    clt_scalar scalar = clt_none();
    const conversion result = number ? long_to_scalar(&scalar, number) : FAILED;
    Py_XDECREF(number);
    *integer = scalar.i;
    if (scalar.kind != CLT_SCALAR_UINT || result == FAILED)
        return result;
    (void)fail(ARGUMENT_ERROR, "an integer does not fit 64 bits");
    return FAILED;
}

conversion items_to_integers(integer_list *list, PyObject *const *items, Py_ssize_t count) {
    list->count = (size_t)count;
    list->values = count <= CLT_MAX_RANK ? list->inline_values : PyMem_New(int64_t, list->count);
    if (!list->values) {
        PyErr_NoMemory();
        return FAILED;
    }
    conversion result = CONVERTED;
    for (Py_ssize_t i = 0; i < count && result == CONVERTED; i++)
        result = to_integer(&list->values[i], items[i]);
    if (result != CONVERTED)
        free_integers(list);
    return result;
}

conversion to_integers(integer_list *list, PyObject *object) {
    if (!PyTuple_Check(object) && !PyList_Check(object))
        return NOT_THAT_KIND;
    PyObject *tuple = PySequence_Tuple(object); /* An item's __index__ could change a list. */
    if (!tuple)
        return FAILED;
    const conversion result =
        items_to_integers(list, PySequence_Fast_ITEMS(tuple), PyTuple_GET_SIZE(tuple));
    Py_DECREF(tuple);
    return result;
}

conversion to_integers_or_nones(integer_list *list, PyObject *object) {
    if (!PyTuple_Check(object) && !PyList_Check(object))
        return NOT_THAT_KIND;
    PyObject *items = PySequence_List(object);
    for (Py_ssize_t i = 0; items && i < PyList_GET_SIZE(items); i++) {
        if (PyList_GET_ITEM(items, i) != Py_None)
            continue;
        PyObject *keep_size = PyLong_FromLongLong(CLT_KEEP_SIZE);
        if (!keep_size || PyList_SetItem(items, i, keep_size) != 0)
            Py_CLEAR(items);
    }
    const conversion result = items ? to_integers(list, items) : FAILED;
    Py_XDECREF(items);
    return result;
}

void free_integers(integer_list *list) {
    if (list->values != list->inline_values)
        PyMem_Free(list->values);
    list->values = list->inline_values;
}

int scalar_converter(PyObject *object, void *scalar) {
    const conversion result = to_number(scalar, object);
    if (result == NOT_THAT_KIND)
        return fail(DTYPE_ERROR, "expected a number, not %s", Py_TYPE(object)->tp_name);
    return result == CONVERTED;
}

int dtype_converter(PyObject *object, void *dtype) {
    const conversion result = object == Py_None ? CONVERTED : to_dtype(dtype, object);
    if (result == NOT_THAT_KIND)
        return fail(DTYPE_ERROR, "dtype must be one such as cltensor.float32, not %R", object);
    return result == CONVERTED;
}

PyObject *scalar_to_python(clt_scalar scalar) {
    switch (scalar.kind) {
    case CLT_SCALAR_FLOAT:
        return PyFloat_FromDouble(scalar.f);
    case CLT_SCALAR_BOOL:
        return PyBool_FromLong(scalar.i != 0);
    case CLT_SCALAR_UINT:
        return PyLong_FromUnsignedLongLong(scalar.u);
    default:
        return PyLong_FromLongLong(scalar.i);
    }
}

PyObject *tuple_of_integers(int count, const int64_t *values) {
    PyObject *tuple = PyTuple_New(count);
    for (int i = 0; tuple && i < count; i++) {
        PyObject *number = PyLong_FromLongLong(values[i]);
        if (number)
            PyTuple_SET_ITEM(tuple, i, number);
        else
            Py_CLEAR(tuple);
    }
    return tuple;
}
