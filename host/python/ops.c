/* Makes a function and a method of each row of the op table. */
#include "arguments.h"

static bool may_take_long(const bound_call *call) {
    const clt_op *op = call->op;
    bool is_long = false;
    double elements =
        op->family == CLT_FAMILY_POOL ? 64 : 1; /* an upper bound, if they broadcast */
    for (int i = 0; i < op->param_count; i++) {
        if (call->args[i].kind == CLT_ARG_TENSOR) {
            elements *= (double)clt_numel(call->args[i].tensor);
            is_long |= takes_long(clt_context_of(call->args[i].tensor), elements);
        }
    }
    return op->family == CLT_FAMILY_SPLIT ? call->args[1].kind == CLT_ARG_TENSOR : is_long;
}

static PyObject *take_result(const bound_call *call, clt_tensor_list *results, size_t index) {
    clt_tensor *tensor = results->items[index];
    results->items[index] = NULL;
    return tensor ? wrap_tensor(tensor) : Py_XNewRef(call->outs[index]);
}

static PyObject *take_results(const bound_call *call, clt_tensor_list *results) {
    if (call->op->family != CLT_FAMILY_SPLIT && results->count == 1)
        return take_result(call, results, 0);
    PyObject *tuple = PyTuple_New((Py_ssize_t)results->count);
    for (size_t i = 0; tuple && i < results->count; i++) {
        PyObject *result = take_result(call, results, i);
        if (result)
            PyTuple_SET_ITEM(tuple, i, result);
        else
            Py_CLEAR(tuple);
    }
    return tuple;
}

/* An out= with no elements takes any shape, but the target of an in-place op never does. */
static PyObject *run(const bound_call *call, bool in_place) {
    clt_tensor *outs[CLT_MAX_OUTS];
    for (int i = 0; i < CLT_MAX_OUTS; i++) {
        outs[i] = call->outs[i] ? tensor_of(call->outs[i]) : NULL;
        if (outs[i])
            clt_set_resize_mode(outs[i], in_place ? CLT_RESIZE_STATIC : CLT_RESIZE_IF_EMPTY);
    }
    clt_tensor_list results = {0};
    clt_status status = CLT_OK;
    CALL(may_take_long(call), status, clt_call(&results, call->op, call->args, outs));
    PyObject *result = succeeded(status) ? take_results(call, &results) : NULL;
    clt_list_release(&results);
    return result;
}

PyObject *call_operator(const clt_op *op, PyObject *left, PyObject *right, bool in_place) {
    bound_call call;
    begin_binding(&call, op);
    call.outs[0] = in_place ? left : NULL;
    conversion result = bind_value(&call, 0, left);
    if (result == CONVERTED)
        result = bind_value(&call, 1, right);
    if (result == CONVERTED)
        return run(&call, in_place);
    if (result == NOT_THAT_KIND && in_place) /* or Python would rebind the name to an array */
        (void)fail(DTYPE_ERROR, "%s: other must be a tensor or a number, not %s", op->name,
                   Py_TYPE(right)->tp_name);
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_NotImplemented);
}

/* Each function's `self` is a small module with this as its state. That is how a built-in gets data
 * of its own, and still prints and pickles as a plain function. */
typedef struct {
    const clt_op *op;
    bool in_place;
    PyMethodDef definition;
    char name[64];
    char doc[512];
} op_function;

static PyObject *call_op(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *names) {
    const op_function *function = PyModule_GetState(self);
    bound_call call;
    begin_binding(&call, function->op);
    if (function->in_place && count > 0 && is_tensor(args[0]))
        call.outs[0] = args[0];
    PyObject *result =
        bind_arguments(&call, args, count, names) ? run(&call, function->in_place) : NULL;
    if (result && function->op->family == CLT_FAMILY_IN_PLACE && count > 0)
        Py_SETREF(result, Py_NewRef(args[0])); /* itself, rather than a view of it */
    end_binding(&call);
    return result;
}

/* The first line is the signature, in the form that inspect reads. */
static void write_doc(op_function *function) {
    const clt_op *op = function->op;
    const bool has_out = takes_out(op) && !function->in_place;
    FILE *doc = fmemopen(function->doc, sizeof function->doc, "w");
    if (!doc)
        return;
    fprintf(doc, "%s(", function->name);
    bool starred = false;
    for (int i = 0; i < op->param_count; i++) {
        const clt_param *param = &op->params[i];
        fprintf(doc, "%s%s%s", i ? ", " : "", param->keyword_only && !starred ? "*, " : "",
                param->name);
        if (param->default_text)
            fprintf(doc, "=%s", param->default_text);
        starred |= param->keyword_only;
    }
    if (has_out)
        fputs(starred ? ", out=None" : ", *, out=None", doc);
    fprintf(doc, ")\n--\n\n%s%s.\n", op->summary, function->in_place ? ", in place" : "");
    for (int i = 0; i < op->param_count; i++)
        fprintf(doc, "\n%s: %s", op->params[i].name, clt_arg_kinds_text(op->params[i].accepts));
    fclose(doc);
}

static PyObject *make_function(const clt_op *op, bool in_place) {
    static PyModuleDef holder_definition = {PyModuleDef_HEAD_INIT, .m_name = "cltensor",
                                            .m_size = sizeof(op_function)};
    PyObject *holder = PyModule_Create(&holder_definition);
    PyObject *package = holder ? PyModule_GetNameObject(holder) : NULL;
    if (!package)
        return NULL;
    op_function *function = PyModule_GetState(holder);
    function->op = op;
    function->in_place = in_place;
    snprintf(function->name, sizeof function->name, "%s%s", op->name, in_place ? "_" : "");
    write_doc(function);
    function->definition = (PyMethodDef){function->name, METHOD(call_op),
                                         METH_FASTCALL | METH_KEYWORDS, function->doc};
    /* The holder is never released, since it holds the function's own definition. */
    PyObject *made = PyCFunction_NewEx(&function->definition, holder, package);
    Py_DECREF(package);
    return made;
}

static bool add_method(PyObject *function) {
    PyObject *method = PyInstanceMethod_New(function);
    const char *name = ((PyCFunctionObject *)function)->m_ml->ml_name;
    const bool added = method && PyObject_SetAttrString((PyObject *)tensor_type, name, method) == 0;
    Py_XDECREF(method);
    return added;
}

static bool add_op(PyObject *module, const clt_op *op) {
    PyObject *function = make_function(op, false);
    bool added = function && PyModule_AddObjectRef(module, op->name, function) == 0 &&
                 (op->family == CLT_FAMILY_POOL || add_method(function));
    Py_XDECREF(function);
    if (added && op->family == CLT_FAMILY_ELEMENTWISE) {
        function = make_function(op, true);
        added = function && add_method(function);
        Py_XDECREF(function);
    }
    return added;
}

/* (name, family, ((parameter, kinds, has a default, is keyword-only), ...)) */
static PyObject *describe(const clt_op *op) {
    static const char *const families[] = {"elementwise", "pool", "split", "view", "in place"};
    PyObject *params = PyTuple_New(op->param_count);
    for (int i = 0; params && i < op->param_count; i++) {
        const clt_param *param = &op->params[i];
        PyObject *entry = Py_BuildValue("ssNN", param->name, clt_arg_kinds_text(param->accepts),
                                        PyBool_FromLong(param->default_text != NULL),
                                        PyBool_FromLong(param->keyword_only));
        if (entry)
            PyTuple_SET_ITEM(params, i, entry);
        else
            Py_CLEAR(params);
    }
    return Py_BuildValue("ssN", op->name, families[op->family], params);
}

bool init_ops(PyObject *module) {
    PyObject *table = PyList_New(0);
    bool done = table && PyModule_AddObjectRef(module, "_op_table", table) == 0;
    for (size_t i = 0; done && i < clt_op_count(); i++) {
        PyObject *row = describe(clt_op_at(i));
        done = row && PyList_Append(table, row) == 0 && add_op(module, clt_op_at(i));
        Py_XDECREF(row);
    }
    Py_XDECREF(table);
    return done;
}
