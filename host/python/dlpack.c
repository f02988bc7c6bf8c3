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

/* A consumer renames the capsule when it takes over. */
static void destroy_capsule(PyObject *capsule) {
    if (PyCapsule_IsValid(capsule, versioned_name))
        release_versioned(PyCapsule_GetPointer(capsule, versioned_name));
    else if (PyCapsule_IsValid(capsule, legacy_name))
        release_legacy(PyCapsule_GetPointer(capsule, legacy_name));
}

/* Takes the host tensor over. */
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
    if (managed && versioned)
        *(dl_versioned *)managed =
            (dl_versioned){1, 0, tensor, delete_versioned, flags, description};
    else if (managed)
        *(dl_legacy *)managed = (dl_legacy){description, tensor, delete_legacy};
    PyObject *capsule =
        managed ? PyCapsule_New(managed, versioned ? versioned_name : legacy_name, destroy_capsule)
                : PyErr_NoMemory();
    if (!capsule) {
        clt_release(tensor);
        free(managed);
    }
    return capsule;
}

/* The first of a pair of integers, `absent` for None, or -1. */
static long first_of_pair(PyObject *pair, long absent) {
    long first = absent;
    long second = 0;
    if (pair != Py_None &&
        !(PyTuple_Check(pair) && PyArg_ParseTuple(pair, "ll", &first, &second))) {
        PyErr_Clear();
        return -1;
    }
    return first;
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
    if (!host)
        return NULL;
    const bool versioned = first_of_pair(max_version, 0) >= 1;
    /* The legacy struct cannot say that memory is read-only. */
    const bool must_copy =
        clt_context_of(tensor) != host || (clt_is_read_only(tensor) && !versioned);
    if (first_of_pair(device, DL_CPU) != DL_CPU || (must_copy && copy == Py_False)) {
        (void)fail(EXCHANGE_ERROR, "this tensor can be exported only to the host%s",
                   must_copy ? ", and only as a copy" : "");
        return NULL;
    }
    const bool copies = must_copy || copy == Py_True;
    clt_tensor *exported = NULL;
    clt_status status = CLT_OK;
    CALL(copies, status,
         copies ? clt_to_context(&exported, tensor, host) : alias_tensor(&exported, tensor));
    if (!succeeded(status))
        return NULL;
    return make_capsule(exported, versioned,
                        copies                     ? DL_IS_COPIED
                        : clt_is_read_only(tensor) ? DL_READ_ONLY
                                                   : 0);
}

PyObject *dlpack_device(PyObject *self, PyObject *Py_UNUSED(unused)) {
    const char *number = strchr(clt_context_device(clt_context_of(tensor_of(self)))->id, ':');
    return Py_BuildValue("il", number ? DL_OPENCL : DL_CPU,
                         number ? strtol(number + 1, NULL, 10) : 0);
}

static bool find_dtype(clt_dtype *dtype, const dl_tensor *source) {
    if (source->device_type != DL_CPU && source->device_type != DL_CUDA_HOST)
        return fail(EXCHANGE_ERROR, "the data is not in host memory; move it there first");
    for (*dtype = 0; *dtype < CLT_DTYPE_COUNT; ++*dtype) {
        if (type_codes[*dtype] == source->type_code && 8 * clt_dtype_size(*dtype) == source->bits &&
            source->lanes == 1)
            return true;
    }
    return fail(DTYPE_ERROR, "cltensor has no dtype for DLPack's type code %d with %d bits",
                source->type_code, source->bits);
}

static bool can_be_viewed(const dl_tensor *source, const char *data) {
    bool can = (uintptr_t)data % (source->bits / 8) == 0;
    for (int dim = 0; source->strides && dim < source->rank; dim++)
        can &= source->strides[dim] >= 0;
    return can;
}

/* For negative strides and misaligned data, which a tensor cannot have. */
static clt_status gather(clt_tensor **result, clt_context *host, clt_dtype dtype,
                         const dl_tensor *source, const char *data) {
    const clt_status status = clt_empty(result, host, dtype, source->rank, source->shape);
    void *elements = NULL;
    if (status != CLT_OK || clt_data(&elements, *result) != CLT_OK)
        return status;
    const int64_t *strides = source->strides ? source->strides : clt_strides(*result);
    const int64_t size = source->bits / 8;
    const int64_t count = clt_numel(*result);
    int64_t position[CLT_MAX_RANK] = {0};
    for (int64_t i = 0, offset = 0; i < count; i++) {
        memcpy((char *)elements + i * size, data + offset * size, (size_t)size);
        for (int dim = source->rank - 1; dim >= 0; dim--) {
            offset += strides[dim];
            if (++position[dim] < source->shape[dim])
                break;
            offset -= position[dim] * strides[dim];
            position[dim] = 0;
        }
    }
    return CLT_OK;
}

PyObject *import_dlpack(PyObject *Py_UNUSED(module), PyObject *capsule) {
    clt_context *host = host_context();
    const bool versioned = PyCapsule_IsValid(capsule, versioned_name);
    if (!host || !(versioned || PyCapsule_IsValid(capsule, legacy_name) ||
                   fail(EXCHANGE_ERROR, "expected a DLPack capsule that has not been used")))
        return NULL;
    void *managed = PyCapsule_GetPointer(capsule, versioned ? versioned_name : legacy_name);
    if (!managed)
        return NULL;
    const dl_versioned *modern = versioned ? managed : NULL;
    if (modern && modern->major != 1) {
        (void)fail(EXCHANGE_ERROR, "DLPack version %u is not supported", modern->major);
        return NULL;
    }
    const dl_tensor *source = modern ? &modern->tensor : &((dl_legacy *)managed)->tensor;
    clt_dtype dtype = CLT_FLOAT32;
    if (!find_dtype(&dtype, source))
        return NULL;
    const clt_host_memory memory = {(char *)source->data + source->byte_offset, source->strides,
                                    modern && (modern->flags & DL_READ_ONLY),
                                    modern ? release_versioned : release_legacy, managed};
    const bool shares = can_be_viewed(source, memory.data);
    clt_tensor *tensor = NULL;
    clt_status status = CLT_OK;
    CALL(!shares, status,
         shares ? clt_wrap(&tensor, host, dtype, source->rank, source->shape, &memory)
                : gather(&tensor, host, dtype, source, memory.data));
    if (status == CLT_OK && shares)
        PyCapsule_SetName(capsule, modern ? "used_dltensor_versioned" : "used_dltensor");
    return wrap_result(status, tensor);
}
