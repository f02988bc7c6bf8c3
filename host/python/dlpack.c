/* Shares host memory with other libraries, in both directions. */
#include "binding.h"
#include "dlpack_abi.h"

static const char legacy_name[] = "dltensor";
static const char versioned_name[] = "dltensor_versioned";

static const uint8_t type_codes[CLT_DTYPE_COUNT] = {
    [CLT_BOOL] = DL_BOOL,      [CLT_UINT8] = DL_UINT,    [CLT_UINT16] = DL_UINT,
    [CLT_UINT32] = DL_UINT,    [CLT_UINT64] = DL_UINT,   [CLT_INT8] = DL_INT,
    [CLT_INT16] = DL_INT,      [CLT_INT32] = DL_INT,     [CLT_INT64] = DL_INT,
    [CLT_FLOAT16] = DL_FLOAT,  [CLT_FLOAT32] = DL_FLOAT, [CLT_FLOAT64] = DL_FLOAT,
    [CLT_BFLOAT16] = DL_BFLOAT};

static void release_legacy(void *managed) {
    if (((dl_legacy *)managed)->deleter)
        ((dl_legacy *)managed)->deleter(managed);
}

static void release_versioned(void *managed) {
    if (((dl_versioned *)managed)->deleter)
        ((dl_versioned *)managed)->deleter(managed);
}

static void delete_legacy(dl_legacy *self) {
    clt_release(self->owner);
    free(self);
}

static void delete_versioned(dl_versioned *self) {
    clt_release(self->owner);
    free(self);
}

/* A consumer that takes ownership renames the capsule, and then there is nothing to release
 * here. */
static void destroy_capsule(PyObject *capsule) {
    if (PyCapsule_IsValid(capsule, versioned_name))
        release_versioned(PyCapsule_GetPointer(capsule, versioned_name));
    else if (PyCapsule_IsValid(capsule, legacy_name))
        release_legacy(PyCapsule_GetPointer(capsule, legacy_name));
}

/* Makes a capsule that owns the host tensor. If that fails, it releases the tensor. */
static PyObject *make_capsule(clt_tensor *tensor, bool versioned, uint64_t flags) {
    const clt_dtype dtype = clt_dtype_of(tensor);
    dl_tensor description = {.device_type = DL_CPU,
                             .rank = clt_rank(tensor),
                             .type_code = type_codes[dtype],
                             .bits = 8 * clt_dtype_size(dtype),
                             .lanes = 1,
                             .shape = (int64_t *)clt_sizes(tensor),
                             .strides = (int64_t *)clt_strides(tensor)};
    (void)clt_data(&description.data, tensor);
    void *managed = malloc(sizeof(dl_versioned));
    if (!managed) {
        clt_release(tensor);
        return PyErr_NoMemory();
    }
    if (versioned)
        *(dl_versioned *)managed =
            (dl_versioned){1, 0, tensor, delete_versioned, flags, description};
    else
        *(dl_legacy *)managed = (dl_legacy){description, tensor, delete_legacy};
    PyObject *capsule =
        PyCapsule_New(managed, versioned ? versioned_name : legacy_name, destroy_capsule);
    if (!capsule) {
        clt_release(tensor);
        free(managed);
    }
    return capsule;
}

/* Reads a tuple of two integers. If the object is None, the pair keeps its values. */
static bool read_pair(long pair[2], PyObject *object, const char *name) {
    if (object == Py_None ||
        (PyTuple_Check(object) && PyArg_ParseTuple(object, "ll", &pair[0], &pair[1])))
        return true;
    PyErr_Clear();
    return fail(DTYPE_ERROR, "__dlpack__: %s must be None or a tuple of two integers, not %R", name,
                object);
}

static bool check_destination(PyObject *dl_device, PyObject *stream) {
    long device[2] = {DL_CPU, 0};
    if (!read_pair(device, dl_device, "dl_device"))
        return false;
    if (device[0] != DL_CPU || device[1] != 0)
        return fail(EXCHANGE_ERROR,
                    "__dlpack__: dl_device is %R, but a tensor can be exported only to the host, "
                    "which is (1, 0)",
                    dl_device);
    if (stream != Py_None)
        return fail(ARGUMENT_ERROR,
                    "__dlpack__: stream must be None, since the host has no streams");
    return true;
}

static bool decide_copy(bool *copies, PyObject *copy, bool must_copy) {
    *copies = must_copy;
    if (copy == Py_None)
        return true;
    const conversion result = to_flag(copies, copy);
    if (result == NOT_THAT_KIND)
        return fail(DTYPE_ERROR, "__dlpack__: copy must be True, False or None, not %R", copy);
    if (result == FAILED)
        return false;
    if (must_copy && !*copies)
        return fail(EXCHANGE_ERROR, "__dlpack__: this tensor can be exported only as a copy");
    return true;
}

PyObject *export_dlpack(PyObject *self, PyObject *args, PyObject *keywords) {
    PyObject *stream = Py_None;
    PyObject *max_version = Py_None;
    PyObject *device = Py_None;
    PyObject *copy = Py_None;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "|$OOOO:__dlpack__",
                                     (char *[]){"stream", "max_version", "dl_device", "copy", NULL},
                                     &stream, &max_version, &device, &copy))
        return NULL;
    const clt_tensor *tensor = tensor_of(self);
    clt_context *host = host_context();
    long version[2] = {0, 0};
    if (!host || !read_pair(version, max_version, "max_version") ||
        !check_destination(device, stream))
        return NULL;
    const bool versioned = version[0] >= 1;
    /* The legacy struct cannot say that memory is read-only. */
    const bool must_copy =
        clt_context_of(tensor) != host || (clt_is_read_only(tensor) && !versioned);
    bool copies = false;
    if (!decide_copy(&copies, copy, must_copy))
        return NULL;
    clt_tensor *exported = NULL;
    clt_status status = CLT_OK;
    CALL_WITHOUT_GIL_IF(copies, status,
                        copies ? clt_to_context(&exported, tensor, host)
                               : alias_tensor(&exported, tensor));
    if (!succeeded(status))
        return NULL;
    if (copies)
        return make_capsule(exported, versioned, DL_IS_COPIED);
    return make_capsule(exported, versioned, clt_is_read_only(tensor) ? DL_READ_ONLY : 0);
}

/* A consumer takes this to be where the capsule's data will lie, and that is always the host. */
PyObject *dlpack_device(PyObject *Py_UNUSED(self), PyObject *Py_UNUSED(unused)) {
    return Py_BuildValue("ii", DL_CPU, 0);
}

static bool find_dtype(clt_dtype *dtype, const dl_tensor *source) {
    if (source->device_type != DL_CPU && source->device_type != DL_CUDA_HOST)
        return fail(EXCHANGE_ERROR, "the data is not in host memory; move it there first");
    for (clt_dtype candidate = 0; candidate < CLT_DTYPE_COUNT; candidate++) {
        if (type_codes[candidate] == source->type_code &&
            8 * clt_dtype_size(candidate) == source->bits && source->lanes == 1) {
            *dtype = candidate;
            return true;
        }
    }
    return fail(DTYPE_ERROR, "cltensor has no dtype for DLPack's type code %d with %d bits",
                source->type_code, source->bits);
}

static bool can_be_viewed(const dl_tensor *source, const char *data) {
    for (int dim = 0; source->strides && dim < source->rank; dim++) {
        if (source->strides[dim] < 0)
            return false;
    }
    return (uintptr_t)data % (source->bits / 8) == 0;
}

/* Copies data that is misaligned or has negative strides, which a tensor cannot have. */
static clt_status copy_strided(clt_tensor **result, clt_context *host, clt_dtype dtype,
                               const dl_tensor *source, const char *data) {
    const clt_status status = clt_empty(result, host, dtype, source->rank, source->shape);
    void *elements = NULL;
    if (status != CLT_OK || clt_data(&elements, *result) != CLT_OK)
        return status;
    const int64_t *strides = source->strides ? source->strides : clt_strides(*result);
    const int64_t size = source->bits / 8;
    const int64_t count = clt_numel(*result);
    int64_t position[CLT_MAX_RANK] = {0};
    int64_t offset = 0;
    for (int64_t i = 0; i < count; i++) {
        memcpy((char *)elements + i * size, data + offset * size, (size_t)size);
        /* Step to the next position in row-major order, carrying into the dims before. */
        for (int dim = source->rank - 1; dim >= 0; dim--) {
            offset += strides[dim];
            position[dim]++;
            if (position[dim] < source->shape[dim])
                break;
            offset -= position[dim] * strides[dim];
            position[dim] = 0;
        }
    }
    return CLT_OK;
}

PyObject *import_dlpack(PyObject *Py_UNUSED(module), PyObject *capsule) {
    clt_context *host = host_context();
    if (!host)
        return NULL;
    const bool versioned = PyCapsule_IsValid(capsule, versioned_name);
    if (!versioned && !PyCapsule_IsValid(capsule, legacy_name)) {
        (void)fail(EXCHANGE_ERROR, "expected a DLPack capsule that has not been used");
        return NULL;
    }
    void *managed = PyCapsule_GetPointer(capsule, versioned ? versioned_name : legacy_name);
    if (!managed)
        return NULL;
    const dl_versioned *as_versioned = versioned ? managed : NULL;
    if (as_versioned && as_versioned->major != 1) {
        (void)fail(EXCHANGE_ERROR, "DLPack version %u is not supported", as_versioned->major);
        return NULL;
    }
    const dl_tensor *source =
        as_versioned ? &as_versioned->tensor : &((dl_legacy *)managed)->tensor;
    clt_dtype dtype = CLT_FLOAT32;
    if (!find_dtype(&dtype, source))
        return NULL;
    const clt_host_memory memory = {(char *)source->data + source->byte_offset, source->strides,
                                    as_versioned && (as_versioned->flags & DL_READ_ONLY),
                                    as_versioned ? release_versioned : release_legacy, managed};
    const bool shares = can_be_viewed(source, memory.data);
    clt_tensor *tensor = NULL;
    clt_status status = CLT_OK;
    CALL_WITHOUT_GIL_IF(!shares, status,
                        shares
                            ? clt_wrap(&tensor, host, dtype, source->rank, source->shape, &memory)
                            : copy_strided(&tensor, host, dtype, source, memory.data));
    if (status == CLT_OK && shares)
        PyCapsule_SetName(capsule, as_versioned ? "used_dltensor_versioned" : "used_dltensor");
    return wrap_result(status, tensor);
}
