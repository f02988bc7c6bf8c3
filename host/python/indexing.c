/* Subscripts, to read and to assign. */
#include "binding.h"

/* Replaces *view with `next`, which was made from it by a call that returned `status`. */
static bool replace_view(clt_tensor **view, clt_tensor *next, clt_status status) {
    if (!succeeded(status))
        return false;
    clt_release(*view);
    *view = next;
    return true;
}

/* A subscript has at most an item for each dim that it takes or adds, and an ellipsis. */
enum { MOST_ITEMS = 2 * CLT_MAX_RANK + 1 };

/* As in PyTorch, integers, slices and None apply first, and make a view. Any lists, masks and
 * tensors then index that view. */
typedef struct {
    Py_ssize_t item_count;
    PyObject *const *items;
    clt_tensor *arrays[MOST_ITEMS]; /* for each item of the second kind; otherwise NULL */
    clt_tensor *view;
    size_t index_count;
    const clt_tensor *indices[MOST_ITEMS + CLT_MAX_RANK]; /* as clt_index takes them */
} subscript;

static void release_subscript(subscript *key) {
    for (Py_ssize_t i = 0; i < key->item_count; i++)
        clt_release(key->arrays[i]);
    clt_release(key->view);
}

static bool is_mask(const clt_tensor *index) {
    return clt_dtype_of(index) == CLT_BOOL || clt_dtype_of(index) == CLT_UINT8;
}

static bool is_list(PyObject *item) {
    return PyList_Check(item) || PyTuple_Check(item) || PyRange_Check(item);
}

/* Gives a new handle to the tensor on the context, which is a copy only if it must be. */
static bool place_tensor(clt_tensor **placed, const clt_tensor *tensor, clt_context *context) {
    if (clt_context_of(tensor) == context)
        return succeeded(alias_tensor(placed, tensor));
    clt_status status = CLT_OK;
    CALL_WITHOUT_GIL_IF(true, status, clt_to_context(placed, tensor, context));
    return succeeded(status);
}

/* Leaves *array NULL for an item of the first kind, which an integer tensor with no dims is too. */
static bool read_array(clt_tensor **array, PyObject *item, clt_context *context) {
    if (PyLong_CheckExact(item) || PySlice_Check(item) || item == Py_None ||
        !(PyBool_Check(item) || is_list(item) || is_array(item)))
        return true;
    PyObject *tensor = is_tensor(item) ? Py_NewRef(item) : as_host_tensor(item, Py_None);
    if (tensor && is_list(item) && clt_numel(tensor_of(tensor)) == 0) /* which has no dtype */
        Py_SETREF(tensor, PyObject_CallMethod(tensor, "long", NULL));
    const bool is_read =
        tensor && ((clt_rank(tensor_of(tensor)) == 0 && !is_mask(tensor_of(tensor))) ||
                   place_tensor(array, tensor_of(tensor), context));
    Py_XDECREF(tensor);
    return is_read;
}

static int dims_taken_by(const clt_tensor *array) {
    return array && is_mask(array) ? clt_rank(array) : 1;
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
    int64_t position = 0;
    const conversion result = to_integer(&position, index);
    if (result == NOT_THAT_KIND)
        return fail(RANGE_ERROR,
                    "an index must be an integer, a slice, None, ..., a list or a tensor, not %s",
                    Py_TYPE(index)->tp_name);
    if (result == FAILED)
        return false;
    clt_tensor *next = NULL;
    const clt_status status = clt_select(&next, *view, *dim, position);
    return replace_view(view, next, status);
}

/* Counts the dims that no index refers to, which are those that an ellipsis stands for. */
static bool count_ellipsis_dims(int *ellipsis_dims, int rank, const subscript *key) {
    int ellipses = 0;
    int indexed_dims = 0;
    for (Py_ssize_t i = 0; i < key->item_count; i++) {
        if (key->items[i] == Py_Ellipsis)
            ellipses++;
        else if (key->items[i] != Py_None)
            indexed_dims += dims_taken_by(key->arrays[i]);
    }
    if (ellipses > 1)
        return fail(RANGE_ERROR, "an index can have only one ...");
    if (indexed_dims > rank)
        return fail(RANGE_ERROR, "too many indices for a tensor with %d dims", rank);
    *ellipsis_dims = rank - indexed_dims;
    return true;
}

static bool apply_items(subscript *key, int ellipsis_dims) {
    int dim = 0;
    int listed_dims = 0; /* those that key->indices covers so far */
    for (Py_ssize_t i = 0; i < key->item_count; i++) {
        if (key->items[i] == Py_Ellipsis) {
            dim += ellipsis_dims;
        } else if (key->arrays[i]) {
            for (; listed_dims < dim; listed_dims++)
                key->indices[key->index_count++] = NULL;
            key->indices[key->index_count++] = key->arrays[i];
            listed_dims = dim += dims_taken_by(key->arrays[i]);
        } else if (!apply_index(&key->view, &dim, key->items[i])) {
            return false;
        }
    }
    return true;
}

/* Release the subscript whether or not this succeeds. */
static bool read_subscript(subscript *key, const clt_tensor *tensor, PyObject *const *object) {
    const bool several = PyTuple_Check(*object);
    const Py_ssize_t count = several ? PyTuple_GET_SIZE(*object) : 1;
    key->items = several ? PySequence_Fast_ITEMS(*object) : object;
    key->item_count = 0;
    key->index_count = 0;
    key->view = NULL;
    if (count > MOST_ITEMS)
        return fail(RANGE_ERROR, "too many indices for a tensor with %d dims", clt_rank(tensor));
    for (Py_ssize_t i = 0; i < count; i++) {
        key->arrays[key->item_count++] = NULL;
        if (!read_array(&key->arrays[i], key->items[i], clt_context_of(tensor)))
            return false;
    }
    int ellipsis_dims = 0;
    return count_ellipsis_dims(&ellipsis_dims, clt_rank(tensor), key) &&
           succeeded(alias_tensor(&key->view, tensor)) && apply_items(key, ellipsis_dims);
}

/* The product of the tensors' element counts is an upper bound on the work. */
static bool may_take_long(const subscript *key) {
    double elements = (double)clt_numel(key->view);
    for (size_t i = 0; i < key->index_count; i++)
        elements *= key->indices[i] ? (double)clt_numel(key->indices[i]) : 1;
    return takes_long(clt_context_of(key->view), elements);
}

static PyObject *take_selection(subscript *key) {
    clt_tensor *result = NULL;
    clt_status status = CLT_OK;
    if (key->index_count > 0) {
        CALL_WITHOUT_GIL_IF(may_take_long(key), status,
                            clt_index(&result, key->view, key->index_count, key->indices));
    } else {
        result = key->view;
        key->view = NULL;
    }
    return wrap_result(status, result);
}

PyObject *get_item(PyObject *self, PyObject *object) {
    subscript key;
    PyObject *result = read_subscript(&key, tensor_of(self), &object) ? take_selection(&key) : NULL;
    release_subscript(&key);
    return result;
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

/* The values may be of any device and dtype, as for an assignment through a view. */
static bool put_at_indices(subscript *key, const clt_tensor *values) {
    clt_tensor *placed = NULL;
    if (!place_tensor(&placed, values, clt_context_of(key->view)))
        return false;
    clt_tensor *cast = NULL;
    clt_status status = CLT_OK;
    if (clt_dtype_of(placed) != clt_dtype_of(key->view))
        CALL_WITHOUT_GIL_IF(may_take_long(key), status,
                            clt_cast(&cast, placed, clt_dtype_of(key->view)));
    if (status == CLT_OK)
        CALL_WITHOUT_GIL_IF(may_take_long(key), status,
                            clt_index_put(&key->view, key->view, key->index_count, key->indices,
                                          cast ? cast : placed, false));
    const bool done = succeeded(status);
    clt_release(cast);
    clt_release(placed);
    return done;
}

/* Unlike copy_, assignment lets the value have extra leading dims of size 1. */
static bool assign_tensor(subscript *key, const clt_tensor *value) {
    int extra = 0;
    while (extra < clt_rank(value) && clt_sizes(value)[extra] == 1)
        extra++;
    clt_tensor *trimmed = NULL;
    const bool done =
        succeeded(
            clt_reshape(&trimmed, value, clt_rank(value) - extra, clt_sizes(value) + extra)) &&
        (key->index_count > 0 ? put_at_indices(key, trimmed) : copy_into(key->view, trimmed));
    clt_release(trimmed);
    return done;
}

static bool assign_number(subscript *key, clt_scalar value) {
    if (key->index_count == 0)
        return fill_with(key->view, value);
    clt_tensor *one = NULL;
    const bool done =
        succeeded(clt_empty(&one, clt_context_of(key->view), clt_dtype_of(key->view), 0, NULL)) &&
        fill_with(one, value) && put_at_indices(key, one);
    clt_release(one);
    return done;
}

static bool assign(subscript *key, PyObject *value) {
    if (is_tensor(value))
        return assign_tensor(key, tensor_of(value));
    clt_scalar scalar;
    const conversion result = to_scalar(&scalar, value);
    if (result != NOT_THAT_KIND)
        return result == CONVERTED && assign_number(key, scalar);
    PyObject *dtype = dtype_object(clt_dtype_of(key->view));
    PyObject *tensor = dtype ? as_host_tensor(value, dtype) : NULL;
    const bool done = tensor && assign_tensor(key, tensor_of(tensor));
    Py_XDECREF(tensor);
    Py_XDECREF(dtype);
    return done;
}

int set_item(PyObject *self, PyObject *object, PyObject *value) {
    if (!value) {
        (void)fail(DTYPE_ERROR, "a tensor's elements cannot be deleted");
        return -1;
    }
    subscript key;
    const bool done = read_subscript(&key, tensor_of(self), &object) && check_may_write(key.view) &&
                      assign(&key, value);
    release_subscript(&key);
    return done ? 0 : -1;
}
