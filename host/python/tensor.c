/* The Tensor type. ops.c adds the ops as methods, and cltensor/_methods.py the conveniences. */
#include "binding.h"

#include <structmember.h>

PyTypeObject *tensor_type;

PyObject *wrap_tensor(clt_tensor *tensor) {
    tensor_object *self = PyObject_New(tensor_object, tensor_type);
    if (!self) {
        clt_release(tensor);
        return NULL;
    }
    self->tensor = tensor;
    self->weak_references = NULL;
    return (PyObject *)self;
}

PyObject *wrap_result(clt_status status, clt_tensor *tensor) {
    return succeeded(status) ? wrap_tensor(tensor) : NULL;
}

clt_status alias_tensor(clt_tensor **alias, const clt_tensor *tensor) {
    return clt_expand(alias, tensor, clt_rank(tensor), clt_sizes(tensor));
}

static void destroy(PyObject *self) {
    if (((tensor_object *)self)->weak_references)
        PyObject_ClearWeakRefs(self);
    clt_release(tensor_of(self));
    PyObject_Free(self);
    Py_DECREF(tensor_type);
}

static PyObject *get_shape(PyObject *self, void *Py_UNUSED(closure)) {
    return tuple_of_integers(clt_rank(tensor_of(self)), clt_sizes(tensor_of(self)));
}

static PyObject *get_strides(PyObject *self, void *Py_UNUSED(closure)) {
    return tuple_of_integers(clt_rank(tensor_of(self)), clt_strides(tensor_of(self)));
}

static PyObject *get_dtype(PyObject *self, void *Py_UNUSED(closure)) {
    return dtype_object(clt_dtype_of(tensor_of(self)));
}

static PyObject *get_device(PyObject *self, void *Py_UNUSED(closure)) {
    return PyUnicode_FromString(clt_context_device(clt_context_of(tensor_of(self)))->id);
}

static PyObject *get_rank(PyObject *self, void *Py_UNUSED(closure)) {
    return PyLong_FromLong(clt_rank(tensor_of(self)));
}

static PyObject *get_bytes(PyObject *self, void *Py_UNUSED(closure)) {
    return PyLong_FromSize_t(clt_nbytes(tensor_of(self)));
}

static PyObject *numel(PyObject *self, PyObject *Py_UNUSED(unused)) {
    return PyLong_FromLongLong(clt_numel(tensor_of(self)));
}

static PyObject *storage_offset(PyObject *self, PyObject *Py_UNUSED(unused)) {
    return PyLong_FromLongLong(clt_storage_offset(tensor_of(self)));
}

/* cltensor/_methods.py answers for a memory_format. */
static PyObject *is_contiguous(PyObject *self, PyObject *const *args, Py_ssize_t count,
                               PyObject *names) {
    if (count == 0 && !names)
        return PyBool_FromLong(clt_is_contiguous(tensor_of(self)));
    PyObject *method = PyObject_GetAttrString(self, "_has_format");
    PyObject *result = method ? PyObject_Vectorcall(method, args, (size_t)count, names) : NULL;
    Py_XDECREF(method);
    return result;
}

static bool takes_long_to_read(const clt_tensor *tensor) {
    return takes_long(clt_context_of(tensor), (double)clt_numel(tensor));
}

static PyObject *item(PyObject *self, PyObject *Py_UNUSED(unused)) {
    clt_scalar value;
    clt_status status = CLT_OK;
    CALL_WITHOUT_GIL_IF(takes_long_to_read(tensor_of(self)), status,
                        clt_item(&value, tensor_of(self)));
    return succeeded(status) ? scalar_to_python(value) : NULL;
}

static PyObject *to_bytes(PyObject *self, PyObject *Py_UNUSED(unused)) {
    const clt_tensor *tensor = tensor_of(self);
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)clt_nbytes(tensor));
    if (!bytes)
        return NULL;
    char *data = PyBytes_AS_STRING(bytes);
    const size_t size = (size_t)PyBytes_GET_SIZE(bytes);
    clt_status status = CLT_OK;
    CALL_WITHOUT_GIL_IF(takes_long_to_read(tensor), status, clt_download(tensor, data, size));
    if (!succeeded(status))
        Py_CLEAR(bytes);
    return bytes;
}

static PyObject *to_device(PyObject *self, PyObject *name) {
    clt_context *context = context_named(name);
    if (!context)
        return NULL;
    if (context == clt_context_of(tensor_of(self)))
        return Py_NewRef(self);
    clt_tensor *moved = NULL;
    clt_status status = CLT_OK;
    CALL_WITHOUT_GIL_IF(true, status, clt_to_context(&moved, tensor_of(self), context));
    return wrap_result(status, moved);
}

static Py_ssize_t length(PyObject *self) {
    if (clt_rank(tensor_of(self)) > 0)
        return (Py_ssize_t)clt_sizes(tensor_of(self))[0];
    (void)fail(DTYPE_ERROR, "a 0-dim tensor has no len()");
    return -1;
}

static PyGetSetDef attributes[] = {
    {"shape", get_shape, NULL, "The size of each dim.", NULL},
    {"dtype", get_dtype, NULL, "The type of the elements.", NULL},
    {"device", get_device, NULL, "'host' or 'opencl:N'.", NULL},
    {"ndim", get_rank, NULL, "The number of dims.", NULL},
    {"nbytes", get_bytes, NULL, "The size of the elements, in bytes.", NULL},
    {"_strides", get_strides, NULL, NULL, NULL},
    {0},
};

static PyMethodDef methods[] = {
    {"numel", numel, METH_NOARGS, "numel($self)\n--\n\nThe number of elements."},
    {"storage_offset", storage_offset, METH_NOARGS,
     "storage_offset($self)\n--\n\nWhere the first element is in the storage, in elements."},
    {"is_contiguous", METHOD(is_contiguous), METH_FASTCALL | METH_KEYWORDS,
     "is_contiguous($self, *, memory_format='contiguous_format')\n--\n\n"
     "Whether the elements lie in that order, row-major by default, with no gaps."},
    {"item", item, METH_NOARGS, "item($self)\n--\n\nThe only element, as a Python number."},
    {"tobytes", to_bytes, METH_NOARGS, "tobytes($self)\n--\n\nThe elements' bytes, row-major."},
    {"_to_device", to_device, METH_O, NULL},
    {"__dlpack__", METHOD(export_dlpack), METH_VARARGS | METH_KEYWORDS,
     "__dlpack__($self, *, stream=None, max_version=None, dl_device=None, copy=None)\n--\n\n"
     "Export a host tensor's own memory, or a host copy of a device tensor."},
    {"__dlpack_device__", dlpack_device, METH_NOARGS, NULL},
    {0},
};

static PyMemberDef members[] = {
    {"__weaklistoffset__", T_PYSSIZET, offsetof(tensor_object, weak_references), READONLY, NULL},
    {0},
};

static const PyType_Slot slots[] = {
    {Py_tp_doc, "A view of elements on the host or on an OpenCL device. Make one with asarray."},
    {Py_tp_dealloc, destroy},
    {Py_tp_getset, attributes},
    {Py_tp_methods, methods},
    {Py_tp_members, members},
    {Py_mp_length, length},
    {Py_mp_subscript, get_item},
    {Py_mp_ass_subscript, set_item},
    {0},
};

bool init_tensor(PyObject *module) {
    tensor_type = new_type_with_operators("cltensor.Tensor", sizeof(tensor_object), slots);
    return tensor_type && PyModule_AddObjectRef(module, "Tensor", (PyObject *)tensor_type) == 0;
}
