/* Keeps one context for each device, finds it by name, and waits for its work when Python exits. */
#include "opencl.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum { MAX_DEVICES = 128 };

/* A dict from each device name that has been used, and None for the default, to an index of
 * `opened`. */
static PyObject *index_by_name;
static struct {
    clt_context *context;
    pid_t process; /* the one that opened it; a forked child must not use its parent's device */
} opened[MAX_DEVICES];
static Py_ssize_t opened_count;
static atomic_int calls_without_gil;

PyThreadState *release_gil_if(bool wanted) {
    if (!wanted)
        return NULL;
    calls_without_gil++;
    return PyEval_SaveThread();
}

void restore_gil(PyThreadState *state) {
    if (!state)
        return;
    calls_without_gil--;
    PyEval_RestoreThread(state);
}

static bool remember_name(PyObject *name, Py_ssize_t index) {
    PyObject *number = PyLong_FromSsize_t(index);
    const bool stored = name && number && PyDict_SetItem(index_by_name, name, number) == 0;
    Py_XDECREF(number);
    return stored;
}

/* Takes ownership of a new context, and returns the one to use for its device. Several names can
 * mean one device, so if that device is already open, the new context is released. */
static clt_context *register_context(clt_context *context, PyObject *name) {
    const char *id = clt_context_device(context)->id;
    Py_ssize_t index = 0;
    while (index < opened_count && strcmp(clt_context_device(opened[index].context)->id, id) != 0)
        index++;
    if (index == MAX_DEVICES) {
        clt_context_release(context);
        (void)fail(DEVICE_ERROR, "at most %d devices and adopted queues can be open", MAX_DEVICES);
        return NULL;
    }
    PyObject *id_name = PyUnicode_FromString(id);
    if (index < opened_count) {
        clt_context_release(context);
    } else {
        opened[opened_count].context = context;
        opened[opened_count].process = getpid();
        opened_count++;
    }
    const bool stored = remember_name(id_name, index) && (!name || remember_name(name, index));
    Py_XDECREF(id_name);
    return stored ? opened[index].context : NULL;
}

static int issue_warning(void *report) {
    const int result = PyErr_WarnFormat(
        error_types[DRIVER_WARNING], 1,
        "%s. CLT_LOG=1 shows any others, and CLT_STRICT=1 makes them errors", report);
    free(report);
    return result;
}

/* The library calls this without the GIL, so the warning is left for the interpreter to issue. */
static void warn_once(const char *report, void *Py_UNUSED(data)) {
    static atomic_bool has_warned;
    if (atomic_exchange(&has_warned, true))
        return;
    char *copy = strdup(report);
    if (!copy || Py_AddPendingCall(issue_warning, copy) != 0) {
        free(copy);
        has_warned = false;
    }
}

static clt_context *open_context(PyObject *name) {
    const char *text = name == Py_None ? NULL : PyUnicode_AsUTF8(name);
    if (!text && name != Py_None)
        return NULL;
    const clt_context_options options = {.device = text, .on_rejection = warn_once};
    clt_context *context = NULL;
    clt_status status = CLT_OK;
    CALL_WITHOUT_GIL_IF(true, status, clt_context_create(&context, &options));
    return succeeded(status) ? register_context(context, name) : NULL;
}

/* This holds the GIL, so that two threads cannot adopt one queue twice. */
clt_context *context_on_queue(struct _cl_command_queue *queue) {
    for (Py_ssize_t i = 0; i < opened_count; i++) {
        clt_opencl_handles handles;
        if (clt_opencl_handles_of(&handles, opened[i].context) == CLT_OK && handles.queue == queue)
            return opened[i].context;
    }
    clt_context *context = NULL;
    if (!succeeded(
            clt_opencl_adopt(&context, queue, &(clt_context_options){.on_rejection = warn_once})))
        return NULL;
    return register_context(context, NULL);
}

/* name is a str or None. */
static clt_context *find_or_open(PyObject *name) {
    PyObject *index = PyDict_GetItemWithError(index_by_name, name);
    if (index)
        return opened[PyLong_AsSsize_t(index)].context;
    return PyErr_Occurred() ? NULL : open_context(name);
}

clt_context *context_named(PyObject *name) {
    if (!name || name == Py_None || PyUnicode_Check(name))
        return find_or_open(name ? name : Py_None);
    if (!has_type_named(name, "torch.device")) {
        (void)fail(DTYPE_ERROR, "device must be a string such as 'host' or 'opencl', not %R", name);
        return NULL;
    }
    PyObject *kind = PyObject_GetAttrString(name, "type");
    clt_context *context = kind ? find_or_open(kind) : NULL;
    Py_XDECREF(kind);
    return context;
}

clt_context *host_context(void) {
    static clt_context *host;
    if (host)
        return host;
    PyObject *name = PyUnicode_FromString("host");
    if (name)
        host = context_named(name);
    Py_XDECREF(name);
    return host;
}

/* Reads an optional `device`. *context is NULL if the call is for all devices. */
static bool read_one_or_all(clt_context **context, PyObject *args, PyObject *keywords,
                            const char *format) {
    PyObject *name = Py_None;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, format, (char *[]){"device", NULL}, &name))
        return false;
    *context = name == Py_None ? NULL : context_named(name);
    return *context || name == Py_None;
}

/* Waits for the first `count` open devices, and returns the last error if there is any. The count
 * is a parameter because opened_count may be read only with the GIL. */
static clt_status synchronize_all(Py_ssize_t count) {
    clt_status status = CLT_OK;
    for (Py_ssize_t i = 0; i < count; i++) {
        if (opened[i].process != getpid())
            continue;
        const clt_status device_status = clt_synchronize(opened[i].context);
        if (device_status != CLT_OK)
            status = device_status;
    }
    return status;
}

static PyObject *synchronize(PyObject *Py_UNUSED(module), PyObject *args, PyObject *keywords) {
    clt_context *context = NULL;
    if (!read_one_or_all(&context, args, keywords, "|O:synchronize"))
        return NULL;
    const Py_ssize_t count = opened_count;
    clt_status status = CLT_OK;
    CALL_WITHOUT_GIL_IF(!context || takes_long(context, 0), status,
                        context ? clt_synchronize(context) : synchronize_all(count));
    return succeeded(status) ? Py_NewRef(Py_None) : NULL;
}

static void trim_all(Py_ssize_t count) {
    for (Py_ssize_t i = 0; i < count; i++)
        clt_context_trim(opened[i].context);
}

static PyObject *empty_cache(PyObject *Py_UNUSED(module), PyObject *args, PyObject *keywords) {
    clt_context *context = NULL;
    if (!read_one_or_all(&context, args, keywords, "|O:empty_cache"))
        return NULL;
    const Py_ssize_t count = opened_count;
    PyThreadState *released = release_gil_if(true);
    if (context)
        clt_context_trim(context);
    else
        trim_all(count);
    restore_gil(released);
    Py_RETURN_NONE;
}

static PyObject *stats(PyObject *Py_UNUSED(module), PyObject *args, PyObject *keywords) {
    PyObject *name = Py_None;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "|O:stats", (char *[]){"device", NULL}, &name))
        return NULL;
    clt_context *context = context_named(name);
    if (!context)
        return NULL;
    const clt_stats counters = clt_context_stats(context);
#define COUNTER(name) #name, (unsigned long long)counters.name
    return Py_BuildValue("{sKsKsKsKsKsKsKsKsKsKsKsK}", COUNTER(launches), COUNTER(compiles),
                         COUNTER(cache_hits), COUNTER(fallbacks), COUNTER(bytes_copied),
                         COUNTER(allocations), COUNTER(bytes_live), COUNTER(bytes_peak),
                         COUNTER(bytes_pooled), COUNTER(probes), COUNTER(rejected_kernels),
                         COUNTER(checked_ops));
}

static PyObject *describe_device(const clt_device_info *device) {
#define FLAG(name) #name, device->name ? Py_True : Py_False
    return Py_BuildValue("{sssNsNsssisKsOsOsOsOsz}", "id", device->id, "name",
                         PyUnicode_DecodeFSDefault(device->name), "driver",
                         PyUnicode_DecodeFSDefault(device->driver), "kind",
                         clt_device_kind_name(device->kind), "compute_units", device->compute_units,
                         "memory_bytes", (unsigned long long)device->memory_bytes, FLAG(float64),
                         FLAG(denormals), FLAG(exact_division), FLAG(integrated), "unusable",
                         device->unusable);
}

static PyObject *devices(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused)) {
    clt_device_info found[MAX_DEVICES];
    size_t count = 0;
    clt_status status = CLT_OK;
    CALL_WITHOUT_GIL_IF(true, status, clt_list_devices(found, MAX_DEVICES, &count));
    PyObject *list = succeeded(status) ? PyList_New(0) : NULL;
    for (size_t i = 0; list && i < count && i < MAX_DEVICES; i++) {
        PyObject *entry = describe_device(&found[i]);
        if (!entry || PyList_Append(list, entry) != 0)
            Py_CLEAR(list);
        Py_XDECREF(entry);
    }
    return list;
}

static PyObject *copy_rate(PyObject *Py_UNUSED(module), PyObject *args, PyObject *keywords) {
    Py_ssize_t footprint = 0;
    PyObject *name = Py_None;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "n|O:copy_rate",
                                     (char *[]){"footprint", "device", NULL}, &footprint, &name))
        return NULL;
    clt_context *context = context_named(name);
    if (!context)
        return NULL;
    if (footprint < 0) {
        (void)fail(ARGUMENT_ERROR, "copy_rate: footprint is negative");
        return NULL;
    }
    double rate = 0;
    clt_status status = CLT_OK;
    CALL_WITHOUT_GIL_IF(true, status, clt_measure_copy_rate(&rate, context, (size_t)footprint));
    return succeeded(status) ? PyFloat_FromDouble(rate) : NULL;
}

/* Some drivers crash if the process exits while they have work queued. An atexit handler in Python
 * waits for the queues, and this runs after it, to wait for work from later handlers and from
 * daemon threads. By now no thread can start a new call. */
static void finish_all_work(void) {
    while (calls_without_gil > 0)
        usleep(1000);
    (void)synchronize_all(opened_count);
}

/* A forked child has none of its parent's other threads, so it must not wait for their calls. */
static void forget_other_threads(void) {
    calls_without_gil = 0;
}

static PyMethodDef functions[] = {
    {"synchronize", METHOD(synchronize), METH_VARARGS | METH_KEYWORDS,
     "synchronize(device=None)\n--\n\nWait for the ops queued on a device, or on all devices."},
    {"empty_cache", METHOD(empty_cache), METH_VARARGS | METH_KEYWORDS,
     "empty_cache(device=None)\n--\n\nFree the buffers that a device, or each device, keeps for "
     "reuse."},
    {"stats", METHOD(stats), METH_VARARGS | METH_KEYWORDS,
     "stats(device=None)\n--\n\nA device's counters: launches, compiles, bytes and so on."},
    {"devices", devices, METH_NOARGS, "devices()\n--\n\nDescribe the host and each OpenCL device."},
    {"copy_rate", METHOD(copy_rate), METH_VARARGS | METH_KEYWORDS,
     "copy_rate(footprint, device=None)\n--\n\n"
     "Measure the bytes read plus written per second by a copy that touches footprint bytes."},
    {0},
};

bool init_devices(PyObject *module) {
    index_by_name = PyDict_New();
    (void)Py_AtExit(finish_all_work);
    (void)pthread_atfork(NULL, NULL, forget_other_threads);
    return index_by_name && init_opencl() && PyModule_AddFunctions(module, functions) == 0;
}
