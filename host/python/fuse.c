/* clt.fuse. Each call runs the function on stand-ins that record its ops in an expression, so
 * nothing that the function reads can go stale. Kernels are found by their steps, and are reused.
 */
#include "arguments.h"

typedef struct {
    uint64_t serial;
    clt_expression *expression;
    PyObject *inputs; /* a dict from each tensor to its node, in order */
} trace;

static _Thread_local trace *current;
PyTypeObject *traced_type;

static PyObject *new_traced(clt_node node, PyObject *tensor) {
    traced_object *self = PyObject_New(traced_object, traced_type);
    if (self) {
        self->serial = current->serial;
        self->node = node;
        self->tensor = Py_XNewRef(tensor);
    }
    return (PyObject *)self;
}

/* NOLINTBEGIN(misc-no-recursion): Python bounds the depth */
static PyObject *stand_in_for_items(PyObject *sequence) {
    PyObject *items = PySequence_List(sequence);
    for (Py_ssize_t i = 0; items && i < PyList_GET_SIZE(items); i++) {
        PyObject *item = stand_in_for(PyList_GET_ITEM(items, i));
        if (!item || PyList_SetItem(items, i, item) != 0)
            Py_CLEAR(items);
    }
    if (items && PyTuple_CheckExact(sequence))
        Py_SETREF(items, PyList_AsTuple(items));
    return items;
}

static PyObject *stand_in_for_values(PyObject *dict) {
    PyObject *copy = PyDict_New();
    PyObject *key = NULL;
    PyObject *value = NULL;
    for (Py_ssize_t position = 0; copy && PyDict_Next(dict, &position, &key, &value);) {
        PyObject *item = stand_in_for(value);
        if (!item || PyDict_SetItem(copy, key, item) != 0)
            Py_CLEAR(copy);
        Py_XDECREF(item);
    }
    return copy;
}

PyObject *stand_in_for(PyObject *object) {
    if (current && is_tensor(object))
        return new_traced(CLT_NO_NODE, object);
    const bool is_dict = PyDict_CheckExact(object);
    if (!is_dict && !PyTuple_CheckExact(object) && !PyList_CheckExact(object))
        return Py_NewRef(object);
    if (Py_EnterRecursiveCall(" in a fused function's arguments"))
        return NULL;
    PyObject *made = is_dict ? stand_in_for_values(object) : stand_in_for_items(object);
    Py_LeaveRecursiveCall();
    return made;
}
/* NOLINTEND(misc-no-recursion) */

static bool is_live(PyObject *traced) {
    return (current && ((traced_object *)traced)->serial == current->serial) ||
           fail(FUSION_ERROR, "a value from inside a fused function was used outside that call; "
                              "return it instead");
}

static bool input_node(clt_node *node, PyObject *tensor) {
    PyObject *known = PyDict_GetItem(current->inputs, tensor);
    if (known) {
        *node = (clt_node)PyLong_AsLong(known);
        return true;
    }
    PyObject *number =
        succeeded(clt_expression_input(node, current->expression)) ? PyLong_FromLong(*node) : NULL;
    const bool added = number && PyDict_SetItem(current->inputs, tensor, number) == 0;
    Py_XDECREF(number);
    return added;
}

/* The object is a tensor or a stand-in. */
static bool node_of(clt_node *node, PyObject *object) {
    if (is_tensor(object))
        return input_node(node, object);
    const traced_object *traced = (traced_object *)object;
    *node = traced->node;
    return is_live(object) && (!traced->tensor || input_node(node, traced->tensor));
}

PyObject *record_call(const bound_call *call) {
    const clt_op *op = call->op;
    if (!is_live(call->traced))
        return NULL;
    if (call->outs[0] || op->family == CLT_FAMILY_IN_PLACE) {
        (void)fail(FUSION_ERROR,
                   "%s in place or with out= cannot be fused; return its result, and give out= to "
                   "the fused function",
                   op->name);
        return NULL;
    }
    if (op->family != CLT_FAMILY_ELEMENTWISE && strcmp(op->name, "to") != 0) {
        (void)fail(
            FUSION_ERROR,
            "%s cannot be fused, since it is not elementwise%s; call it outside the fused function",
            op->name, makes_views(op) ? " and its input is computed" : "");
        return NULL;
    }
    clt_node args[CLT_MAX_PARAMS];
    for (int i = 0; i < op->param_count; i++) {
        const clt_arg *arg = &call->args[i];
        args[i] = CLT_NO_NODE;
        if (arg->kind == CLT_ARG_TENSOR
                ? !node_of(&args[i], call->objects[i])
                : arg->kind &&
                      !succeeded(clt_expression_constant(&args[i], current->expression, *arg)))
            return NULL;
    }
    clt_node node = CLT_NO_NODE;
    return succeeded(clt_expression_apply(&node, current->expression, op, args))
               ? new_traced(node, NULL)
               : NULL;
}

bool may_write_to(const clt_tensor *tensor) {
    PyObject *input = NULL;
    for (Py_ssize_t position = 0;
         current && PyDict_Next(current->inputs, &position, &input, NULL);) {
        if (clt_may_share_memory(tensor, tensor_of(input)))
            return fail(FUSION_ERROR,
                        "writing to a tensor that the function has read cannot be fused");
    }
    return true;
}

static bool add_results(PyObject *const *results, Py_ssize_t count) {
    for (Py_ssize_t i = 0; i < count; i++) {
        clt_node node = CLT_NO_NODE;
        if (!is_tensor(results[i]) && !is_traced(results[i]))
            return fail(FUSION_ERROR,
                        "a fused function must return a tensor or a tuple of them, not %s",
                        Py_TYPE(results[i])->tp_name);
        if (!node_of(&node, results[i]) ||
            !succeeded(clt_expression_result(current->expression, node)))
            return false;
    }
    return true;
}

static bool run_expression(clt_tensor **outs, const trace *made) {
    const Py_ssize_t count = PyDict_GET_SIZE(made->inputs);
    clt_arg *inputs = PyMem_New(clt_arg, (size_t)count);
    if (!inputs)
        return PyErr_NoMemory() != NULL;
    PyObject *input = NULL;
    double elements = 1; /* an upper bound, if they broadcast */
    for (Py_ssize_t position = 0, i = 0; PyDict_Next(made->inputs, &position, &input, NULL); i++) {
        inputs[i] = clt_tensor_arg(tensor_of(input));
        elements *= (double)clt_numel(inputs[i].tensor);
    }
    clt_status status = CLT_OK;
    CALL(input && takes_long(clt_context_of(tensor_of(input)), elements), status,
         clt_expression_run(outs, made->expression, (size_t)count, inputs));
    PyMem_Free(inputs);
    return succeeded(status);
}

static PyObject *run_into(const trace *made, Py_ssize_t count, bool as_tuple, PyObject *out) {
    bound_call call;
    begin_binding(&call, clt_op_find("fused"));
    if (!bind_outs(&call, out))
        return NULL;
    if (count < CLT_MAX_OUTS && call.outs[count]) {
        (void)fail(ARGUMENT_ERROR, "fused: there are more outs than the %zd results", count);
        return NULL;
    }
    clt_tensor *items[CLT_MAX_OUTS];
    if (!open_outs(items, &call, false) || !run_expression(items, made))
        return NULL;
    for (Py_ssize_t i = 0; i < count; i++)
        items[i] = call.outs[i] ? NULL : items[i];
    PyObject *result = take_results(&call, &(clt_tensor_list){(size_t)count, items}, as_tuple);
    for (Py_ssize_t i = 0; i < count; i++)
        clt_release(items[i]);
    return result;
}

static PyObject *call_with_stand_ins(PyObject *function, PyObject *args, PyObject *keywords) {
    PyObject *own_args = stand_in_for(args);
    PyObject *own_keywords = own_args ? stand_in_for(keywords) : NULL;
    PyObject *returned = own_keywords ? PyObject_Call(function, own_args, own_keywords) : NULL;
    Py_XDECREF(own_args);
    Py_XDECREF(own_keywords);
    return returned;
}

PyObject *call_fused(PyObject *Py_UNUSED(module), PyObject *arguments) {
    static uint64_t last_serial;
    PyObject *function = NULL;
    PyObject *args = NULL;
    PyObject *keywords = NULL;
    PyObject *out = NULL;
    if (!PyArg_ParseTuple(arguments, "OO!O!O", &function, &PyTuple_Type, &args, &PyDict_Type,
                          &keywords, &out))
        return NULL;
    if (current) /* it becomes part of the fused function that calls it */
        return out == Py_None || fail(FUSION_ERROR, "out= inside a fused function cannot be fused")
                   ? call_with_stand_ins(function, args, keywords)
                   : NULL;

    trace made = {++last_serial, NULL, PyDict_New()};
    current = &made;
    PyObject *returned = made.inputs && succeeded(clt_expression_new(&made.expression))
                             ? call_with_stand_ins(function, args, keywords)
                             : NULL;
    const bool several = returned && (PyTuple_Check(returned) || PyList_Check(returned));
    const Py_ssize_t count = several ? PySequence_Fast_GET_SIZE(returned) : 1;
    const bool whole =
        returned && add_results(several ? PySequence_Fast_ITEMS(returned) : &returned, count);
    current = NULL;
    PyObject *result = whole ? run_into(&made, count, several, out) : NULL;
    Py_XDECREF(returned);
    Py_XDECREF(made.inputs);
    clt_expression_release(made.expression);
    return result;
}

static void destroy(PyObject *self) {
    Py_XDECREF(((traced_object *)self)->tensor);
    PyObject_Free(self);
    Py_DECREF(traced_type);
}

static PyObject *get_tensor(PyObject *self, void *Py_UNUSED(closure)) {
    PyObject *tensor = ((traced_object *)self)->tensor;
    return Py_NewRef(tensor ? tensor : Py_None);
}

PyObject *wrap_stand_ins(PyObject *Py_UNUSED(module), PyObject *object) {
    return stand_in_for(object);
}

bool init_fuse(PyObject *module) {
    static PyGetSetDef attributes[] = {{"_tensor", get_tensor, NULL, NULL, NULL}, {0}};
    static const PyType_Slot slots[] = {
        {Py_tp_doc, "What stands for a tensor inside a fused function."},
        {Py_tp_dealloc, destroy},
        {Py_tp_getset, attributes},
        {0},
    };
    traced_type = new_type_with_operators("cltensor.Traced", sizeof(traced_object), slots);
    return traced_type && PyModule_AddObjectRef(module, "_Traced", (PyObject *)traced_type) == 0;
}
