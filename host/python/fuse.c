/* The tracing behind clt.fuse. Every call runs the function again on tracers, which record its ops
 * in an expression, so a global that the function reads is never out of date. The library looks a
 * kernel up by the expression's steps, so tracing again compiles nothing. */
#include "arguments.h"

typedef struct {
    uint64_t id;
    clt_expression *expression;
    PyObject *inputs; /* a dict from each tensor to its node, in order */
} trace;

/* The trace of the fused function that this thread is running, or NULL. */
static _Thread_local trace *current_trace;
PyTypeObject *tracer_type;

static PyObject *new_tracer(clt_node node, PyObject *tensor) {
    tracer_object *self = PyObject_New(tracer_object, tracer_type);
    if (self) {
        self->trace_id = current_trace->id;
        self->node = node;
        self->tensor = Py_XNewRef(tensor);
    }
    return (PyObject *)self;
}

/* NOLINTBEGIN(misc-no-recursion): Python bounds the depth */
static PyObject *items_with_tracers(PyObject *sequence) {
    PyObject *items = PySequence_List(sequence);
    for (Py_ssize_t i = 0; items && i < PyList_GET_SIZE(items); i++) {
        PyObject *item = with_tracers(PyList_GET_ITEM(items, i));
        if (!item || PyList_SetItem(items, i, item) != 0)
            Py_CLEAR(items);
    }
    if (items && PyTuple_CheckExact(sequence))
        Py_SETREF(items, PyList_AsTuple(items));
    return items;
}

static PyObject *dict_with_tracers(PyObject *dict) {
    PyObject *copy = PyDict_New();
    PyObject *key = NULL;
    PyObject *value = NULL;
    Py_ssize_t position = 0;
    while (copy && PyDict_Next(dict, &position, &key, &value)) {
        PyObject *item = with_tracers(value);
        if (!item || PyDict_SetItem(copy, key, item) != 0)
            Py_CLEAR(copy);
        Py_XDECREF(item);
    }
    return copy;
}

PyObject *with_tracers(PyObject *object) {
    if (current_trace && is_tensor(object))
        return new_tracer(CLT_NO_NODE, object);
    const bool is_dict = PyDict_CheckExact(object);
    if (!is_dict && !PyTuple_CheckExact(object) && !PyList_CheckExact(object))
        return Py_NewRef(object);
    if (Py_EnterRecursiveCall(" in a fused function's arguments"))
        return NULL;
    PyObject *copy = is_dict ? dict_with_tracers(object) : items_with_tracers(object);
    Py_LeaveRecursiveCall();
    return copy;
}
/* NOLINTEND(misc-no-recursion) */

static bool check_is_in_current_trace(PyObject *tracer) {
    if (!current_trace || ((tracer_object *)tracer)->trace_id != current_trace->id)
        return fail(FUSION_ERROR,
                    "a value from inside a fused function was used outside that call; "
                    "return it instead");
    return true;
}

/* Finds the input node for a tensor, and adds one if the tensor is new to the trace. */
static bool input_node(clt_node *node, PyObject *tensor) {
    PyObject *known = PyDict_GetItem(current_trace->inputs, tensor);
    if (known) {
        *node = (clt_node)PyLong_AsLong(known);
        return true;
    }
    if (!succeeded(clt_expression_input(node, current_trace->expression)))
        return false;
    PyObject *number = PyLong_FromLong(*node);
    const bool added = number && PyDict_SetItem(current_trace->inputs, tensor, number) == 0;
    Py_XDECREF(number);
    return added;
}

/* The object is a tensor or a tracer. */
static bool node_of(clt_node *node, PyObject *object) {
    if (is_tensor(object))
        return input_node(node, object);
    const tracer_object *tracer = (tracer_object *)object;
    *node = tracer->node;
    if (!check_is_in_current_trace(object))
        return false;
    return !tracer->tensor || input_node(node, tracer->tensor);
}

/* An argument that is absent gives CLT_NO_NODE. */
static bool node_of_argument(clt_node *node, const bound_call *call, int param) {
    const clt_arg *arg = &call->args[param];
    *node = CLT_NO_NODE;
    if (arg->kind == CLT_ARG_ABSENT)
        return true;
    if (arg->kind == CLT_ARG_TENSOR)
        return node_of(node, call->objects[param]);
    return succeeded(clt_expression_constant(node, current_trace->expression, *arg));
}

PyObject *record_call(const bound_call *call) {
    const clt_op *op = call->op;
    if (!check_is_in_current_trace(call->tracer))
        return NULL;
    if (call->outs[0] || op->family == CLT_FAMILY_IN_PLACE) {
        (void)fail(FUSION_ERROR,
                   "%s in place or with out= cannot be fused; return its result, and give out= to "
                   "the fused function",
                   op->name);
        return NULL;
    }
    if (strcmp(op->name, "glu") == 0) /* cltensor/_fuse.py has it as views and elementwise ops. */
        return PyObject_CallMethod(call->tracer, "_glu", "L",
                                   call->args[1].kind ? (long long)call->args[1].integer : -1LL);
    if (op->family != CLT_FAMILY_ELEMENTWISE && !is_cast(op)) {
        (void)fail(
            FUSION_ERROR,
            "%s cannot be fused, since it is not elementwise%s; call it outside the fused function",
            op->name, makes_views(op) ? " and its input is computed" : "");
        return NULL;
    }
    clt_node args[CLT_MAX_PARAMS];
    for (int i = 0; i < op->param_count; i++) {
        if (!node_of_argument(&args[i], call, i))
            return NULL;
    }
    clt_node node = CLT_NO_NODE;
    if (!succeeded(clt_expression_apply(&node, current_trace->expression, op, args)))
        return NULL;
    return new_tracer(node, NULL);
}

bool check_may_write(const clt_tensor *tensor) {
    PyObject *input = NULL;
    Py_ssize_t position = 0;
    while (current_trace && PyDict_Next(current_trace->inputs, &position, &input, NULL)) {
        if (clt_may_share_memory(tensor, tensor_of(input)))
            return fail(FUSION_ERROR,
                        "writing to a tensor that the function has read cannot be fused");
    }
    return true;
}

static bool add_results(PyObject *const *results, Py_ssize_t count) {
    for (Py_ssize_t i = 0; i < count; i++) {
        clt_node node = CLT_NO_NODE;
        if (!is_tensor(results[i]) && !is_tracer(results[i]))
            return fail(FUSION_ERROR,
                        "a fused function must return a tensor or a tuple of them, not %s",
                        Py_TYPE(results[i])->tp_name);
        if (!node_of(&node, results[i]) ||
            !succeeded(clt_expression_result(current_trace->expression, node)))
            return false;
    }
    return true;
}

static bool run_expression(clt_tensor **outs, const trace *recording) {
    const Py_ssize_t count = PyDict_GET_SIZE(recording->inputs);
    clt_arg *inputs = PyMem_New(clt_arg, (size_t)count);
    if (!inputs) {
        PyErr_NoMemory();
        return false;
    }
    PyObject *input = NULL;
    double elements = 1; /* an upper bound on the size of a result, however the inputs broadcast */
    Py_ssize_t position = 0;
    for (Py_ssize_t i = 0; PyDict_Next(recording->inputs, &position, &input, NULL); i++) {
        inputs[i] = clt_tensor_arg(tensor_of(input));
        elements *= (double)clt_numel(inputs[i].tensor);
    }
    clt_status status = CLT_OK;
    CALL_WITHOUT_GIL_IF(input && takes_long(clt_context_of(tensor_of(input)), elements), status,
                        clt_expression_run(outs, recording->expression, (size_t)count, inputs));
    PyMem_Free(inputs);
    return succeeded(status);
}

static PyObject *run_into(const trace *recording, Py_ssize_t count, bool as_tuple, PyObject *out) {
    bound_call call;
    begin_binding(&call, clt_op_find("fused"));
    if (!bind_outs(&call, out))
        return NULL;
    if (count < CLT_MAX_OUTS && call.outs[count]) {
        (void)fail(ARGUMENT_ERROR, "fused: there are more outs than the %zd results", count);
        return NULL;
    }
    clt_tensor *items[CLT_MAX_OUTS];
    if (!prepare_outs(items, &call, false) || !run_expression(items, recording))
        return NULL;
    /* take_results expects NULL for each result that went to one of the outs. */
    for (Py_ssize_t i = 0; i < count; i++) {
        if (call.outs[i])
            items[i] = NULL;
    }
    PyObject *result = take_results(&call, &(clt_tensor_list){(size_t)count, items}, as_tuple);
    for (Py_ssize_t i = 0; i < count; i++)
        clt_release(items[i]);
    return result;
}

static PyObject *call_with_tracers(PyObject *function, PyObject *args, PyObject *keywords) {
    PyObject *traced_args = with_tracers(args);
    PyObject *traced_keywords = traced_args ? with_tracers(keywords) : NULL;
    PyObject *returned =
        traced_keywords ? PyObject_Call(function, traced_args, traced_keywords) : NULL;
    Py_XDECREF(traced_args);
    Py_XDECREF(traced_keywords);
    return returned;
}

PyObject *call_fused(PyObject *Py_UNUSED(module), PyObject *arguments) {
    static uint64_t last_trace_id;
    PyObject *function = NULL;
    PyObject *args = NULL;
    PyObject *keywords = NULL;
    PyObject *out = NULL;
    if (!PyArg_ParseTuple(arguments, "OO!O!O", &function, &PyTuple_Type, &args, &PyDict_Type,
                          &keywords, &out))
        return NULL;
    /* A fused function that is called by another becomes part of the caller's expression. */
    if (current_trace) {
        if (out == Py_None)
            return call_with_tracers(function, args, keywords);
        (void)fail(FUSION_ERROR, "out= inside a fused function cannot be fused");
        return NULL;
    }

    last_trace_id++;
    trace recording = {.id = last_trace_id, .inputs = PyDict_New()};
    current_trace = &recording;
    PyObject *returned = NULL;
    if (recording.inputs && succeeded(clt_expression_new(&recording.expression)))
        returned = call_with_tracers(function, args, keywords);
    const bool several = returned && (PyTuple_Check(returned) || PyList_Check(returned));
    const Py_ssize_t count = several ? PySequence_Fast_GET_SIZE(returned) : 1;
    const bool is_recorded =
        returned && add_results(several ? PySequence_Fast_ITEMS(returned) : &returned, count);
    current_trace = NULL;
    PyObject *result = is_recorded ? run_into(&recording, count, several, out) : NULL;
    Py_XDECREF(returned);
    Py_XDECREF(recording.inputs);
    clt_expression_release(recording.expression);
    return result;
}

static void destroy(PyObject *self) {
    Py_XDECREF(((tracer_object *)self)->tensor);
    PyObject_Free(self);
    Py_DECREF(tracer_type);
}

static PyObject *get_tensor(PyObject *self, void *Py_UNUSED(closure)) {
    PyObject *tensor = ((tracer_object *)self)->tensor;
    return Py_NewRef(tensor ? tensor : Py_None);
}

PyObject *replace_with_tracers(PyObject *Py_UNUSED(module), PyObject *object) {
    return with_tracers(object);
}

bool init_fuse(PyObject *module) {
    static PyGetSetDef attributes[] = {{"_tensor", get_tensor, NULL, NULL, NULL}, {0}};
    static const PyType_Slot slots[] = {
        {Py_tp_doc, "What stands for a tensor inside a fused function."},
        {Py_tp_dealloc, destroy},
        {Py_tp_getset, attributes},
        {0},
    };
    tracer_type = new_type_with_operators("cltensor.Traced", sizeof(tracer_object), slots);
    return tracer_type && PyModule_AddObjectRef(module, "_Traced", (PyObject *)tracer_type) == 0;
}
