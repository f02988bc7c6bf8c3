/* One context per device, by name, and what must happen to them at exit. */
#include "opencl.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum { MOST_DEVICES = 128 };

static PyObject *index_by_name;
static struct {
    clt_context *context;
    pid_t process; /* a forked child must leave an inherited device alone */
} opened[MOST_DEVICES];
static Py_ssize_t opened_count;
static atomic_int calls_without_gil;

PyThreadState *begin_call(bool wanted) {
    if (!wanted)
        return NULL;
    calls_without_gil++;
    return PyEval_SaveThread();
}

void end_call(PyThreadState *state) {
    if (!state)
        return;
    calls_without_gil--;
    PyEval_RestoreThread(state);
}

static bool remember(PyObject *name, Py_ssize_t index) {
    PyObject *number = PyLong_FromSsize_t(index);
    const bool stored = name && number && PyDict_SetItem(index_by_name, name, number) == 0;
    Py_XDECREF(number);
    return stored;
}

/* Takes the context over. Several names can mean one device, and its tensors must share a context
 * whichever was used. */
static clt_context *keep_context(clt_context *context, PyObject *name) {
    const char *id = clt_context_device(context)->id;
    Py_ssize_t index = 0;
    while (index < opened_count && strcmp(clt_context_device(opened[index].context)->id, id) != 0)
        index++;
    if (index == MOST_DEVICES) {
        clt_context_release(context);
        (void)fail(DEVICE_ERROR, "at most %d devices and adopted queues can be open", MOST_DEVICES);
        return NULL;
    }
    PyObject *own_name = PyUnicode_FromString(id);
    if (index < opened_count) {
        clt_context_release(context);
    } else {
        opened[opened_count].context = context;
        opened[opened_count++].process = getpid();
    }
    const bool stored = remember(own_name, index) && (!name || remember(name, index));
    Py_XDECREF(own_name);
    return stored ? opened[index].context : NULL;
}

static clt_context *open_context(PyObject *name) {
    const char *text = name == Py_None ? NULL : PyUnicode_AsUTF8(name);
    if (!text && name != Py_None)
        return NULL;
    clt_context *context = NULL;
    clt_status status = CLT_OK;
    CALL(true, status, clt_context_create(&context, &(clt_context_options){.device = text}));
    return succeeded(status) ? keep_context(context, name) : NULL;
}

/* This holds the GIL, so that two threads cannot adopt one queue twice. */
clt_context *context_on_queue(struct _cl_command_queue *queue) {
    for (Py_ssize_t i = 0; i < opened_count; i++) {
        clt_opencl_handles handles;
        if (clt_opencl_handles_of(&handles, opened[i].context) == CLT_OK && handles.queue == queue)
            return opened[i].context;
    }
    clt_context *context = NULL;
    return succeeded(clt_opencl_adopt(&context, queue, NULL)) ? keep_context(context, NULL) : NULL;
}

clt_context *context_named(PyObject *name) {
    name = name ? name : Py_None;
    if (name != Py_None && !PyUnicode_Check(name)) {
        (void)fail(DTYPE_ERROR, "device must be a string such as 'host' or 'opencl', not %R", name);
        return NULL;
    }
    PyObject *index = PyDict_GetItemWithError(index_by_name, name);
    if (index)
        return opened[PyLong_AsSsize_t(index)].context;
    return PyErr_Occurred() ? NULL : open_context(name);
}

clt_context *host_context(void) {
    static clt_context *host;
    PyObject *name = host ? NULL : PyUnicode_FromString("host");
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

static clt_status synchronize_all(Py_ssize_t count) {
    clt_status status = CLT_OK;
    for (Py_ssize_t i = 0; i < count; i++) {
        const clt_status own =
            opened[i].process == getpid() ? clt_synchronize(opened[i].context) : CLT_OK;
        status = own == CLT_OK ? status : own;
    }
    return status;
}

static PyObject *synchronize(PyObject *Py_UNUSED(module), PyObject *args, PyObject *keywords) {
    clt_context *context = NULL;
    if (!read_one_or_all(&context, args, keywords, "|O:synchronize"))
        return NULL;
    const Py_ssize_t count = opened_count;
    clt_status status = CLT_OK;
    CALL(!context || takes_long(context, 0), status,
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
    PyThreadState *released = begin_call(true);
    if (context)
        clt_context_trim(context);
    else
        trim_all(count);
    end_call(released);
    Py_RETURN_NONE;
}

static PyObject *stats(PyObject *Py_UNUSED(module), PyObject *args, PyObject *keywords) {
    PyObject *name = Py_None;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "|O:stats", (char *[]){"device", NULL}, &name))
        return NULL;
    clt_context *context = context_named(name);
    if (!context)
        return NULL;
    const clt_stats now = clt_context_stats(context);
#define COUNTER(name) #name, (unsigned long long)now.name
    return Py_BuildValue("{sKsKsKsKsKsKsKsKsK}", COUNTER(launches), COUNTER(compiles),
                         COUNTER(cache_hits), COUNTER(fallbacks), COUNTER(bytes_copied),
                         COUNTER(allocations), COUNTER(bytes_live), COUNTER(bytes_peak),
                         COUNTER(bytes_pooled));
}

static PyObject *describe(const clt_device_info *device) {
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
    clt_device_info found[MOST_DEVICES];
    size_t count = 0;
    clt_status status = CLT_OK;
    CALL(true, status, clt_list_devices(found, MOST_DEVICES, &count));
    PyObject *list = succeeded(status) ? PyList_New(0) : NULL;
    for (size_t i = 0; list && i < count && i < MOST_DEVICES; i++) {
        PyObject *entry = describe(&found[i]);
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
    if (!context || !(footprint >= 0 || fail(ARGUMENT_ERROR, "copy_rate: footprint is negative")))
        return NULL;
    double rate = 0;
    clt_status status = CLT_OK;
    CALL(true, status, clt_measure_copy_rate(&rate, context, (size_t)footprint));
    return succeeded(status) ? PyFloat_FromDouble(rate) : NULL;
}

/* Drivers crash if the process exits under them. Python's atexit drains the queues; this runs after
 * it, for later exit handlers and for daemon threads, which can start no new call by now. */
static void finish_all_work(void) {
    while (calls_without_gil > 0)
        usleep(1000);
    (void)synchronize_all(opened_count);
}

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
