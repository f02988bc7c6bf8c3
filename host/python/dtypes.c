/* cltensor.float32 and the other dtypes: one object each. */
#include "binding.h"

typedef struct {
    PyObject ob_base;
    clt_dtype dtype;
} dtype_instance;

static PyObject *instances[CLT_DTYPE_COUNT];

static clt_dtype value_of(PyObject *self) {
    return ((dtype_instance *)self)->dtype;
}

PyObject *dtype_object(clt_dtype dtype) {
    return Py_NewRef(instances[dtype]);
}

static bool is_dtype(PyObject *object, clt_dtype *dtype) {
    if (!Py_IS_TYPE(object, Py_TYPE(instances[0])))
        return false;
    *dtype = value_of(object);
    return true;
}

conversion to_dtype(clt_dtype *dtype, PyObject *object) {
    if (is_dtype(object, dtype))
        return CONVERTED;
    PyObject *module = PyImport_ImportModule("cltensor._dtypes");
    PyObject *found = module ? PyObject_CallMethod(module, "matching_dtype", "(O)", object) : NULL;
    Py_XDECREF(module);
    if (!found)
        return FAILED;
    const conversion result = is_dtype(found, dtype) ? CONVERTED : NOT_THAT_KIND;
    Py_DECREF(found);
    return result;
}

/* Otherwise `x.dtype == torch.float32` would quietly be False. */
static PyObject *compare(PyObject *self, PyObject *other, int comparison) {
    if (comparison != Py_EQ && comparison != Py_NE)
        Py_RETURN_NOTIMPLEMENTED;
    clt_dtype dtype = CLT_DTYPE_COUNT;
    if (to_dtype(&dtype, other) == FAILED) {
        if (!PyErr_ExceptionMatches(error_types[DTYPE_ERROR]))
            return NULL;
        PyErr_Clear();
    }
    if (dtype == CLT_DTYPE_COUNT)
        Py_RETURN_NOTIMPLEMENTED;
    return PyBool_FromLong((dtype == value_of(self)) == (comparison == Py_EQ));
}

static Py_hash_t hash(PyObject *self) {
    return PyBaseObject_Type.tp_hash(self);
}

static PyObject *represent(PyObject *self) {
    return PyUnicode_FromFormat("cltensor.%s", clt_dtype_name(value_of(self)));
}

static PyObject *get_name(PyObject *self, void *Py_UNUSED(closure)) {
    return PyUnicode_FromString(clt_dtype_name(value_of(self)));
}

static PyObject *get_item_size(PyObject *self, void *Py_UNUSED(closure)) {
    return PyLong_FromSize_t(clt_dtype_size(value_of(self)));
}

static PyObject *get_is_float(PyObject *self, void *Py_UNUSED(closure)) {
    return PyBool_FromLong(clt_dtype_is_float(value_of(self)));
}

static PyGetSetDef attributes[] = {
    {"name", get_name, NULL, "Such as 'float32'.", NULL},
    {"itemsize", get_item_size, NULL, "Bytes per element.", NULL},
    {"is_floating_point", get_is_float, NULL, "Whether it is a float dtype.", NULL},
    {0},
};

/* When __reduce__ returns a string, pickle stores a reference to the module's attribute of that
 * name. */
static PyMethodDef methods[] = {{"__reduce__", METHOD(get_name), METH_NOARGS, NULL}, {0}};

static PyType_Slot slots[] = {
    {Py_tp_doc, "The type of a tensor's elements, such as cltensor.float32."},
    {Py_tp_repr, represent},
    {Py_tp_richcompare, compare},
    {Py_tp_hash, hash},
    {Py_tp_getset, attributes},
    {Py_tp_methods, methods},
    {0},
};

bool init_dtypes(PyObject *module) {
    static PyType_Spec spec = {"cltensor.dtype", sizeof(dtype_instance), 0,
                               Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
    PyObject *type = PyType_FromSpec(&spec);
    if (!type || PyModule_AddObjectRef(module, "dtype", type) != 0)
        return false;
    for (clt_dtype dtype = 0; dtype < CLT_DTYPE_COUNT; dtype++) {
        dtype_instance *instance = PyObject_New(dtype_instance, (PyTypeObject *)type);
        if (!instance)
            return false;
        instance->dtype = dtype;
        instances[dtype] = (PyObject *)instance;
        if (PyModule_AddObjectRef(module, clt_dtype_name(dtype), instances[dtype]) != 0)
            return false;
    }
    return true;
}
