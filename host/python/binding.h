/* What the files of the Python extension share. Unless a comment says otherwise, a function that
 * returns NULL or false has set an exception. */
#ifndef CLT_PYTHON_BINDING_H
#define CLT_PYTHON_BINDING_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <cltensor/cltensor.h>

#define METHOD(function) ((PyCFunction)(void (*)(void))(function))

/* errors.c */
typedef enum {
    ARGUMENT_ERROR,
    SHAPE_ERROR,
    DTYPE_ERROR,
    RANGE_ERROR,
    DIVISION_ERROR,
    MEMORY_ERROR,
    DEVICE_ERROR,
    EXCHANGE_ERROR,
    MISMATCH_ERROR,
    FUSION_ERROR,
    UNSUPPORTED_ERROR,
    ERROR_COUNT
} error_kind;

extern PyObject *error_types[ERROR_COUNT];
#define fail(kind, ...) (PyErr_Format(error_types[kind], __VA_ARGS__), false)

bool init_errors(void);
void raise_status(clt_status status);

static inline bool succeeded(clt_status status) {
    if (status != CLT_OK)
        raise_status(status);
    return status == CLT_OK;
}

/* devices.c */
bool init_devices(PyObject *module);
/* name is a str, or NULL or None for the default. Contexts live as long as the process. */
clt_context *context_named(PyObject *name);
clt_context *host_context(void);

/* The GIL is released between these two if `wanted`. */
PyThreadState *begin_call(bool wanted);
void end_call(PyThreadState *state);
#define CALL(wanted, status, call)                           \
    do {                                                     \
        PyThreadState *const released_ = begin_call(wanted); \
        (status) = (call);                                   \
        end_call(released_);                                 \
    } while (0)

/* Whether work on this many elements may take long enough to be worth releasing the GIL. */
static inline bool takes_long(const clt_context *context, double elements) {
    return elements > 1 << 16 || clt_context_device(context)->kind != CLT_DEVICE_HOST;
}

/* dtypes.c */
bool init_dtypes(PyObject *module);
PyObject *dtype_object(clt_dtype dtype);
/* Returns false, with no exception, if the object is not a dtype. */
bool is_dtype(PyObject *object, clt_dtype *dtype);

/* values.c. The first three set no exception for an object of another kind. */
typedef enum { NOT_THAT_KIND, CONVERTED, FAILED } conversion;
conversion to_scalar(clt_scalar *scalar, PyObject *object);
conversion to_flag(bool *flag, PyObject *value);
conversion to_integer(int64_t *integer, PyObject *object);

typedef struct {
    size_t count;
    int64_t *values; /* `few`, or memory that free_integers frees */
    int64_t few[CLT_MAX_RANK];
} integer_list;

conversion items_to_integers(integer_list *list, PyObject *const *items, Py_ssize_t count);
/* From a list or a tuple. */
conversion to_integers(integer_list *list, PyObject *object);
/* The same, with CLT_KEEP_SIZE for each None. */
conversion to_integers_or_nones(integer_list *list, PyObject *object);
void free_integers(integer_list *list);

/* Whether it is an array or a tensor of any library. NumPy's scalars are not. */
bool is_array(PyObject *object);
/* cltensor.asarray(object, dtype, "host"). dtype is None to keep the object's own. */
PyObject *as_host_tensor(PyObject *object, PyObject *dtype);

/* These two are converters for PyArg_Parse's O&. */
int scalar_converter(PyObject *object, void *scalar);
int dtype_converter(PyObject *object, void *dtype);

PyObject *from_scalar(clt_scalar scalar);
PyObject *tuple_of_integers(int count, const int64_t *values);

/* tensor.c */
typedef struct {
    PyObject ob_base;
    clt_tensor *tensor;
    PyObject *weak_references;
} tensor_object;

extern PyTypeObject *tensor_type;
bool init_tensor(PyObject *module);
/* Takes the handle over, even if it fails. */
PyObject *wrap_tensor(clt_tensor *tensor);
PyObject *wrap_result(clt_status status, clt_tensor *tensor);
/* Another handle to the same view. */
clt_status alias_tensor(clt_tensor **alias, const clt_tensor *tensor);

static inline bool is_tensor(PyObject *object) {
    return Py_IS_TYPE(object, tensor_type);
}

static inline clt_tensor *tensor_of(PyObject *object) {
    return ((tensor_object *)object)->tensor;
}

/* indexing.c: the tensor's slots. */
PyObject *get_item(PyObject *self, PyObject *key);
int set_item(PyObject *self, PyObject *key, PyObject *value);

/* ops.c */
bool init_ops(PyObject *module);
/* Whether the op is a method of Tensor as well as a function of the module. */
bool is_tensor_method(const clt_op *op);

static inline bool is_required(const clt_param *param) {
    return param->default_text == NULL;
}

/* op_table.c */
bool init_op_table(PyObject *module);

/* operators.c. The slots end with one of zeros. */
PyTypeObject *new_type_with_operators(const char *name, size_t size, const PyType_Slot *own_slots);

/* fuse.c. A stand-in is for an argument or a view of one, which is `tensor`, or else for `node`. */
typedef struct {
    PyObject ob_base;
    uint64_t serial; /* of the call that made it */
    clt_node node;
    PyObject *tensor;
} traced_object;

extern PyTypeObject *traced_type;
bool init_fuse(PyObject *module);
PyObject *call_fused(PyObject *module, PyObject *arguments);
PyObject *wrap_stand_ins(PyObject *module, PyObject *object);
/* The same object with a stand-in for each tensor, also inside lists, tuples and dicts. */
PyObject *stand_in_for(PyObject *object);
/* Refuses a tensor that this thread's fused function has read, since its ops run only later. */
bool may_write_to(const clt_tensor *tensor);

static inline bool is_traced(PyObject *object) {
    return Py_IS_TYPE(object, traced_type);
}

/* create.c */
bool init_constructors(PyObject *module);

/* compare.c */
PyObject *compare_tensors(PyObject *module, PyObject *args);

/* dlpack.c */
PyObject *export_dlpack(PyObject *self, PyObject *args, PyObject *keywords);
PyObject *dlpack_device(PyObject *self, PyObject *unused);
PyObject *import_dlpack(PyObject *module, PyObject *capsule);

#endif
