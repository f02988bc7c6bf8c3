/* Basic indexing, which makes views, and assignment through them. */
#include "binding.h"

/* Replaces *view with `next`, which was made from it by a call that returned `status`. */
static bool replace_view(clt_tensor **view, clt_tensor *next, clt_status status) {
    if (!succeeded(status))
        return false;
    clt_release(*view);
    *view = next;
    return true;
}

/* In PyTorch a tensor with dims is a list of positions, even of one, and a bool or uint8 one is a
 * mask. Both have an __index__ that would pass them off as one position. */
static bool check_is_position(const clt_tensor *index) {
    const clt_dtype dtype = clt_dtype_of(index);
    if (clt_rank(index) > 0 || dtype == CLT_BOOL || dtype == CLT_UINT8)
        return fail(RANGE_ERROR,
                    "a %d-dim %s array is a list or a mask, which cannot be an index; use "
                    "index_select, where or masked_fill",
                    clt_rank(index), clt_dtype_name(dtype));
    return true;
}

static bool check_array_index(PyObject *index) {
    PyObject *tensor = is_tensor(index) ? Py_NewRef(index) : as_host_tensor(index, Py_None);
    const bool is_position = tensor && check_is_position(tensor_of(tensor));
    Py_XDECREF(tensor);
    return is_position;
}

/* This and the next two functions apply one index to *view at *dim, and advance *dim past the dim
 * that the index leaves, if it leaves one. */
static bool apply_none(clt_tensor **view, int *dim) {
    clt_tensor *next = NULL;
    const clt_status status = clt_unsqueeze(&next, *view, *dim);
    (*dim)++;
    return replace_view(view, next, status);
}

static bool apply_slice(clt_tensor **view, int *dim, PyObject *slice) {
    Py_ssize_t start = 0;
    Py_ssize_t stop = 0;
    Py_ssize_t step = 0;
    if (PySlice_Unpack(slice, &start, &stop, &step) != 0) {
        const error_kind kind =
            PyErr_ExceptionMatches(PyExc_TypeError) ? DTYPE_ERROR : ARGUMENT_ERROR;
        PyErr_Clear();
        return fail(kind, "%R must be of integers, with a positive step", slice);
    }
    clt_tensor *next = NULL;
    const clt_status status = clt_slice(&next, *view, *dim, start, stop, step);
    (*dim)++;
    return replace_view(view, next, status);
}

static bool apply_index(clt_tensor **view, int *dim, PyObject *index) {
    if (index == Py_None)
        return apply_none(view, dim);
    if (PySlice_Check(index))
        return apply_slice(view, dim, index);
    if (is_array(index) && !check_array_index(index))
        return false;
    int64_t position = 0;
    const conversion result = to_integer(&position, index);
    if (result == NOT_THAT_KIND)
        return fail(RANGE_ERROR, "an index must be an integer, a slice, None or ..., not %s",
                    Py_TYPE(index)->tp_name);
    if (result == FAILED)
        return false;
    clt_tensor *next = NULL;
    const clt_status status = clt_select(&next, *view, *dim, position);
    return replace_view(view, next, status);
}

/* Counts the dims that no index refers to, which are those that an ellipsis stands for. */
static bool count_ellipsis_dims(int *ellipsis_dims, int rank, PyObject *const *indices,
                                Py_ssize_t count) {
    Py_ssize_t ellipses = 0;
    Py_ssize_t indexed_dims = 0;
    for (Py_ssize_t i = 0; i < count; i++) {
        if (indices[i] == Py_Ellipsis)
            ellipses++;
        else if (indices[i] != Py_None)
            indexed_dims++;
    }
    if (ellipses > 1)
        return fail(RANGE_ERROR, "an index can have only one ...");
    if (indexed_dims > rank)
        return fail(RANGE_ERROR, "too many indices for a tensor with %d dims", rank);
    *ellipsis_dims = rank - (int)indexed_dims;
    return true;
}

static clt_tensor *view_at(const clt_tensor *tensor, PyObject *key) {
    const bool several = PyTuple_Check(key);
    PyObject *const *indices = several ? PySequence_Fast_ITEMS(key) : &key;
    const Py_ssize_t count = several ? PyTuple_GET_SIZE(key) : 1;
    int ellipsis_dims = 0;
    if (!count_ellipsis_dims(&ellipsis_dims, clt_rank(tensor), indices, count))
        return NULL;
    clt_tensor *view = NULL;
    bool done = succeeded(alias_tensor(&view, tensor));
    int dim = 0;
    for (Py_ssize_t i = 0; done && i < count; i++) {
        if (indices[i] == Py_Ellipsis)
            dim += ellipsis_dims;
        else
            done = apply_index(&view, &dim, indices[i]);
    }
    if (done)
        return view;
    clt_release(view);
    return NULL;
}

PyObject *get_item(PyObject *self, PyObject *key) {
    clt_tensor *view = view_at(tensor_of(self), key);
    return view ? wrap_tensor(view) : NULL;
}

static bool copy_into(clt_tensor *destination, const clt_tensor *source) {
    clt_status status = CLT_OK;
    CALL_WITHOUT_GIL_IF(takes_long(clt_context_of(destination), (double)clt_numel(destination)) ||
                            takes_long(clt_context_of(source), 0),
                        status, clt_copy(destination, source));
    return succeeded(status);
}

static bool fill_with(clt_tensor *destination, clt_scalar value) {
    clt_status status = CLT_OK;
    CALL_WITHOUT_GIL_IF(takes_long(clt_context_of(destination), (double)clt_numel(destination)),
                        status, clt_fill(destination, value));
    return succeeded(status);
}

/* Unlike copy_, assignment lets the value have extra leading dims of size 1. */
static bool assign_tensor(clt_tensor *view, const clt_tensor *value) {
    int extra = 0;
    while (clt_rank(value) - extra > clt_rank(view) && clt_sizes(value)[extra] == 1)
        extra++;
    clt_tensor *trimmed = NULL;
    const bool done = succeeded(clt_reshape(&trimmed, value, clt_rank(value) - extra,
                                            clt_sizes(value) + extra)) &&
                      copy_into(view, trimmed);
    clt_release(trimmed);
    return done;
}

static bool assign(clt_tensor *view, PyObject *value) {
    if (is_tensor(value))
        return assign_tensor(view, tensor_of(value));
    clt_scalar scalar;
    const conversion result = to_scalar(&scalar, value);
    if (result != NOT_THAT_KIND)
        return result == CONVERTED && fill_with(view, scalar);
    PyObject *dtype = dtype_object(clt_dtype_of(view));
    PyObject *tensor = dtype ? as_host_tensor(value, dtype) : NULL;
    const bool done = tensor && assign_tensor(view, tensor_of(tensor));
    Py_XDECREF(tensor);
    Py_XDECREF(dtype);
    return done;
}

int set_item(PyObject *self, PyObject *key, PyObject *value) {
    if (!value) {
        (void)fail(DTYPE_ERROR, "a tensor's elements cannot be deleted");
        return -1;
    }
    clt_tensor *view = view_at(tensor_of(self), key);
    const bool done = view && check_may_write(view) && assign(view, value);
    clt_release(view);
    return done ? 0 : -1;
}
