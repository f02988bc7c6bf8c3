/* What the files of the Python extension share. Unless a comment says otherwise, a function that
 * returns NULL or false has set an exception. */
#ifndef CLT_PYTHON_BINDING_H
#define CLT_PYTHON_BINDING_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <cltensor/cltensor.h>

/* Casts a C function of any calling convention to the type that PyMethodDef holds. */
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
    DRIVER_WARNING,
    ERROR_COUNT
} error_kind;

extern PyObject *error_types[ERROR_COUNT];
/* Raises the exception of that error_kind, and has the value false. */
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
/* name is a str or a torch.device, or NULL or None for the default. Contexts live as long as the
 * process. */
clt_context *context_named(PyObject *name);
clt_context *host_context(void);

/* If `wanted`, the first of these releases the GIL and the second takes it back. */
PyThreadState *release_gil_if(bool wanted);
void restore_gil(PyThreadState *state);
/* Sets status to the result of a library call, which runs without the GIL if `wanted`. */
#define CALL_WITHOUT_GIL_IF(wanted, status, call)                \
    do {                                                         \
        PyThreadState *const released_ = release_gil_if(wanted); \
        (status) = (call);                                       \
        restore_gil(released_);                                  \
    } while (0)

/* Whether work on this many elements may take long enough to be worth releasing the GIL. */
static inline bool takes_long(const clt_context *context, double elements) {
    return elements > 1 << 16 || clt_context_device(context)->kind != CLT_DEVICE_HOST;
}

/* dtypes.c */
bool init_dtypes(PyObject *module);
PyObject *dtype_object(clt_dtype dtype);

/* values.c. A conversion sets an exception only if it returns FAILED. */
typedef enum { NOT_THAT_KIND, CONVERTED, FAILED } conversion;
conversion to_scalar(clt_scalar *scalar, PyObject *object);
/* The same, but as in PyTorch a 0-dim tensor can stand for the number. */
conversion to_number(clt_scalar *scalar, PyObject *object);
conversion to_flag(bool *flag, PyObject *value);
conversion to_integer(int64_t *integer, PyObject *object);
/* Takes PyTorch's and NumPy's dtypes too. It is in dtypes.c. */
conversion to_dtype(clt_dtype *dtype, PyObject *object);

typedef struct {
    size_t count;
    int64_t *values; /* points to inline_values, or to memory that free_integers frees */
    int64_t inline_values[CLT_MAX_RANK];
} integer_list;

conversion items_to_integers(integer_list *list, PyObject *const *items, Py_ssize_t count);
/* Converts a list or a tuple. */
conversion to_integers(integer_list *list, PyObject *object);
/* Converts a list or a tuple whose items may be None, which becomes CLT_KEEP_SIZE. */
conversion to_integers_or_nones(integer_list *list, PyObject *object);
void free_integers(integer_list *list);

/* Whether the object is an array or a tensor of any library. NumPy's scalars are not. */
bool is_array(PyObject *object);
/* Whether the object's type has this full name, such as "torch.device". */
bool has_type_named(PyObject *object, const char *name);
/* Calls cltensor.asarray(object, dtype, "host"). dtype is None to keep the object's own. */
PyObject *as_host_tensor(PyObject *object, PyObject *dtype);

/* These two are converters for PyArg_Parse's O&. */
int scalar_converter(PyObject *object, void *scalar);
int dtype_converter(PyObject *object, void *dtype);

PyObject *scalar_to_python(clt_scalar scalar);
PyObject *tuple_of_integers(int count, const int64_t *values);

/* tensor.c */
typedef struct {
    PyObject ob_base;
    clt_tensor *tensor;
    PyObject *weak_references;
} tensor_object;

extern PyTypeObject *tensor_type;
bool init_tensor(PyObject *module);
/* Makes a Tensor that owns the handle. If that fails, it releases the handle. */
PyObject *wrap_tensor(clt_tensor *tensor);
/* Wraps the tensor if status is CLT_OK, and otherwise raises the library's error. */
PyObject *wrap_result(clt_status status, clt_tensor *tensor);
/* Makes another handle to the same view of the same storage. */
clt_status alias_tensor(clt_tensor **alias, const clt_tensor *tensor);

static inline bool is_tensor(PyObject *object) {
    return Py_IS_TYPE(object, tensor_type);
}

static inline clt_tensor *tensor_of(PyObject *object) {
    return ((tensor_object *)object)->tensor;
}

/* indexing.c. These are Tensor's __getitem__ and __setitem__. */
PyObject *get_item(PyObject *self, PyObject *object);
int set_item(PyObject *self, PyObject *object, PyObject *value);

/* ops.c */
bool init_ops(PyObject *module);
/* Whether the op is a method of Tensor as well as a function of the module. */
bool is_tensor_method(const clt_op *op);

static inline bool is_required(const clt_param *param) {
    return param->default_text == NULL;
}

/* op_table.c */
bool init_op_table(PyObject *module);

/* operators.c. Makes a type with Python's operators and own_slots, whose last entry is all
 * zeros. */
PyTypeObject *new_type_with_operators(const char *name, size_t size, const PyType_Slot *own_slots);

/* fuse.c */

/* A fused function is traced: it is called with a tracer in place of each tensor, and an op on a
 * tracer adds a node to an expression instead of running. A tracer stands either for one of the
 * function's arguments or a view of one, or for a value that the expression computes. */
typedef struct {
    PyObject ob_base;
    uint64_t trace_id; /* identifies the call of the fused function that made it */
    clt_node node;     /* the computed value, or CLT_NO_NODE */
    PyObject *tensor;  /* the argument or the view, or NULL */
} tracer_object;

extern PyTypeObject *tracer_type;
bool init_fuse(PyObject *module);
PyObject *call_fused(PyObject *module, PyObject *arguments);
PyObject *replace_with_tracers(PyObject *module, PyObject *object);
/* Returns the object with a tracer in place of each tensor, also inside lists, tuples and dicts. */
PyObject *with_tracers(PyObject *object);
/* Refuses a write to a tensor that the function being traced has read. The recorded ops run after
 * the function returns, so they would see the new contents. */
bool check_may_write(const clt_tensor *tensor);

static inline bool is_tracer(PyObject *object) {
    return Py_IS_TYPE(object, tracer_type);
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
